#include "formats/statement.hpp"

#include "base/files.hpp"
#include "formats/documents.hpp"
#include "formats/load.hpp"

namespace gavel {
namespace {

bool has_statement_extension(const fs::path& file) {
    return contains({".md", ".txt", ".html", ".tex"}, ascii_lower(file.extension().native()));
}

std::optional<fs::path> statement_in(const fs::path& folder) {
    for (const char* stem : {"statement", "problem"}) {
        for (const char* extension : {".md", ".txt", ".html", ".tex"}) {
            if (fs::path file = folder / (std::string(stem) + extension); is_file(file)) return file;
        }
    }
    return std::nullopt;
}

/// A package may have it in several languages, as problem.en.tex or english/problem.tex.
std::optional<fs::path> statement_of_package(const fs::path& place) {
    if (!is_folder(place)) return place;
    std::vector<fs::path> files = list_files_below(place);
    std::erase_if(files, [](const fs::path& file) {
        return !has_statement_extension(file) || !file.filename().native().starts_with("problem.");
    });
    const auto rank = [&](const fs::path& file) {
        const std::string name = file.lexically_relative(place);
        return contains_any(name, {".en.", "english/"}) ? 0 : file.stem() == "problem" ? 1 : 2;
    };
    return files.empty() ? std::nullopt : std::optional(std::ranges::min(files, {}, rank));
}

std::string filled_library_checker_task(std::string text, const fs::path& info) {
    const TomlDocument document = load_toml(info);
    for (const auto& [name, value] : document.root["params"].members()) {
        if (value.kind() == Value::Kind::number || value.kind() == Value::Kind::text)
            text = replace_all(text, "@{param." + name + "}", value.text());
    }
    for (const std::string heading : {"statement", "constraints", "input", "output", "sample"})
        text = replace_all(text, "@{keyword." + heading + "}", heading);
    std::string english;
    bool is_english = true;
    for (const std::string& line : split_lines(text)) {
        const bool is_switch = trim(line).starts_with("@{lang.");
        if (is_switch) is_english = trim(line).starts_with("@{lang.en");
        if (is_english) english += (is_switch ? "" : line) + '\n';
    }
    return english;
}

}  // namespace

std::optional<fs::path> find_statement(const ProblemDefinition& problem, const std::vector<fs::path>& sources) {
    std::vector<fs::path> folders;
    folders.reserve(sources.size());
    for (const fs::path& source : sources) folders.push_back(is_folder(source) ? source : source.parent_path());
    if (auto own = problem.statement.empty() ? std::nullopt : statement_of_package(problem.statement)) return own;
    for (const fs::path& source : sources) {
        for (const char* extension : {".md", ".html", ".tex"})
            if (const fs::path file = fs::path(source).replace_extension(extension);
                !is_folder(source) && is_file(file))
                return file;
    }
    if (!problem.tests.empty() && problem.tests.front().input && !problem.tests.front().input->path().empty()) {
        folders.push_back(fs::path(problem.tests.front().input->path()).parent_path());
    }
    folders.push_back(problem.folder);
    // What lies above the source's own folder may belong to another problem.
    const bool is_beside_source = std::ranges::any_of(
        sources, [&](const fs::path& source) { return is_within(full_path(source), full_path(problem.folder)); });
    if (!is_beside_source) folders.push_back(full_path(problem.folder).parent_path());
    for (const fs::path& folder : folders) {
        if (auto file = statement_in(folder)) return file;
    }
    return std::nullopt;
}

std::string read_statement_file(const fs::path& file, std::size_t limit) {
    std::string text = read_text_file(file, limit);
    const bool is_task = file.filename() == "task.md" && is_library_checker_problem(file.parent_path());
    return is_task ? filled_library_checker_task(std::move(text), file.parent_path() / "info.toml") : text;
}

}  // namespace gavel

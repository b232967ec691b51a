// The programs that a problem set shares among its problems: validators, graders and headers.
#include <algorithm>

#include "base/files.hpp"
#include "formats/native.hpp"
#include "formats/settings.hpp"

namespace gavel {
namespace {

constexpr std::size_t largest_tool_source = 4 << 20;

bool is_shared_header(const fs::path& file) {
    return is_file(file) && contains({".h", ".hh", ".hpp"}, file.extension().native());
}

std::string text_of_tool(const fs::path& program) {
    std::string text;
    for (const fs::path& file : is_folder(program) ? list_files_below(program) : std::vector{program})
        text += decode_text(Blob::from_file(file).read(largest_tool_source));
    return text;
}

std::vector<Value> one_or_more(const Value& value) {
    return !value || value.is_list() ? value.items() : std::vector{value};
}

void read_graders(const Value& names, const fs::path& folder, ProblemDefinition& problem) {
    const std::map<std::string, std::string> languages{
        {".c", "c"}, {".cc", "cpp"}, {".cpp", "cpp"}, {".py", "python"}, {".java", "java"}};
    ProgramSource& solution = problem.solution_template;
    std::vector<NamedBlob> headers;
    for (const Value& name : one_or_more(names)) {
        const fs::path file = named_program(name, folder).path;
        const NamedBlob content{file.filename(), Blob::from_file(file)};
        if (is_shared_header(file)) {
            headers.push_back(content);
            continue;
        }
        const auto language = languages.find(file.extension());
        if (language == languages.end() || !is_file(file))
            name.fail("a grader is a source in C, C++, Java or Python, or a header", "name its files one by one");
        if (language->second == "python" && solution.grader_script.empty()) solution.grader_script = content.name;
        solution.companions[language->second].push_back(content);
    }
    for (const char* language : {"c", "cpp"})
        if (!headers.empty()) append(solution.companions[language], headers);
}

}  // namespace

void share_headers(const fs::path& root, ProgramSource& tool) {
    std::vector<fs::path> headers;
    for (const fs::path& folder : {root / "checkers", root / "generators", root})
        std::ranges::copy_if(list_folder(folder), std::back_inserter(headers), is_shared_header);
    if (headers.empty()) return;
    // A folder is added only if a header in it is named, so that other builds keep their flags.
    std::string text = text_of_tool(tool.path);
    for (const fs::path& file : list_folder(tool.path.parent_path()))
        if (is_shared_header(file)) text += text_of_tool(file);
    for (const fs::path& header : headers) text += text_of_tool(header);
    for (const fs::path& header : headers) {
        const std::string name = header.filename();
        const bool is_beside = is_file(tool.path.parent_path() / name);
        if (contains(text, "<" + name + ">") || (contains(text, '"' + name + '"') && !is_beside))
            tool.include_folders.push_back(full_path(header).parent_path());
    }
}

void read_native_programs(const Value& settings, const fs::path& root, ProblemDefinition& problem) {
    for (const Value& name : one_or_more(settings["validator"])) {
        const ProgramSource source = named_program(name, root / "checkers");
        const bool wants_group = contains_any(text_of_tool(source.path), {"registerValidation", "--group"});
        problem.validators.push_back({.source = source, .takes_arguments = wants_group});
        share_headers(root, problem.validators.back().source);
    }
    for (RefereeSource& checker : problem.checkers) share_headers(root, checker.source);
    if (problem.interactor) share_headers(root, problem.interactor->source);
    read_graders(settings["grader"], root / "checkers", problem);
}

}  // namespace gavel

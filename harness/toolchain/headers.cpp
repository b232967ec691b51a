#include "toolchain/headers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/decoding.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_source_bytes = 16 << 20, max_headers = 2000;

struct Include {
    std::string name;
    bool quoted;
};

std::optional<Include> parse_include(std::string_view line) {
    for (const std::string_view word : {"#", "include"}) {
        line = trim(line);
        if (!line.starts_with(word)) return std::nullopt;
        line.remove_prefix(word.size());
    }
    line = trim(line);
    const bool quoted = line.starts_with('"');
    const std::size_t end = line.find(quoted ? '"' : '>', 1);
    if ((!quoted && !line.starts_with('<')) || end == std::string_view::npos) return std::nullopt;
    return Include{std::string(line.substr(1, end - 1)), quoted};
}

bool has_extension(const fs::path& path, std::string_view extensions) {
    return contains(split_words(extensions), ascii_lower(path.extension().native()));
}

bool defines_main(const std::string& text) {
    for (std::size_t at = 0; (at = text.find("main", at + 1)) != std::string::npos;)
        if (is_ascii_space(text[at - 1]) && trim(std::string_view(text).substr(at + 4)).starts_with('(')) return true;
    return false;
}

bool belongs_to_another(const fs::path& header, const fs::path& source, const SubmissionPaths& submissions) {
    return std::any_of(submissions.begin(), submissions.end(), [&](const fs::path& other) {
        const fs::path folder = other.parent_path();
        return header == other ||
               (is_within(header, folder) && !is_within(source, folder) && !is_within(folder, source.parent_path()));
    });
}

bool may_include(const fs::path& file, const ProgramSource& source, const SubmissionPaths& submissions) {
    if (source.provided.contains(file)) return true;
    if (!is_file(file)) return false;
    const fs::path own = full_path(source.path), real = fs::canonical(file);
    for (const fs::path& folder : source.include_folders)
        if (is_within(real, fs::weakly_canonical(folder)) && !real.has_extension() &&
            contains(Blob::from_file(real).read(4096), "#include"))
            return true;
    if (!source.boundary.empty()) {
        const auto holds = [&](const fs::path& folder) { return is_within(real, fs::weakly_canonical(folder)); };
        if (!holds(source.boundary) &&
            std::none_of(source.include_folders.begin(), source.include_folders.end(), holds))
            return false;
    }
    if (belongs_to_another(file, own, submissions) || belongs_to_another(real, fs::weakly_canonical(own), submissions))
        return false;
    if (is_header(real)) return true;
    // A source with a main function is somebody's submission, whether or not it is judged in this run.
    return has_extension(real, ".c .cc .cpp .cxx .c++") &&
           (submissions.empty() || !defines_main(read_source(file, source)));
}

}  // namespace

bool is_header(const fs::path& file) {
    return has_extension(file, ".h .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .tpp");
}

std::string read_source(const fs::path& file, const ProgramSource& source) {
    const auto provided = source.provided.find(file);
    const Blob content = provided == source.provided.end() ? Blob::from_file(file) : provided->second;
    if (content.size() > max_source_bytes)
        throw SourceTooLarge("a source may be at most 16 MiB", "shorten it", shown_path(file));
    std::string text = decode_text(content.read());
    for (const auto& [name, value] : source.constants) text = replace_all(text, "{{" + name + "}}", value);
    return text;
}

void add_local_headers(FileContents& files, const ProgramSource& source, const SubmissionPaths& submissions) {
    std::vector<fs::path> pending;
    for (const auto& [path, text] : files) pending.push_back(path);
    while (!pending.empty()) {
        const fs::path including = std::move(pending.back());
        pending.pop_back();
        for (const std::string& line : split_lines(files.at(including))) {
            const auto include = parse_include(line);
            if (!include || fs::path(include->name).is_absolute()) continue;
            std::vector<fs::path> folders = source.include_folders;
            if (include->quoted) folders.insert(folders.begin(), including.parent_path());
            for (const fs::path& folder : folders) {
                const fs::path file = full_path(folder / include->name);
                if (files.contains(file)) break;
                if (!may_include(file, source, submissions)) continue;
                if (files.size() > max_headers)
                    throw SourceTooLarge(fmt::format("it includes more than {} local headers", max_headers),
                                         "include fewer", source.path);
                files[file] = read_source(file, source);
                pending.push_back(file);
                break;
            }
        }
    }
}

bool starts_by_including(std::string_view text, std::string_view header) {
    for (const std::string& line : split_lines(text)) {
        if (!trim(line).starts_with('#')) continue;
        const auto include = parse_include(line);
        return include && include->name == header;
    }
    return false;
}

}  // namespace gavel

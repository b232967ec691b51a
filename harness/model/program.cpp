#include "model/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/digest.hpp"

namespace gavel {

namespace {

constexpr std::uint64_t max_searched_bytes = 32 * mib;

bool names_standard_output(const SourceFile& file) {
    return contains_any(file.content.read(max_searched_bytes), {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"});
}

/// As gcc, clang and rustc show it: "   12 | int x;".
bool is_quoted_source(std::string_view line) {
    const std::size_t bar = line.find_first_not_of(" 0123456789");
    return bar != std::string_view::npos && bar > 1 && line[bar] == '|';
}

bool is_path_character(unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '-' || c == '/';
}

/// The file whose name the text starts with.
const SourceFile* file_at(std::string_view text, const Program& program) {
    const SourceFile* longest = nullptr;
    for (const SourceFile& file : program.files) {
        const std::size_t size = file.name.size();
        if (file.origin.empty() || !text.starts_with(file.name) ||
            (size < text.size() && is_path_character(text[size])))
            continue;
        if (!longest || size > longest->name.size()) longest = &file;
    }
    return longest;
}

std::string line_with_user_paths(std::string_view line, const Program& program) {
    constexpr std::string_view prefix = "src/";
    // Free Pascal starts a line with the name alone.
    if (const SourceFile* file = file_at(line, program); file && line.substr(file->name.size()).starts_with('('))
        return file->origin.text() + std::string(line.substr(file->name.size()));
    std::string result;
    for (std::size_t at = 0; (at = line.find(prefix)) != std::string_view::npos;) {
        const bool starts_path = at == 0 || !is_path_character(line[at - 1]) || line.substr(0, at).ends_with("./") ||
                                 line.substr(0, at).ends_with("://");
        const SourceFile* file = starts_path ? file_at(line.substr(at + prefix.size()), program) : nullptr;
        result.append(line.substr(0, at)).append(file ? file->origin.text() : prefix);
        line.remove_prefix(at + prefix.size() + (file ? file->name.size() : 0));
    }
    return result.append(line);
}

}  // namespace

ProgramPtr finish_program(Program program) {
    KeyBuilder key;
    key.add(program.language).add_all(program.sources).add(program.entry).add_all(program.flags);
    key.add_all(program.base_flags.value_or(Strings{"the language's"}));
    key.add(program.sanitize ? "sanitize" : "").add(program.is_fork_server ? "fork server" : "");
    key.add(program.prebuilt.empty() ? "" : Blob::from_file(program.prebuilt).digest());
    key.add(fmt::format("{} {}", program.build_limits.time.count(), program.build_limits.memory_bytes));
    for (const SourceFile& file : program.files) key.add(file.name).add(file.content.digest());
    program.digest = key.key();
    program.reopens_output = std::ranges::any_of(program.files, names_standard_output);
    return std::make_shared<const Program>(std::move(program));
}

std::string with_user_paths(std::string_view text, const Program& program) {
    Strings lines = split(text, '\n');
    for (std::string& line : lines)
        if (!is_quoted_source(line)) line = line_with_user_paths(line, program);
    return join(lines, "\n");
}

}  // namespace gavel

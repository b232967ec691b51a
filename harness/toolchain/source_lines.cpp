#include "toolchain/source_lines.hpp"

#include <algorithm>

namespace gavel {
namespace {

bool is_identifier_part(char c) {
    return is_digit(c) || c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

/// The name or number that the code ends with.
std::string_view last_token(std::string_view code) {
    std::size_t start = code.size();
    while (start > 0 && (is_identifier_part(code[start - 1]) || code[start - 1] == '\'')) --start;
    return code.substr(start);
}

std::size_t past(std::string_view text, std::string_view end, std::size_t from) {
    const std::size_t at = text.find(end, from);
    return at == std::string_view::npos ? text.size() : at + end.size();
}

/// Where the literal ends that starts at `at`. A lone quote, as in `#error don't`, ends with its line.
std::size_t end_of_literal(std::string_view text, std::size_t at, std::string_view before) {
    if (text[at] == '"' && contains({"R", "LR", "uR", "UR", "u8R"}, before)) {
        const std::size_t opened = past(text, "(", at);
        return past(text, ")" + std::string(text.substr(at + 1, opened - at - 2)) + '"', opened);
    }
    // As in 1'000'000.
    if (text[at] == '\'' && !before.empty() && is_digit(before.front())) return at + 1;
    std::size_t end = at + 1;
    while (end < text.size() && text[end] != text[at] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return end < text.size() && text[end] == text[at] ? end + 1 : std::min(end, text.size());
}

std::size_t end_of_line_comment(std::string_view text, std::size_t at) {
    while (at < text.size() && (text[at] != '\n' || text[at - 1] == '\\')) ++at;
    return at;
}

/// The X of `#ifndef X` or `#if !defined(X)`, or nothing.
std::string macro_tested_by(const SourceLine& line) {
    const Strings words = line.directive();
    if (words.size() == 2 && words[0] == "ifndef") return words[1];
    const std::string start = "if!defined", joined = replace_all(replace_all(join(words, ""), "(", ""), ")", "");
    return joined.starts_with(start) ? joined.substr(start.size()) : "";
}

}  // namespace

std::vector<SourceLine> split_source_lines(std::string_view text) {
    std::vector<SourceLine> lines;
    std::string code;
    for (std::size_t at = 0, start = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        const std::size_t from = at;
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            at = rest[1] == '/' ? end_of_line_comment(text, at) : past(text, "*/", at + 2);
            code += ' ';
        } else if (rest.starts_with("\\\n")) {
            at += 2;
        } else {
            at = rest[0] == '"' || rest[0] == '\'' ? end_of_literal(text, at, last_token(code)) : at + 1;
            code += text.substr(from, at - from);
        }
        if (text[from] != '\n' && at < text.size()) continue;
        lines.push_back({std::string(text.substr(start, at - start)), std::string(trim(code))});
        code.clear();
        start = at;
    }
    return lines;
}

int nesting_change(const SourceLine& line) {
    const Strings words = line.directive();
    return words.empty() ? 0 : words[0].starts_with("if") ? 1 : words[0] == "endif" ? -1 : 0;
}

bool is_else(const SourceLine& line) {
    const Strings words = line.directive();
    return !words.empty() && (words[0] == "else" || words[0].starts_with("elif"));
}

std::optional<std::string> include_guard_of(const std::vector<SourceLine>& lines) {
    std::vector<const SourceLine*> code;
    for (const SourceLine& line : lines)
        if (!line.code.empty() && !line.is_pragma_once()) code.push_back(&line);
    if (code.size() < 3) return std::nullopt;
    const std::string macro = macro_tested_by(*code[0]);
    const Strings second = code[1]->directive();
    if (second.size() < 2 || second[0] != "define" || second[1] != macro) return std::nullopt;
    int depth = 0;
    for (const SourceLine* line : code) {
        depth += nesting_change(*line);
        if ((depth == 0 && line != code.back()) || (depth == 1 && is_else(*line))) return std::nullopt;
    }
    return macro;
}

}  // namespace gavel

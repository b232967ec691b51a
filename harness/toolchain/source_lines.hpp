#pragma once

#include "base/text.hpp"

namespace gavel {

/// A line of C or C++ as the preprocessor sees it. A backslash, a comment or a raw string may carry it over several.
struct SourceLine {
    /// As it is written, with its line ends.
    std::string text;
    /// Trimmed, with a space for each comment.
    std::string code;

    /// The words of a directive after its #. Empty for any other line.
    Strings directive() const { return code.starts_with('#') ? split_words(code.substr(1)) : Strings(); }
    bool is_pragma_once() const { return directive() == Strings{"pragma", "once"}; }
};

std::vector<SourceLine> split_source_lines(std::string_view text);

/// 1 for a line that opens a conditional, -1 for one that closes it, and else 0.
int nesting_change(const SourceLine& line);
/// Whether it starts another branch of a conditional.
bool is_else(const SourceLine& line);

/// The macro of an #ifndef, #define and #endif that enclose all of a header's code.
std::optional<std::string> include_guard_of(const std::vector<SourceLine>& lines);

}  // namespace gavel

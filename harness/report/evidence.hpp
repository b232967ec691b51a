#pragma once

#include "model/job.hpp"
#include "report/paint.hpp"

namespace gavel {

/// Lines that are ready to print, beside a short label. Nothing if there are no lines.
std::string render_field(std::string_view label, const Strings& lines, const Style& style);

/// The start of a message of any length and content, indented. Long lines are left for the terminal to wrap.
std::string render_message(std::string_view message, const Style& style);
/// Likewise, but from near the first error if warnings would crowd it out.
std::string render_compile_error(std::string_view message, const Style& style);

/// `in_full` is everything, with no line left out or cut.
enum class Shown { everything, in_full, without_input, output_alone };

/// Input, expected and found, then standard error, the dialogue and the hint.
/// An accepted output stands without its answer.
std::string render_evidence(const Evidence& evidence, Shown shown, const Style& style, bool is_accepted = false);

/// Moves an offset back out of a UTF-8 character, since a difference or a cut may lie inside one.
std::size_t start_of_character(std::string_view text, std::size_t offset);

/// At most `most_lines` numbered lines around the mark, each within the style's width, with a "^" under the mark.
Strings excerpt_lines(const Excerpt& excerpt, std::size_t most_lines, const Style& style);

}  // namespace gavel

#pragma once

#include "base/text.hpp"

namespace gavel {

/// Marks in plain text. A formula lies between the first two, and a heading starts with the third.
constexpr char math_start = '\x01';
constexpr char math_end = '\x02';
constexpr char heading_mark = '\x03';

/// A statement in HTML, LaTeX, Markdown or plain UTF-8, as lines of plain text. Signs are in ASCII, such as <= and ...,
/// with ^{} and _{} for raised and lowered text. A line ends only where a paragraph or an item does, or where the
/// source has a line that holds no running prose.
std::string plain_statement(std::string_view source);

}  // namespace gavel

#pragma once

#include "base/text.hpp"
#include "model/job.hpp"
#include "report/style.hpp"

namespace gavel {

/// Moves an offset back out of a UTF-8 character, since a difference or a cut may lie inside one.
std::size_t start_of_character(std::string_view text, std::size_t offset);

/// At most `most_lines` numbered lines around the mark, each within the style's width, with a "^" under the mark.
Strings excerpt_lines(const Excerpt& excerpt, std::size_t most_lines, const Style& style);

}  // namespace gavel

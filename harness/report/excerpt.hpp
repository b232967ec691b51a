#pragma once

#include "base/text.hpp"
#include "model/job.hpp"
#include "report/style.hpp"

namespace gavel {

/// At most `most_lines` numbered lines around the mark, each within the style's width, with a "^" under the mark.
Strings excerpt_lines(const Excerpt& excerpt, std::size_t most_lines, const Style& style);

}  // namespace gavel

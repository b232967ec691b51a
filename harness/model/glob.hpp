#pragma once

#include <string_view>

namespace gavel {

/// Whether the pattern matches the path or one of its parent folders. `*` never crosses a slash; `{a,b}` is a choice.
bool glob_matches(std::string_view pattern, std::string_view path);

}  // namespace gavel

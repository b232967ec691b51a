#pragma once

#include "spec/recipe.hpp"
#include "toolchain/language.hpp"

namespace gavel {

/// Adds the numbers and the words that a program's own sources spell out, with constants such as 1e9 + 7 worked out.
void add_source_hints(const Program& program, const Language& language, SourceHints& hints);

}  // namespace gavel

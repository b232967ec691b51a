#pragma once

#include "base/value.hpp"
#include "model/problem.hpp"

namespace gavel {

/// Scores the problem by the `groups` of its problem.yaml. Its tests must be in order, and its solutions found.
void add_native_groups(const Value& entries, Problem& problem);

}  // namespace gavel

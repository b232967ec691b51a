#pragma once

#include "formats/icpc/package.hpp"

namespace gavel::icpc {

/// Gives a test the arguments that its settings hold for the solution and the validators. Without a custom output
/// validator, that one's arguments become the test's comparator.
void apply_arguments(const Value& settings, Package& package, Test& test);

}  // namespace gavel::icpc

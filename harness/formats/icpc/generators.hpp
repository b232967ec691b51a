#pragma once

#include "formats/icpc/package.hpp"

namespace gavel::icpc {

/// Warns of the tests that generators/generators.yaml lists and data/ does not hold.
void warn_of_ungenerated_tests(Package& package);

}  // namespace gavel::icpc

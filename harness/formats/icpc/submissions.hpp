#pragma once

#include "formats/icpc/package.hpp"

namespace gavel::icpc {

/// Adds the solutions, and chooses the reference among them. The tests and the included files must have been read.
void read_submissions(Package& package);

}  // namespace gavel::icpc

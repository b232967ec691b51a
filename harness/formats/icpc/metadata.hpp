#pragma once

#include "formats/icpc/package.hpp"

namespace gavel::icpc {

/// Reads problem.yaml, and the files that some judges keep the time limit in.
void read_metadata(Package& package);

}  // namespace gavel::icpc

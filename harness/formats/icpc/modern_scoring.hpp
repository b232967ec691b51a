#pragma once

#include "formats/icpc/data.hpp"

namespace gavel::icpc {

/// Makes groups of sample, secret and the test groups in secret, and gives each test its points.
Scoring read_modern_scoring(const std::vector<DataFolder>& folders, Package& package);

}  // namespace gavel::icpc

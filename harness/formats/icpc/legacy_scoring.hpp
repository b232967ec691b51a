#pragma once

#include "formats/icpc/data.hpp"

namespace gavel::icpc {

/// Makes a group of every folder, and gives each test its points.
Scoring read_legacy_scoring(const std::vector<DataFolder>& folders, Package& package);

}  // namespace gavel::icpc

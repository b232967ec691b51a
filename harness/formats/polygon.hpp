#pragma once

#include <filesystem>

#include "model/problem.hpp"

namespace gavel {

bool is_polygon_package(const std::filesystem::path& folder);

ProblemDefinition load_polygon_package(const std::filesystem::path& folder);

}  // namespace gavel

#pragma once

#include <filesystem>

#include "model/problem.hpp"

namespace gavel {

bool is_library_checker_problem(const std::filesystem::path& folder);

ProblemDefinition load_library_checker_problem(const std::filesystem::path& folder);

}  // namespace gavel

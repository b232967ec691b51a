#pragma once

#include <filesystem>

#include "model/problem.hpp"

namespace gavel {

bool is_library_checker_problem(const std::filesystem::path& folder);

Problem load_library_checker_problem(const std::filesystem::path& folder);

}  // namespace gavel

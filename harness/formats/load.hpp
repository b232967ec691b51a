#pragma once

#include <filesystem>
#include <vector>

#include "model/problem.hpp"
#include "store/cache.hpp"

namespace gavel {

/// The folder of each problem in a problem set, or the one problem that the path names. Throws if there is none.
std::vector<std::filesystem::path> find_problems(const std::filesystem::path& path, Cache& cache);

/// Loads one of those folders, in whatever format it has.
Problem load_problem(const std::filesystem::path& folder);

/// For a path that must hold exactly one problem.
Problem load_single_problem(const std::filesystem::path& path, Cache& cache);

}  // namespace gavel

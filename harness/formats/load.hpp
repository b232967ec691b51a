#pragma once

#include <filesystem>
#include <vector>

#include "model/problem.hpp"
#include "formats/archive.hpp"

namespace gavel {

/// Whether the folder is a contest package, and not a folder of tests or a set's problem that only looks like one.
bool is_plainly_a_package(const std::filesystem::path& folder);

/// The folder of each problem in a problem set, or the one problem that the path names. Throws if there is none.
std::vector<std::filesystem::path> find_problems(const std::filesystem::path& path, Archives& archives);

/// Loads one of those folders, in whatever format it has.
ProblemDefinition load_problem(const std::filesystem::path& folder);

/// For a path that must hold exactly one problem.
ProblemDefinition load_single_problem(const std::filesystem::path& path, Archives& archives);

}  // namespace gavel

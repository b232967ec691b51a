#pragma once

#include "formats/archive.hpp"
#include "model/problem.hpp"

namespace gavel {

/// Whether the folder is a contest package, and not a folder of tests or a set's problem that only looks like one.
bool is_plainly_a_package(const fs::path& folder);

/// The folder of each problem in a problem set, or the one problem that the path names. Throws if there is none.
std::vector<fs::path> find_problems(const fs::path& path, Archives& archives);

/// Loads one of those folders, in whatever format it has.
ProblemDefinition load_problem(const fs::path& folder);

/// For a path that must hold exactly one problem.
ProblemDefinition load_single_problem(const fs::path& path, Archives& archives);

bool is_icpc_package(const fs::path& folder);

/// A stricter test, for a place where problem.yaml and data/ may be gavel's own.
bool is_plainly_icpc_package(const fs::path& folder);

/// Reads any version of the ICPC/Kattis format. Throws all the faults that judging cannot go on with, together.
ProblemDefinition load_icpc_package(const fs::path& folder);

bool is_polygon_package(const fs::path& folder);

ProblemDefinition load_polygon_package(const fs::path& folder);

bool is_library_checker_problem(const fs::path& folder);

ProblemDefinition load_library_checker_problem(const fs::path& folder);

}  // namespace gavel

#pragma once

#include <filesystem>

#include "model/problem.hpp"

namespace gavel {

bool is_icpc_package(const std::filesystem::path& folder);

/// A stricter test, for a place where problem.yaml and data/ may be gavel's own.
bool is_plainly_icpc_package(const std::filesystem::path& folder);

/// Reads any version of the ICPC/Kattis format. Throws all the faults that judging cannot go on with, together.
ProblemDefinition load_icpc_package(const std::filesystem::path& folder);

}  // namespace gavel

#pragma once

#include "model/problem.hpp"

namespace gavel {

/// Where `gavel test` will find one more input of the source. The problem is that of its loose tests, which may be
/// none.
fs::path next_test_file(const ProblemDefinition& problem, const fs::path& source);

}  // namespace gavel

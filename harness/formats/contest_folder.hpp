// Several problems in one folder, with tests that are named after their sources: A1.in for A.cpp.
#pragma once

#include "model/problem.hpp"

namespace gavel {

/// The sources directly in the folder after which some of the tests are named.
std::vector<fs::path> sources_with_own_tests(const fs::path& folder, const std::vector<TestDefinition>& tests);

/// Leaves out the tests of the other problems.
void keep_tests_of(const fs::path& source, std::vector<TestDefinition>& tests);

}  // namespace gavel

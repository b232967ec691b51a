#pragma once

#include <filesystem>
#include <vector>

#include "model/problem.hpp"

namespace gavel {

/// The tests below a folder, in test order: samples first, then natural order. May be empty.
std::vector<TestDefinition> find_tests(const std::filesystem::path& folder);

/// The same for a folder that holds other things too: only its own files, and a pair such as input/ and output/.
std::vector<TestDefinition> find_tests_directly_in(const std::filesystem::path& folder);

void sort_tests(std::vector<TestDefinition>& tests);

}  // namespace gavel

#pragma once

#include <filesystem>
#include <vector>

#include "model/problem.hpp"

namespace gavel {

/// The tests below a folder, in test order: samples first, then natural order. May be empty.
std::vector<Test> find_tests(const std::filesystem::path& folder);

void sort_tests(std::vector<Test>& tests);

}  // namespace gavel

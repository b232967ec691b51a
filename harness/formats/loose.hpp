#pragma once

#include <filesystem>

#include "model/problem.hpp"
#include "store/cache.hpp"

namespace gavel {

/// A problem made of a folder of tests, a zip file of one, or a CPH .prob file. Throws if there are none.
Problem load_test_folder(const std::filesystem::path& path, Cache& cache);

/// A problem made of the tests beside a source, or in a folder of submissions. Throws if there are none.
Problem load_tests_beside(const std::filesystem::path& source);

}  // namespace gavel

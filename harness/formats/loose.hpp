#pragma once

#include <filesystem>

#include "model/problem.hpp"
#include "formats/archive.hpp"

namespace gavel {

/// A problem made of a folder of tests, a zip file of one, or a CPH .prob file. Throws if there are none.
ProblemDefinition load_test_folder(const std::filesystem::path& path, Archives& archives);

/// A problem made of the tests beside a source, or in a folder of submissions. Throws if there are none.
ProblemDefinition load_tests_beside(const std::filesystem::path& source);

}  // namespace gavel

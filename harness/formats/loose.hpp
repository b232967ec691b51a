#pragma once

#include "formats/archive.hpp"
#include "model/problem.hpp"

namespace gavel {

/// A problem made of a folder of tests, a zip file of one, or a CPH .prob file. Throws if there are none.
ProblemDefinition load_test_folder(const fs::path& path, Archives& archives);

/// A problem made of the tests beside a source, or in a folder of submissions. Throws if there are none.
ProblemDefinition load_tests_beside(const fs::path& source);

/// The file in which the CPH editor extension keeps this source's tests, even if the folder has moved since.
std::optional<fs::path> find_cph_file(const fs::path& source);

/// The tests and limits of a .prob file. There may be no tests.
ProblemDefinition load_cph_file(const fs::path& path);

}  // namespace gavel

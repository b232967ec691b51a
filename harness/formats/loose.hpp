#pragma once

#include "formats/archive.hpp"
#include "model/problem.hpp"

namespace gavel {

/// A problem made of a folder of tests, a zip file of one, or a CPH .prob file. Throws if there are none.
ProblemDefinition load_test_folder(const fs::path& path, Archives& archives);

/// A problem made of the tests beside a source, or in a folder of submissions. Throws if there are none.
ProblemDefinition load_tests_beside(const fs::path& source);

/// The same, but with no tests if there are none, or if they have a fault. It still has the settings beside the source.
ProblemDefinition load_settings_beside(const fs::path& source);

/// The flags in the problem.yaml beside a source, and in those of the folders of tests there.
std::vector<SavedFlags> saved_flags_beside(const fs::path& source);

/// If the folder holds several problems whose tests are named after their sources, those sources.
std::vector<fs::path> sources_of_contest_in(const fs::path& folder);

/// The file in which the CPH editor extension keeps this source's tests, even if the folder has moved since.
std::optional<fs::path> find_cph_file(const fs::path& source);

/// The tests and limits of a .prob file. There may be no tests.
ProblemDefinition load_cph_file(const fs::path& path);

}  // namespace gavel

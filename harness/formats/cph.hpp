#pragma once

#include <filesystem>
#include <optional>

#include "model/problem.hpp"

namespace gavel {

/// The file in which the CPH editor extension keeps this source's tests, even if the folder has moved since.
std::optional<std::filesystem::path> find_cph_file(const std::filesystem::path& source);

/// The tests and limits of a .prob file. There may be no tests.
ProblemDefinition load_cph_file(const std::filesystem::path& path);

}  // namespace gavel

#pragma once

#include <filesystem>

#include "model/problem.hpp"

namespace gavel {

/// Whether the folder is testdata/<problem> in a problem set.
bool is_native_problem(const std::filesystem::path& folder);

/// Whether that problem has its folder in the set's solutions/.
bool has_native_solutions(const std::filesystem::path& folder);

Problem load_native_problem(const std::filesystem::path& folder);

}  // namespace gavel

#pragma once

#include <filesystem>

#include "model/problem.hpp"

namespace gavel {

/// Throws if the problem's tests, its reference or the cache lie in a folder that its solutions can read: one of the
/// system's, or of their toolchains'.
void require_hidden_from_solutions(const Problem& problem, const std::filesystem::path& cache, const Strings& readable);

}  // namespace gavel

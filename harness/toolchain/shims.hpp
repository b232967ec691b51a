#pragma once

#include "base/error.hpp"
#include "store/cache.hpp"

namespace gavel {

/// Whether the program may be a version manager's, which starts another.
bool is_shim(const fs::path& path);

/// Runs the shell commands `locate`, which print the program behind the shim. That takes longer than most tests, so the
/// cache keeps the answer while the variables and files that choose a version stay as they are, for a day at most.
Result<fs::path> follow_shim(const fs::path& shim, const std::string& locate, Cache* cache);

}  // namespace gavel

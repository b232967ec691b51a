#pragma once

#include <filesystem>
#include <string>

#include "base/value.hpp"

namespace gavel {

/// The path below `folder`. Throws at `place` if it leads outside.
std::filesystem::path package_path(const std::filesystem::path& folder, const std::string& name, const Value& place);

/// The same for a file that must be there.
std::filesystem::path package_file(const std::filesystem::path& folder, const std::string& name, const Value& place);

}  // namespace gavel

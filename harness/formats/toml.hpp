#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "base/value.hpp"

namespace gavel {

struct TomlDocument {
    Value root;
    /// The dotted keys of the floats, since a Value does not tell 1.0 from 1.
    std::set<std::string> floats;
};

TomlDocument load_toml(const std::filesystem::path& path);

}  // namespace gavel

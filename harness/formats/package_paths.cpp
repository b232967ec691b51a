#include "formats/package_paths.hpp"

#include <fmt/core.h>

#include "base/files.hpp"

namespace gavel {

fs::path package_path(const fs::path& folder, const std::string& name, const Value& place) {
    const std::string relative = replace_all(name, "\\", "/");
    if (!is_safe_relative_path(relative))
        place.fail(fmt::format("'{}' is not a path inside the package", name), "give a relative path without '..'");
    return (folder / relative).lexically_normal();
}

fs::path package_file(const fs::path& folder, const std::string& name, const Value& place) {
    fs::path path = package_path(folder, name, place);
    if (!is_file(path)) place.fail(fmt::format("{} is missing", shown_path(path)), "add that file to the package");
    return path;
}

}  // namespace gavel

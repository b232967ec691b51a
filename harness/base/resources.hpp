#pragma once

#include <span>
#include <string_view>

namespace gavel {

/// A file that the build put into the program.
struct Resource {
    std::string_view name;
    std::string_view content;
};

std::span<const Resource> all_resources();

/// Finds a resource by its file's name.
std::string_view resource(std::string_view name);

}  // namespace gavel

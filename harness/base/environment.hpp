#pragma once

#include <cstdlib>
#include <string>

namespace gavel {

/// Empty if it is not set.
inline std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

}  // namespace gavel

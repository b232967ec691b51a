#pragma once

#include <cerrno>
#include <cstdio>

#include "sandbox/wire.hpp"

namespace gavel::helper {

inline wire::Fault fault_from_errno(const char* step, const char* subject = "") {
    wire::Fault fault{errno ? errno : EIO, {}};
    std::snprintf(fault.step, sizeof fault.step, "%s%s%s", step, *subject ? " " : "", subject);
    return fault;
}

/// Throws a wire::Fault unless the step worked.
inline void require(bool worked, const char* step, const char* subject = "") {
    if (!worked) throw fault_from_errno(step, subject);
}

}  // namespace gavel::helper

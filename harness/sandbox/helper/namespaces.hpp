#pragma once

#include <cstdint>

#include "sandbox/helper/view.hpp"

namespace gavel::helper {

/// Returns as process 1 of new namespaces whose root holds nothing but the view. The caller's process stays outside
/// and ends with it.
void enter_namespaces(const View& view, std::uint64_t scratch_bytes);

/// Descriptors that are already open on the folder can still write to it.
void cover_with_read_only_mount(const char* folder);

}  // namespace gavel::helper

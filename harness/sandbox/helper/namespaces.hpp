#pragma once

#include <cstdint>

#include "sandbox/helper/view.hpp"

namespace gavel::helper {

/// Returns as process 1 of new namespaces whose root holds nothing but the view. The caller's process stays outside
/// and ends with it.
void enter_namespaces(const View& view, std::uint64_t scratch_bytes);

}  // namespace gavel::helper

#pragma once

#include "sandbox/wire.hpp"

namespace gavel {

/// Fills in the seccomp filter that suits the setup's tier and its rule about children.
void add_system_call_filter(wire::Setup& setup);

}  // namespace gavel

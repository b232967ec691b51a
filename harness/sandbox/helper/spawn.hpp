#pragma once

#include <sys/types.h>

#include "sandbox/core_pin.hpp"
#include "sandbox/helper/landlock.hpp"
#include "sandbox/wire.hpp"

namespace gavel::helper {

struct Spawn {
    const wire::Setup& setup;
    std::uint64_t secret;
    const CorePin& pin;
    /// Null in the other tiers.
    const Landlock* landlock;
    wire::Request& request;
    std::size_t words_size;
    const wire::Descriptors& descriptors;
    int output_fd;
    int errors_fd;
};

/// Returns once the program has started. Throws a wire::Fault if it could not.
pid_t spawn(const Spawn& what);

/// Fills the filter's placeholders in, and applies it to this process and its children. Returns what seccomp does.
int install_filter(wire::Filter filter, std::uint64_t secret, unsigned flags = 0);

}  // namespace gavel::helper

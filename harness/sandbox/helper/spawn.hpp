#pragma once

#include <sys/types.h>

#include "sandbox/helper/landlock.hpp"
#include "sandbox/wire.hpp"

namespace gavel::helper {

struct Spawn {
    wire::Setup& setup;
    /// Null in the other tiers.
    const Landlock* landlock;
    wire::Request& request;
    std::size_t words_size;
    const wire::Descriptors& descriptors;
    int errors_fd;
};

/// Returns once the program has started. Throws a wire::Fault if it could not.
pid_t spawn(const Spawn& what);

bool install_filter(wire::Setup& setup);

}  // namespace gavel::helper

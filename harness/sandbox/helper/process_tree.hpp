#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <vector>

namespace gavel::helper {

struct Usage {
    std::chrono::microseconds cpu{};
    std::uint64_t memory_bytes = 0;
    long threads = 0;
};

/// Every process below this one, parents first.
std::vector<pid_t> descendants();

/// What these processes use now. CPU time includes that of the children they have waited for.
Usage usage_of(const std::vector<pid_t>& processes);

/// The longest that any thread of these processes has been ready to run but without a core.
std::chrono::microseconds longest_wait_for_a_core(const std::vector<pid_t>& processes);

}  // namespace gavel::helper

#pragma once

#include <sys/types.h>

#include <string>

#include "sandbox/helper/notifications.hpp"
#include "sandbox/helper/output_pipe.hpp"
#include "sandbox/wire.hpp"

namespace gavel::helper {

/// Watches one run after another, stops each at its limits, and leaves none of its processes behind.
class Supervisor {
public:
    using Clock = std::chrono::steady_clock;

    Supervisor(const wire::Setup& setup, int scratch, const Notifications& notifications);

    /// Where a run's standard error goes.
    int errors_fd() const { return errors_[1]; }

    /// `pipe` leads to the `output` file, or is null.
    ProcessFacts watch(pid_t child, Clock::time_point start, const wire::Request& request, int output,
                       OutputPipe* pipe);

    /// The start and the end of what the last run wrote to standard error.
    std::string take_errors();

private:
    void read_errors();
    bool reap(pid_t child, int options, ProcessFacts& facts);
    void end_all(pid_t child, ProcessFacts& facts);
    StopReason check(pid_t child, const ProcessLimits& limits, int output, ProcessFacts& facts) const;

    const wire::Setup& setup_;
    int scratch_;
    const Notifications& notifications_;
    int child_signals_ = -1;
    int errors_[2] = {-1, -1};
    bool child_ended_ = false;
    std::string error_text_;
    std::uint64_t error_bytes_ = 0;
};

}  // namespace gavel::helper

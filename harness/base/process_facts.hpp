#pragma once

#include <sys/wait.h>

#include <chrono>
#include <cstdint>

namespace gavel {

/// Where a process is stopped. A verdict is decided afterwards, from the facts.
struct ProcessLimits {
    std::chrono::microseconds cpu{};
    std::chrono::microseconds wall{};
    std::uint64_t memory_bytes = 0;
    std::uint64_t output_bytes = 0;

    bool operator==(const ProcessLimits&) const = default;
};

enum class StopReason : std::int32_t { none, cpu, wall, memory, output, scratch, tasks, cancelled };

/// How a process ended, and what it and its children used.
struct ProcessFacts {
    std::int32_t exit_code = 0;
    std::int32_t signal = 0;
    StopReason stopped_for = StopReason::none;
    std::chrono::microseconds cpu{};
    std::chrono::microseconds wall{};
    std::uint64_t memory_bytes = 0;
    /// Zero if they were not counted, or not all of the time.
    std::uint64_t instructions = 0;
    std::uint64_t error_bytes = 0;
    /// It tried to start a process, and the sandbox refused.
    bool was_refused_a_process = false;
    /// The machine stood still for a while during the run, so its times may be too high.
    bool was_paused = false;

    void set_wait_status(int status) {
        exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }
    bool succeeded() const { return exit_code == 0 && signal == 0 && stopped_for == StopReason::none; }
};

}  // namespace gavel

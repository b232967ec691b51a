#pragma once

#include <optional>

#include "base/reader.hpp"
#include "sandbox/sandbox.hpp"

namespace gavel {

/// Talks to a program that stays alive in its sandbox and forks for each run; see toolchain/fork_servers/.
///
/// A request is the CPU limit in microseconds, whether the run may start processes, then the arguments, each ended by a
/// NUL. One that starts a process without leave fails, so that a fresh run decides. A reply is the wait status,
/// the CPU microseconds and the peak KiB. Every number has 64 bits. The standard streams are files that last.
class ForkServer {
public:
    /// The last `argument_count` arguments of the request are the program's own.
    ForkServer(Sandbox& sandbox, RunRequest request, std::size_t argument_count);

    /// Whether it is alive, and was started for runs like this.
    bool suits(const ProcessLimits& limits, std::size_t argument_count) const;
    ProcessFacts run(const Strings& arguments, bool may_start_processes, Reader& input,
                     const Cancellation& cancellation);
    /// The last run's standard output.
    Fd output() const;
    /// Frees the sandbox for other runs.
    void stop();

private:
    Sandbox& sandbox_;
    ProcessLimits limits_;
    std::size_t argument_count_;
    Fd input_ = make_memory_file();
    Fd output_ = make_memory_file();
    Fd channel_;
};

}  // namespace gavel

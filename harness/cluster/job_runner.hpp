#pragma once

#include <cstddef>
#include <memory>
#include <mutex>

#include "cluster/client_link.hpp"
#include "exec/workbench.hpp"

namespace gavel {

/// Where one of a worker's slots runs its jobs.
class JobRunner {
public:
    virtual ~JobRunner() = default;
    virtual FetchedFiles& files() = 0;
    virtual Outcome run(const Job& job) = 0;
    /// Whether it is time to take a new one.
    virtual bool is_stale() const { return false; }
};

/// Makes sandboxed runners that share builds and files. They are given up every few minutes, which lets the cache
/// evict what they held and lets a changed toolchain be seen.
class SandboxedRunners {
public:
    SandboxedRunners(const Languages& languages, const Isolation& isolation)
        : languages_(languages), isolation_(isolation) {}

    std::unique_ptr<JobRunner> make_runner(const Cancellation& cancellation);

private:
    struct Shared;
    class SandboxedRunner;

    const Languages& languages_;
    const Isolation& isolation_;
    std::mutex mutex_;
    std::weak_ptr<Shared> current_;
};

}  // namespace gavel

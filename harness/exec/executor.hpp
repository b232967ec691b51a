#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "model/job.hpp"

namespace gavel {

struct Task {
    Job job;
    std::function<void(Outcome)> done;
};

/// Gives the next task, or nothing if there is none until more outcomes are in.
using TaskSource = std::function<std::optional<Task>()>;

/// Carries jobs out, here or elsewhere.
class Executor {
public:
    /// `alone` runs one job at a time, all on one machine, so that none disturbs another's timing.
    enum class Pace { parallel, alone };

    virtual ~Executor() = default;

    /// Returns when the source has no task and none is under way. The source and the tasks' `done` are never called
    /// at the same time, and what they throw is thrown here. Throws Cancelled.
    virtual void run(const TaskSource& source, Pace pace) = 0;

    /// How many jobs can be under way at once.
    virtual std::size_t capacity() const = 0;

    /// Keeps bytes where jobs can read them. An executor with a disk keeps large ones out of memory.
    virtual Blob store(std::string bytes) { return Blob::from_bytes(std::move(bytes)); }

    Outcome run_one(Job job, Pace pace = Pace::parallel);
    /// Runs `make(0)` to `make(count - 1)`, in parallel.
    void run_each(std::size_t count, const std::function<Job(std::size_t)>& make,
                  const std::function<void(std::size_t, Outcome)>& done);
};

}  // namespace gavel

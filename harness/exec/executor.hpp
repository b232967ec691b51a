#pragma once

#include <functional>

#include "base/cancellation.hpp"
#include "model/job.hpp"

namespace gavel {

struct Task {
    Job job;
    std::function<void(Outcome)> done;
};

/// Gives the next task, or nothing if there is none until more outcomes are in.
using TaskSource = std::function<std::optional<Task>()>;

/// `exclusive` jobs run one at a time, with no other job beside them, so that nothing disturbs their timing.
enum class Scheduling { parallel, exclusive };

/// Runs jobs, here or on other machines. It may serve several threads at once.
class Executor {
public:
    virtual ~Executor() = default;

    /// Returns when the source has no task and none is under way. The source and the tasks' `done` are never called at
    /// the same time, and what they throw is thrown here. Throws Cancelled.
    virtual void run(const TaskSource& source, Scheduling scheduling, const Cancellation& cancellation,
                     Progress& progress) = 0;
    /// How many jobs can be under way at once.
    virtual std::size_t capacity() const = 0;

    Outcome run_one(Job job, Scheduling scheduling, const Cancellation& cancellation, Progress& progress) {
        Outcome result;
        std::optional<Task> task = Task{std::move(job), [&](Outcome outcome) { result = std::move(outcome); }};
        run([&] { return std::exchange(task, std::nullopt); }, scheduling, cancellation, progress);
        return result;
    }
};

}  // namespace gavel

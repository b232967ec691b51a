#pragma once

#include <deque>
#include <functional>

#include "stress/trial.hpp"

namespace gavel {

/// Runs trials side by side but hands them back in order, so that no result depends on the number of jobs.
class TrialQueue {
public:
    /// Gives the next trial, or nothing if there is none.
    using Feed = std::function<std::optional<Trial>()>;
    /// Takes a finished trial. Returns whether to go on.
    using Take = std::function<bool(Trial&)>;

    TrialQueue(const TrialRules& rules, Executor& executor) : rules_(rules), executor_(executor) {}

    /// Returns when `take` says so or the trials run out. Trials that were begun stay queued for the next call.
    void run(const Feed& feed, const Take& take);
    std::size_t queued() const { return entries_.size(); }

private:
    struct Entry {
        Trial trial;
        bool under_way = false;
    };

    std::optional<Task> next_task(const Feed& feed, const Take& take);
    std::optional<Task> task_for(Entry& entry);

    const TrialRules& rules_;
    Executor& executor_;
    std::deque<Entry> entries_;
    bool stopped_ = false;
};

}  // namespace gavel

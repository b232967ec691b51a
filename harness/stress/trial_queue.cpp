#include "stress/trial_queue.hpp"

namespace gavel {

void TrialQueue::run(const Feed& feed, const Take& take) {
    stopped_ = false;
    executor_.run([&] { return next_task(feed, take); }, Executor::Pace::parallel);
}

std::optional<Task> TrialQueue::task_for(Entry& entry) {
    auto job = entry.under_way ? std::nullopt : rules_.next_job(entry.trial);
    if (!job) return std::nullopt;
    entry.under_way = true;
    return Task{std::move(*job), [this, &entry](Outcome outcome) {
                    entry.under_way = false;
                    rules_.absorb(entry.trial, std::move(outcome));
                }};
}

std::optional<Task> TrialQueue::next_task(const Feed& feed, const Take& take) {
    while (!stopped_) {
        if (!entries_.empty()) {
            if (auto task = task_for(entries_.front())) return task;
            if (!entries_.front().under_way) {
                stopped_ = !take(entries_.front().trial);
                entries_.pop_front();
                continue;
            }
        }
        for (Entry& entry : entries_)
            if (auto task = task_for(entry)) return task;
        // Trials may run ahead of a slow one, but only so far.
        auto trial = entries_.size() < 8 * executor_.capacity() ? feed() : std::nullopt;
        if (!trial) break;
        entries_.push_back({std::move(*trial)});
    }
    return std::nullopt;
}

}  // namespace gavel

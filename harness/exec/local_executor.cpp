#include "exec/local_executor.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/files.hpp"
#include "exec/carry_out.hpp"

namespace gavel {
namespace {

/// Hands a source's tasks to threads. Each thread calls back itself, which saves two context switches a job.
class Dispatch {
public:
    Dispatch(const TaskSource& source, const Cancellation& cancellation)
        : source_(source), cancellation_(cancellation) {}

    void work(Workbench& workbench) {
        std::unique_lock lock(mutex_);
        try {
            while (auto task = next(lock)) {
                ++under_way_;
                lock.unlock();
                Outcome outcome = carry_out(task->job, workbench);
                lock.lock();
                --under_way_;
                if (!failure_) task->done(std::move(outcome));
                changed_.notify_all();
            }
        } catch (...) {
            if (!lock.owns_lock()) lock.lock();
            if (!failure_) failure_ = std::current_exception();
        }
        changed_.notify_all();
    }

    void rethrow() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::optional<Task> next(std::unique_lock<std::mutex>& lock) {
        while (!failure_ && !finished_) {
            cancellation_.throw_if_requested();
            if (auto task = source_()) return task;
            finished_ = under_way_ == 0;
            if (!finished_) changed_.wait(lock);
        }
        return std::nullopt;
    }

    const TaskSource& source_;
    const Cancellation& cancellation_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t under_way_ = 0;
    bool finished_ = false;
    std::exception_ptr failure_;
};

}  // namespace

LocalExecutor::LocalExecutor(Builder& builder, const Isolation& isolation, const Cancellation& cancellation,
                             std::size_t jobs)
    : cancellation_(cancellation) {
    for (std::size_t i = 0; i < jobs; ++i)
        workbenches_.push_back(std::make_unique<Workbench>(builder, isolation, cancellation));
}

LocalExecutor::~LocalExecutor() {
    for (const auto& workbench : workbenches_) workbench->retire();
}

void LocalExecutor::run(const TaskSource& source, Pace pace) {
    Dispatch dispatch(source, cancellation_);
    {
        std::vector<std::jthread> threads;
        for (std::size_t i = 1; pace == Pace::parallel && i < workbenches_.size(); ++i)
            threads.emplace_back([&, i] { dispatch.work(*workbenches_[i]); });
        dispatch.work(*workbenches_.front());
    }
    dispatch.rethrow();
}

Blob LocalExecutor::store(std::string bytes) {
    return workbenches_.front()->cache().spill(Blob::from_bytes(std::move(bytes)));
}

std::size_t available_cores() {
    cpu_set_t allowed;
    double cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                         : std::thread::hardware_concurrency();
    // A container's share of the machine.
    const Strings quota =
        is_file("/sys/fs/cgroup/cpu.max") ? split_words(read_file("/sys/fs/cgroup/cpu.max")) : Strings{};
    if (quota.size() == 2 && to_number(quota[0]) && to_number(quota[1]))
        cores = std::min(cores, *to_number(quota[0]) / *to_number(quota[1]));
    return std::max(1.0, std::floor(cores));
}

}  // namespace gavel

#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "exec/executor.hpp"
#include "exec/sandbox_pool.hpp"

namespace gavel {

/// Runs jobs on this machine, in the order that they come, for any number of requests. Its threads and sandboxes last
/// from one request to the next.
///
/// It also precompiles the headers that builds have missed: when it has been idle for a moment, or at once if many
/// builds want them.
class JobPool final : public Executor {
public:
    /// Gets nothing if the job was cancelled. It is called on any thread, and must neither throw nor call `submit`.
    using Done = std::function<void(std::optional<Outcome>)>;

    JobPool(Builder& builder, const Isolation& isolation, std::size_t slots);
    /// Every job that was submitted must be done by now.
    ~JobPool() override;

    /// Waits while the queue is full. The cancellation must last until `done` is called.
    void submit(Job job, Scheduling scheduling, const Cancellation& cancellation, Done done);
    void run(const TaskSource& source, Scheduling scheduling, const Cancellation& cancellation,
             Progress& progress) override;
    std::size_t capacity() const override { return slots_; }

private:
    class TaskFeed;

    struct QueuedJob {
        Job job;
        Scheduling scheduling;
        const Cancellation* cancellation;
        Done done;
    };

    enum class Precompiling { no, while_idle, urgently };

    void wait_for_room(std::unique_lock<std::mutex>& lock, const Cancellation& cancellation);
    void enqueue(QueuedJob queued);
    void drop_cancelled_jobs();
    void work();
    bool can_start_next() const;
    std::optional<QueuedJob> take_job();
    std::optional<QueuedJob> take_precompile_job(Precompiling reason);
    void execute(QueuedJob queued, std::unique_lock<std::mutex>& lock);

    Builder& builder_;
    const std::size_t slots_;
    std::mutex mutex_;
    std::condition_variable has_work_;
    std::condition_variable has_room_;
    std::deque<QueuedJob> queue_;
    /// The most recently used comes last, so that a series of jobs finds its sandboxes alive.
    std::vector<std::unique_ptr<SandboxPool>> free_slots_;
    bool is_exclusive_ = false;
    Precompiling precompiling_ = Precompiling::no;
    Cancellation stop_precompiling_;
    Clock::time_point last_busy_ = Clock::now();
    std::size_t waiting_threads_ = 0;
    bool closing_ = false;
    std::vector<std::thread> threads_;
};

/// The cores that this process may use.
std::size_t available_cores();

}  // namespace gavel

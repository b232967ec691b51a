#include "exec/job_pool.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "exec/execute.hpp"

namespace gavel {
namespace {

constexpr std::size_t queued_jobs_per_slot = 4;
/// Precompiling costs about as much as two builds without the header.
constexpr int misses_worth_precompiling = 3;
constexpr std::chrono::seconds idle_time_before_precompiling(1), idle_time_before_release(60);
constexpr std::chrono::milliseconds cancellation_check_interval(50);

}  // namespace

/// Keeps the pool supplied from one source. The thread that ends a job asks for the next, which saves two context
/// switches a job.
class JobPool::TaskFeed {
public:
    TaskFeed(JobPool& pool, const TaskSource& source, Scheduling scheduling, const Cancellation& cancellation)
        : pool_(pool), source_(source), scheduling_(scheduling), cancellation_(cancellation) {}

    void run() {
        std::unique_lock lock(mutex_);
        keep_failure([&] { fill(); });
        while (!finished_.wait_for(lock, cancellation_check_interval, [&] { return under_way_ == 0; })) {
            if (!cancellation_.requested()) continue;
            lock.unlock();
            pool_.drop_cancelled_jobs();
            lock.lock();
        }
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    void keep_failure(const std::function<void()>& step) {
        try {
            if (!failure_) step();
        } catch (...) {
            failure_ = std::current_exception();
        }
    }

    void fill() {
        const std::size_t most = scheduling_ == Scheduling::exclusive ? 1 : pool_.slots_;
        while (under_way_ < most) {
            cancellation_.throw_if_requested();
            std::optional<Task> task = source_();
            if (!task) return;
            Done done = [this, take = std::move(task->done)](std::optional<Outcome> outcome) {
                on_done(take, std::move(outcome));
            };
            const std::lock_guard lock(pool_.mutex_);
            pool_.enqueue({std::move(task->job), scheduling_, &cancellation_, std::move(done)});
            ++under_way_;
        }
    }

    void on_done(const std::function<void(Outcome)>& take, std::optional<Outcome> outcome) {
        const std::lock_guard lock(mutex_);
        --under_way_;
        keep_failure([&] {
            if (!outcome) throw Cancelled();
            take(std::move(*outcome));
            fill();
        });
        if (under_way_ == 0) finished_.notify_one();
    }

    JobPool& pool_;
    const TaskSource& source_;
    Scheduling scheduling_;
    const Cancellation& cancellation_;
    std::mutex mutex_;
    std::condition_variable finished_;
    std::size_t under_way_ = 0;
    std::exception_ptr failure_;
};

JobPool::JobPool(Builder& builder, const Isolation& isolation, std::size_t slots) : builder_(builder), slots_(slots) {
    while (free_slots_.size() < slots) free_slots_.push_back(std::make_unique<SandboxPool>(builder, isolation));
}

JobPool::~JobPool() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
        stop_precompiling_.request();
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
    for (const auto& sandboxes : free_slots_) sandboxes->retire();
}

void JobPool::submit(Job job, Scheduling scheduling, const Cancellation& cancellation, Done done) {
    std::unique_lock lock(mutex_);
    wait_for_room(lock, cancellation);
    enqueue({std::move(job), scheduling, &cancellation, std::move(done)});
}

void JobPool::run(const TaskSource& source, Scheduling scheduling, const Cancellation& cancellation,
                  Progress& /*progress*/) {
    std::unique_lock lock(mutex_);
    wait_for_room(lock, cancellation);
    lock.unlock();
    TaskFeed(*this, source, scheduling, cancellation).run();
}

void JobPool::wait_for_room(std::unique_lock<std::mutex>& lock, const Cancellation& cancellation) {
    while (queue_.size() >= queued_jobs_per_slot * slots_ && !cancellation.requested())
        has_room_.wait_for(lock, cancellation_check_interval);
}

void JobPool::enqueue(QueuedJob queued) {
    if (waiting_threads_ <= queue_.size() && threads_.size() < slots_) threads_.emplace_back([this] { work(); });
    const bool lacks_a_slot = queue_.size() >= free_slots_.size();
    const bool needs_quiet = queued.scheduling == Scheduling::exclusive && precompiling_ != Precompiling::no;
    if (needs_quiet || (lacks_a_slot && precompiling_ == Precompiling::while_idle)) stop_precompiling_.request();
    queue_.push_back(std::move(queued));
    has_work_.notify_one();
}

void JobPool::drop_cancelled_jobs() {
    std::unique_lock lock(mutex_);
    std::deque<QueuedJob> cancelled;
    for (QueuedJob& queued : std::exchange(queue_, {}))
        (queued.cancellation->requested() ? cancelled : queue_).push_back(std::move(queued));
    lock.unlock();
    has_work_.notify_all();
    for (const QueuedJob& queued : cancelled) queued.done(std::nullopt);
}

void JobPool::work() {
    std::unique_lock lock(mutex_);
    while (!closing_) {
        if (std::optional<QueuedJob> queued = take_job()) {
            execute(std::move(*queued), lock);
            continue;
        }
        // Sandboxes hold builds, which keeps the cache from evicting them.
        if (Clock::now() - last_busy_ > idle_time_before_release)
            for (const auto& sandboxes : free_slots_) sandboxes->reset();
        ++waiting_threads_;
        has_work_.wait_for(lock, idle_time_before_precompiling);
        --waiting_threads_;
    }
}

bool JobPool::can_start_next() const {
    if (queue_.empty() || is_exclusive_ || free_slots_.empty()) return false;
    return queue_.front().scheduling == Scheduling::parallel || free_slots_.size() == slots_;
}

std::optional<JobPool::QueuedJob> JobPool::take_job() {
    if (!can_start_next()) {
        const bool is_idle = free_slots_.size() == slots_ && Clock::now() - last_busy_ >= idle_time_before_precompiling;
        return is_idle ? take_precompile_job(Precompiling::while_idle) : std::nullopt;
    }
    if (std::holds_alternative<BuildJob>(queue_.front().job))
        if (auto precompile = take_precompile_job(Precompiling::urgently)) return precompile;
    QueuedJob queued = std::move(queue_.front());
    queue_.pop_front();
    has_room_.notify_one();
    return queued;
}

std::optional<JobPool::QueuedJob> JobPool::take_precompile_job(Precompiling reason) {
    if (precompiling_ != Precompiling::no) return std::nullopt;
    const std::vector<MissingHeader> missing = builder_.missing_headers();
    if (missing.empty() || (reason == Precompiling::urgently && missing.front().misses < misses_worth_precompiling))
        return std::nullopt;
    precompiling_ = reason;
    stop_precompiling_.reset();
    const Done done = [this, key = missing.front().job.key](const std::optional<Outcome>& outcome) {
        if (outcome) builder_.forget_missing_header(key);
        const std::lock_guard lock(mutex_);
        precompiling_ = Precompiling::no;
    };
    return QueuedJob{missing.front().job, Scheduling::parallel, &stop_precompiling_, done};
}

void JobPool::execute(QueuedJob queued, std::unique_lock<std::mutex>& lock) {
    std::unique_ptr<SandboxPool> sandboxes = std::move(free_slots_.back());
    free_slots_.pop_back();
    is_exclusive_ = queued.scheduling == Scheduling::exclusive;
    if (can_start_next()) has_work_.notify_one();
    lock.unlock();
    std::optional<Outcome> outcome;
    try {
        outcome = execute_job(queued.job, *sandboxes, *queued.cancellation);
    } catch (const Cancelled&) {
        outcome.reset();
    }
    lock.lock();
    free_slots_.push_back(std::move(sandboxes));
    is_exclusive_ = false;
    last_busy_ = Clock::now();
    if (can_start_next()) has_work_.notify_one();
    lock.unlock();
    queued.done(std::move(outcome));
    // The job's files are freed outside the lock.
    queued = {};
    lock.lock();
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

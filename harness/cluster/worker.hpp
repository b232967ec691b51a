#pragma once

#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>

#include "cluster/client_link.hpp"
#include "cluster/protocol.hpp"
#include "exec/executor.hpp"

namespace gavel {

/// Takes batches from the queues that it has the languages for, runs them, and sends the results to their clients.
class Worker {
public:
    /// The executor runs the jobs, and the cache holds the files that they need.
    Worker(const ServerOptions& server, protocol::WorkerInfo info, Executor& executor, Cache& cache);

    /// Returns once `drain` is requested and the batches in hand are done, or `stop` is and they are given back.
    void serve(const Cancellation& drain, const Cancellation& stop);
    std::uint64_t jobs_done() const { return jobs_done_; }

private:
    struct Slot {
        Cancellation cancellation;
        /// Set while it is busy.
        std::optional<Message> message;
        std::string run;
    };

    void pull(const Subscription& queue);
    void work(Slot& slot);
    void run_batch(const Message& message, Slot& slot);
    Outcome run_job(std::string_view encoded, const ClientLink& link, const Cancellation& cancellation);
    /// Ends the worker with that fault. Throws Cancelled, so that the batch goes to another.
    [[noreturn]] void break_down(const std::string& reason);
    void keep_batches_alive();
    /// Cancels the batches of one run, or of all.
    void cancel(const std::optional<std::string>& run);
    std::size_t batches_in_hand() const;

    Connection connection_;
    protocol::WorkerInfo info_;
    std::string introduction_;
    Executor& executor_;
    FetchedFiles files_;
    std::atomic<std::uint64_t> jobs_done_ = 0;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::list<Slot> slots_;
    std::deque<Message> waiting_;
    /// The last few runs that were cancelled. A batch of one may still be on its way here.
    std::deque<std::string> cancelled_runs_;
    /// Why this machine can run no more jobs.
    std::exception_ptr breakdown_;
    bool closing_ = false;
};

}  // namespace gavel

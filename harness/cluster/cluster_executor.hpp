#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "cluster/client_files.hpp"
#include "cluster/codec.hpp"
#include "cluster/nats.hpp"
#include "cluster/protocol.hpp"
#include "exec/executor.hpp"

namespace gavel {

/// The workers that a client has heard from.
class Roster {
public:
    /// Throws if the worker is of another version.
    void note(const protocol::WorkerInfo& worker);

    /// The jobs that the workers heard from lately can run at once.
    std::size_t slots() const;
    /// Says, once for each queue, that no worker can take its jobs.
    void tell_if_unserved(const std::string& queue, const std::string& server, Progress& progress);

private:
    struct Entry {
        protocol::WorkerInfo worker;
        Clock::time_point heard;

        bool is_recent() const { return Clock::now() - heard < std::chrono::seconds(10); }
    };

    std::map<std::string, Entry> entries_;
    std::set<std::string> told_;
};

/// Runs jobs on the workers of a NATS server. Each task gets exactly one outcome, however often its job is delivered.
class ClusterExecutor final : public Executor {
public:
    ClusterExecutor(const ServerOptions& server, const Languages& languages, Cache& cache);

    /// Calls from several threads take turns.
    void run(const TaskSource& source, Scheduling scheduling, const Cancellation& cancellation,
             Progress& progress) override;
    std::size_t capacity() const override { return capacity_; }
    /// The weakest isolation of any worker that ran a job.
    std::string isolation() const;

private:
    /// Jobs that travel in one message.
    struct Batch {
        std::string queue;
        /// A task is empty once it has its outcome.
        std::vector<std::optional<Task>> tasks{};
        Strings encoded{};
        ClientFiles::Offer offer{};
        Clock::time_point heard{};
    };

    void fill(const TaskSource& source, Scheduling scheduling);
    Duration expected_time(const Job& job) const;
    void send(Batch batch);
    void enqueue(const std::string& id, Batch& batch);
    void check_server_and_workers(Progress& progress);
    void answer(const Message& message, Progress& progress);
    void note_worker(const protocol::WorkerInfo& worker);
    std::string on_start(const Value& request);
    void on_result(const ResultMessage& result);
    void abandon();
    void recover_from_a_pause();

    static constexpr std::size_t jobs_per_slot = 8;

    mutable std::mutex mutex_;
    std::atomic<std::size_t> capacity_ = jobs_per_slot;
    Connection connection_;
    std::string run_;
    Subscription inbox_;
    ClientFiles files_;
    Roster roster_;
    std::string isolation_ = "none";

    std::map<std::string, Batch> batches_;
    std::uint64_t batches_made_ = 0;
    std::set<std::string> queues_;
    /// How long each program's jobs have taken lately, by its digest.
    std::map<std::string, Duration> recent_times_;
    std::uint64_t reconnections_ = 0;
    bool must_resend_ = false;
    Clock::time_point next_roll_call_{};
    Clock::time_point last_connected_ = Clock::now();
    /// By the clock that goes on while a machine sleeps.
    std::chrono::system_clock::time_point last_listened_{};
    std::optional<Clock::time_point> refused_since_;
};

}  // namespace gavel

#include "cluster/cluster_executor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.hpp"

namespace gavel {

void Roster::note(const protocol::WorkerInfo& worker) {
    if (worker.version != protocol::version())
        throw MachineError(fmt::format("the worker {} runs gavel {}, but this is gavel {}", worker.name, worker.version,
                                       protocol::version()),
                           "install the same version on the client and on every worker");
    entries_[worker.name] = {worker, Clock::now()};
}

std::size_t Roster::slots() const {
    std::size_t total = 0;
    for (const auto& [name, entry] : entries_) total += entry.is_recent() ? entry.worker.slots : 0;
    return total;
}

void Roster::tell_if_unserved(const std::string& queue, const std::string& server, Progress& progress) {
    for (const auto& [name, entry] : entries_) {
        if (!entry.is_recent() || !protocol::can_serve(entry.worker, queue)) continue;
        told_.erase(queue);
        return;
    }
    if (told_.insert(queue).second)
        progress.notice(fmt::format("Waiting for a worker with {} at {}. Start one with gavel worker.",
                                    join(protocol::languages_of(queue), " and "), server));
}

namespace {

using namespace std::chrono_literals;

/// Enough work in a message that the queue's own millisecond does not count.
constexpr Duration batch_time = 20ms;
constexpr std::size_t max_batch_jobs = 32;
/// A job that this many workers took without finishing it is taken to be what kills them.
constexpr std::int64_t max_deliveries = 3;
constexpr auto max_outage = 5min;
constexpr auto max_refusal = 30s;
/// Workers wait longer than this for an answer, so after a shorter pause none has given a job up.
constexpr auto longest_pause = protocol::request_timeout / 2;

}  // namespace

ClusterExecutor::ClusterExecutor(const ServerOptions& server, const Languages& languages, Cache& cache)
    : connection_(server),
      run_(random_name()),
      inbox_(connection_.subscribe(protocol::run_subject(run_, "*"))),
      files_(languages, cache) {}

std::string ClusterExecutor::isolation() const {
    const std::lock_guard lock(mutex_);
    return isolation_;
}

void ClusterExecutor::note_worker(const protocol::WorkerInfo& worker) {
    roster_.note(worker);
    capacity_ = jobs_per_slot * std::max<std::size_t>(roster_.slots(), 1);
}

void ClusterExecutor::run(const TaskSource& source, Scheduling scheduling, const Cancellation& cancellation,
                          Progress& progress) {
    const std::lock_guard lock(mutex_);
    cancellation.throw_if_requested();
    last_connected_ = Clock::now();
    last_listened_ = std::chrono::system_clock::now();
    try {
        fill(source, scheduling);
        while (!batches_.empty()) {
            recover_from_a_pause();
            check_server_and_workers(progress);
            const auto message = inbox_.next(50ms);
            if (message && std::chrono::system_clock::now() - last_listened_ <= longest_pause)
                answer(*message, progress);
            cancellation.throw_if_requested();
            fill(source, scheduling);
        }
    } catch (...) {
        batches_.clear();
        if (connection_.is_connected()) abandon();
        throw;
    }
}

/// Withdraws every job, and goes on under a new name, so that nothing about the old jobs can arrive.
void ClusterExecutor::abandon() {
    const std::string old = std::exchange(run_, random_name());
    inbox_ = connection_.subscribe(protocol::run_subject(run_, "*"));
    if (!connection_.is_connected()) return;
    connection_.publish(protocol::cancel_subject, old);
    connection_.purge_run(old);
    connection_.flush();
}

/// Workers gave jobs up while this process stood still, which must not count as the jobs' having killed them.
void ClusterExecutor::recover_from_a_pause() {
    const auto now = std::chrono::system_clock::now();
    if (now - std::exchange(last_listened_, now) <= longest_pause) return;
    abandon();
    last_connected_ = Clock::now();
    refused_since_.reset();
    next_roll_call_ = {};
    must_resend_ = true;
}

Duration ClusterExecutor::expected_time(const Job& job) const {
    const ProgramPtr program = protocol::timed_program_of(job);
    const auto known = program ? recent_times_.find(program->digest) : recent_times_.end();
    return known == recent_times_.end() ? batch_time : known->second;
}

void ClusterExecutor::fill(const TaskSource& source, Scheduling scheduling) {
    // Two batches for each slot: one that runs, and one that is ready.
    const std::size_t window = scheduling == Scheduling::exclusive ? 1 : 2 * std::max<std::size_t>(roster_.slots(), 2);
    Batch batch;
    Duration time{};
    std::size_t bytes = 0;
    const auto flush = [&] {
        if (!batch.tasks.empty()) send(std::exchange(batch, {}));
        time = {};
        bytes = 0;
    };
    while (batches_.size() < window) {
        std::optional<Task> task = source();
        if (!task) break;
        const std::string queue = protocol::queue_of(task->job);
        const Duration expected = expected_time(task->job);
        if (queue != batch.queue || time + expected > batch_time) flush();
        batch.queue = queue;
        time += expected;
        bytes += batch.encoded.emplace_back(files_.encode_job(task->job, batch.offer)).size();
        if (batch.encoded.back().size() > 4 * protocol::full_message_bytes)
            throw MachineError("a job has too many files or arguments for a cluster", "judge it on one machine");
        batch.tasks.push_back(std::move(task));
        if (scheduling == Scheduling::exclusive || time >= batch_time || batch.tasks.size() == max_batch_jobs ||
            bytes > protocol::full_message_bytes)
            flush();
    }
    flush();
}

void ClusterExecutor::send(Batch batch) {
    const std::string id = std::to_string(++batches_made_);
    enqueue(id, batches_[id] = std::move(batch));
}

void ClusterExecutor::enqueue(const std::string& id, Batch& batch) {
    batch.heard = Clock::now();
    if (must_resend_ || !connection_.is_connected()) {
        must_resend_ = true;
        return;
    }
    if (!queues_.contains(batch.queue) && connection_.create_queue(batch.queue)) {
        queues_.insert(batch.queue);
        // A roll call also makes the workers look for new queues.
        next_roll_call_ = {};
    }
    const std::string message = encode(BatchMessage{id, batch.encoded});
    must_resend_ = !queues_.contains(batch.queue);
    if (!must_resend_) connection_.enqueue(batch.queue, run_, message, protocol::run_subject(run_, "queued"));
}

void ClusterExecutor::check_server_and_workers(Progress& progress) {
    const auto now = Clock::now();
    if (now < next_roll_call_) return;
    const bool has_asked = std::exchange(next_roll_call_, now + 1s) != Clock::time_point{};
    connection_.require_open();
    if (!connection_.is_connected()) {
        if (now - last_connected_ > max_outage)
            throw MachineError("the NATS server at " + connection_.address() + " has been away for five minutes",
                               "start it, and run again");
        progress.detail("waiting for the server at " + connection_.address());
        return;
    }
    last_connected_ = now;
    connection_.publish(protocol::roll_call_subject, join({queues_.begin(), queues_.end()}, " "),
                        protocol::run_subject(run_, "hello"));
    // The server may have come back without its store, and it drops jobs that have waited very long.
    const std::uint64_t reconnections = connection_.reconnections();
    must_resend_ |= std::exchange(reconnections_, reconnections) != reconnections;
    for (const auto& [id, batch] : batches_) {
        must_resend_ |= now - batch.heard > protocol::job_lifetime * 9 / 10;
        if (has_asked && now - batch.heard > 900ms)
            roster_.tell_if_unserved(batch.queue, connection_.address(), progress);
    }
    if (!std::exchange(must_resend_, false)) return;
    queues_.clear();
    connection_.purge_run(run_);
    for (auto& [id, batch] : batches_) enqueue(id, batch);
    if (must_resend_) progress.detail("the server is not taking jobs; see its log");
}

void ClusterExecutor::answer(const Message& message, Progress& progress) {
    const std::string_view verb = message.subject().substr(message.subject().rfind('.') + 1);
    const auto request = [&] { return parse_json(message.data(), Location::labelled("a worker's message")); };
    const auto reply = [&](std::string_view text) { connection_.publish(message.reply_subject(), text); };
    if (verb == "queued" && contains(message.data(), R"("error")")) {
        must_resend_ = true;
        const std::string reason = request()["error"]["description"].text_or("");
        if (!refused_since_) {
            refused_since_ = Clock::now();
            progress.notice("The server refuses jobs: " + reason + ". Trying again.");
        }
        if (Clock::now() - *refused_since_ > max_refusal)
            throw MachineError(fmt::format("the NATS server at {} refuses jobs: {}", connection_.address(), reason),
                               "check its JetStream limits and its disk");
    }
    if (verb == "hello") note_worker(protocol::read_worker(request().at("worker")));
    if (verb == "fetch") reply(files_.fetch(message.data()));
    if (verb == "store") reply(files_.store(message.data()));
    if (verb == "start") reply(on_start(request()));
    if (verb == "result") {
        refused_since_.reset();
        reply("+");
        on_result(decode<ResultMessage>(message.data()));
    }
}

std::string ClusterExecutor::on_start(const Value& request) {
    note_worker(protocol::read_worker(request.at("worker")));
    const auto found = batches_.find(request.at("batch").text());
    if (found == batches_.end()) return "drop";
    const std::int64_t deliveries = request.at("deliveries").integer();
    found->second.heard = Clock::now();
    if (deliveries == 1 || (found->second.tasks.size() == 1 && deliveries <= max_deliveries)) return "go";

    Batch batch = std::move(batches_.extract(found).mapped());
    if (batch.tasks.size() == 1) {
        batch.tasks.front()->done(
            {.judge_error =
                 fmt::format("{} workers took this job, and each stopped before it was done", max_deliveries)});
        return "drop";
    }
    // One job of a lost batch may be to blame, so each now travels alone.
    for (std::size_t i = 0; i < batch.tasks.size(); ++i)
        if (batch.tasks[i]) send({batch.queue, {std::move(batch.tasks[i])}, {batch.encoded[i]}, batch.offer});
    return "drop";
}

void ClusterExecutor::on_result(const ResultMessage& result) {
    const protocol::WorkerInfo worker = protocol::read_worker(parse_json(result.worker, {}));
    note_worker(worker);
    const auto found = batches_.find(result.batch);
    if (found == batches_.end()) return;
    if (isolation_ != "landlock") isolation_ = worker.isolation;
    auto& tasks = found->second.tasks;
    std::size_t position = result.first;
    for (const std::string& encoded : result.outcomes) {
        const std::optional<Task> task = std::exchange(tasks.at(position++), std::nullopt);
        if (!task) continue;
        Outcome outcome = files_.decode_result(encoded);
        outcome.worker = worker.name;
        if (const ProgramPtr program = protocol::timed_program_of(task->job)) {
            const Duration took = std::max<Duration>(outcome.run.wall, 200us);
            Duration& recent = recent_times_.try_emplace(program->digest, took).first->second;
            recent = std::max(took, (3 * recent + took) / 4);
        }
        task->done(std::move(outcome));
    }
    if (std::ranges::none_of(tasks, [](const auto& task) { return task.has_value(); })) batches_.erase(found);
}

}  // namespace gavel

#include "cluster/worker.hpp"

#include <algorithm>
#include <thread>

#include "cluster/codec.hpp"

namespace gavel {
namespace {

using namespace std::chrono_literals;

/// After this many deliveries with no client to be found, its run counts as abandoned.
constexpr std::uint64_t max_orphan_deliveries = 6;
constexpr std::size_t remembered_cancellations = 100;

std::string encode_result(const Outcome& outcome, const ClientLink& link) {
    try {
        return link.send_files_of(outcome);
    } catch (const Error& error) {
        return link.send_files_of({.judge_error = one_line(error.faults().front())});
    }
}

}  // namespace

Worker::Worker(const ServerOptions& server, protocol::WorkerInfo info, Executor& executor, Cache& cache)
    : connection_(server),
      info_(std::move(info)),
      introduction_(to_json(protocol::worker_value(info_))),
      executor_(executor),
      files_(cache),
      slots_(info_.slots) {}

std::size_t Worker::batches_in_hand() const {
    return waiting_.size() + std::ranges::count_if(slots_, [](const Slot& slot) { return slot.message.has_value(); });
}

void Worker::serve(const Cancellation& drain, const Cancellation& stop) {
    const Subscription calls = connection_.subscribe("gavel.*");
    std::vector<std::jthread> threads;
    for (Slot& slot : slots_) threads.emplace_back([&] { work(slot); });
    Strings queues;
    Clock::time_point next_look, next_keep_alive;
    std::exception_ptr failure;
    for (bool finished = false; !finished;) {
        try {
            connection_.require_open();
        } catch (const Error&) {
            failure = std::current_exception();
        }
        if (stop.requested() || failure) cancel(std::nullopt);
        if (Clock::now() >= next_keep_alive) {
            next_keep_alive = Clock::now() + protocol::keep_alive_interval;
            keep_batches_alive();
        }
        if (Clock::now() >= next_look && connection_.is_connected() && !closing_) {
            next_look = Clock::now() + 5s;
            for (const std::string& name : connection_.queue_names()) {
                auto queue = contains(queues, name) || !protocol::can_serve(info_, name) ? std::nullopt
                                                                                         : connection_.open_queue(name);
                if (!queue) continue;
                queues.push_back(name);
                threads.emplace_back([this, subscription = std::move(*queue)] { pull(subscription); });
            }
        }
        if (const auto call = calls.next(100ms); call && call->subject() == protocol::cancel_subject) {
            cancel(std::string(call->data()));
        } else if (call && !closing_) {
            connection_.publish(call->reply_subject(),
                                to_json(Value::map({{"worker", protocol::worker_value(info_)}})));
            for (const std::string& name : split_words(call->data()))
                if (!contains(queues, name) && protocol::can_serve(info_, name)) next_look = {};
        }
        const std::lock_guard lock(mutex_);
        if (breakdown_) failure = breakdown_;
        closing_ |= drain.requested() || stop.requested() || failure;
        finished = closing_ && batches_in_hand() == 0;
        if (closing_) changed_.notify_all();
    }
    threads.clear();
    connection_.flush();
    if (failure) std::rethrow_exception(failure);
}

void Worker::keep_batches_alive() {
    const std::lock_guard lock(mutex_);
    for (const Slot& slot : slots_)
        if (slot.message) slot.message->keep_alive();
    for (const Message& message : waiting_) message.keep_alive();
}

void Worker::cancel(const std::optional<std::string>& run) {
    const std::lock_guard lock(mutex_);
    for (Slot& slot : slots_)
        if (slot.message && (!run || slot.run == *run)) slot.cancellation.request();
    if (run) cancelled_runs_.push_back(*run);
    if (cancelled_runs_.size() > remembered_cancellations) cancelled_runs_.pop_front();
}

/// Asks for a batch only while a slot is free, so that a busy worker holds back none that an idle one could take.
void Worker::pull(const Subscription& queue) {
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [&] { return closing_ || batches_in_hand() < slots_.size(); });
        if (closing_) return;
        lock.unlock();
        std::optional<Message> message = queue.next(1s);
        lock.lock();
        if (message && closing_) return message->give_back({});
        if (message) waiting_.push_back(std::move(*message));
        changed_.notify_all();
    }
}

void Worker::work(Slot& slot) {
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
        if (waiting_.empty()) return;
        const Message message = slot.message.emplace(std::move(waiting_.front()));
        waiting_.pop_front();
        slot.run = message.subject().substr(message.subject().rfind('.') + 1);
        slot.cancellation.reset();
        const bool is_wanted = std::ranges::count(cancelled_runs_, slot.run) == 0;
        const bool is_broken = breakdown_ != nullptr;
        lock.unlock();
        try {
            if (is_broken) throw Cancelled();
            if (is_wanted) run_batch(message, slot);
            message.acknowledge();
        } catch (const Cancelled&) {
            message.give_back({});
        } catch (...) {
            // Its client is away, or this machine is in trouble, or the message is not gavel's.
            message.deliveries() < max_orphan_deliveries ? message.give_back(protocol::redelivery_time)
                                                         : message.acknowledge();
        }
        lock.lock();
        slot.message.reset();
        changed_.notify_all();
    }
}

void Worker::break_down(const std::string& reason) {
    const std::lock_guard lock(mutex_);
    breakdown_ = std::make_exception_ptr(MachineError(
        "this worker cannot go on, and has handed its jobs back: " + reason, "put that right, and start it again"));
    closing_ = true;
    throw Cancelled();
}

Outcome Worker::run_job(std::string_view encoded, const ClientLink& link, const Cancellation& cancellation) {
    Progress silent;
    try {
        Outcome outcome = executor_.run_one(link.receive_job(encoded), Scheduling::parallel, cancellation, silent);
        if (!outcome.judge_error || outcome.machine_is_unfit) return outcome;
        // The files that were fetched earlier may have been deleted with the cache.
        files_.programs.forget_all();
        files_.entries.forget_all();
        return executor_.run_one(link.receive_job(encoded), Scheduling::parallel, cancellation, silent);
    } catch (const SystemError& error) {
        // Fetching a job touches no file but the cache's. It may just have been deleted.
        if (error.code() == ENOENT) throw Cancelled();
        return {.judge_error = one_line(error.faults().front()), .machine_is_unfit = true};
    } catch (const Error& error) {
        return {.judge_error = one_line(error.faults().front())};
    }
}

void Worker::run_batch(const Message& message, Slot& slot) {
    const auto [batch, jobs] = decode<BatchMessage>(message.data());
    const ClientLink link(connection_, slot.run, files_, slot.cancellation);
    const Value start =
        Value::map({{"worker", protocol::worker_value(info_)}, {"batch", batch}, {"deliveries", message.deliveries()}});
    if (link.ask("start", to_json(start), 1) != "go") return;
    ResultMessage result{introduction_, batch};
    std::size_t bytes = 0;
    for (const std::string& job : jobs) {
        slot.cancellation.throw_if_requested();
        const Outcome outcome = run_job(job, link, slot.cancellation);
        if (outcome.machine_is_unfit) break_down(*outcome.judge_error);
        result.outcomes.push_back(encode_result(outcome, link));
        bytes += result.outcomes.back().size();
        ++jobs_done_;
        if (bytes < protocol::full_message_bytes && &job != &jobs.back()) continue;
        link.ask("result", encode(result));
        result.first += result.outcomes.size();
        result.outcomes.clear();
        bytes = 0;
    }
}

}  // namespace gavel

#include "exec/interaction.hpp"

#include "check/protocol.hpp"
#include "exec/pipe_relay.hpp"
#include "exec/solution_run.hpp"

namespace gavel {
namespace {

/// After a solution fails, the interactor has this long to reject what it has read, before it sees the end of its
/// input. So "wrong query, then a crash at the reply" is WA however the two processes are scheduled.
constexpr std::chrono::milliseconds grace(250);
/// A side that is ending closes its output a moment before its end is known. One that is still there after this long
/// has closed it on purpose.
constexpr std::chrono::milliseconds closing_delay(50);
constexpr int look_interval_ms = 10;
constexpr std::chrono::milliseconds longest_gap(500);

bool has_stayed_closed(const PipeRelay& relay, std::optional<Clock::time_point>& closed_at, Clock::time_point now) {
    if (!closed_at && relay.is_closed_by_writer()) closed_at = now;
    return closed_at && now - *closed_at > closing_delay;
}

class Conversation {
public:
    Conversation(const Job& job, const std::vector<NamedBlob>& feedback, Duration extra_wall, Workbench& workbench)
        : job_(job),
          cancellation_(workbench.cancellation()),
          cache_(workbench.cache()),
          solution_(prepare_program(job, workbench)),
          interactor_(prepare_referee(*job.interactor, job, feedback, workbench)),
          queries_(job.record_dialogue ? &result_.dialogue : nullptr, "> "),
          replies_(job.record_dialogue ? &result_.dialogue : nullptr, "< ") {
        solution_.request.limits.wall += extra_wall;
        interactor_.request.limits.wall += solution_.request.limits.wall;
    }

    Interaction run(Outcome& outcome) {
        interactor_.request.descriptors = {queries_.reader_fd(), replies_.writer_fd()};
        solution_.request.descriptors = {replies_.reader_fd(), queries_.writer_fd()};
        interactor_.sandbox.start(interactor_.request);
        solution_.sandbox.start(solution_.request);
        queries_.let_go_of_writer_fd();
        replies_.let_go_of_writer_fd();
        while (!solution_ended_ || !interactor_ended_) wait(outcome);
        outcome.run.was_paused |= was_paused_;
        // It had closed its output, but was still running when the interactor rejected it.
        outcome.interactor_first |= outcome.run.stopped_for == StopReason::cancelled;
        for (PipeRelay* relay : {&queries_, &replies_}) flush(*relay);
        result_.output = interactor_.sandbox.open_file(referee_files::output);
        if (!result_.output) result_.output = make_memory_file();
        return std::move(result_);
    }

    Duration interactor_cpu() const { return interactor_cpu_; }

private:
    void wait(Outcome& outcome) {
        pollfd events[] = {queries_.event(),
                           replies_.event(),
                           {interactor_ended_ ? -1 : interactor_.sandbox.finished_fd(), POLLIN, 0},
                           {solution_ended_ ? -1 : solution_.sandbox.finished_fd(), POLLIN, 0},
                           {cancellation_.fd(), POLLIN, 0}};
        // Taken before the poll, so that an end which it shows is always seen ahead of the closing.
        const auto now = Clock::now();
        was_paused_ |= now - std::exchange(last_look_, now) > longest_gap;
        ::poll(events, std::size(events), look_interval_ms);
        cancellation_.throw_if_requested();
        if (events[0].revents) queries_.pump();
        if (events[1].revents) replies_.pump();
        if (events[2].revents) on_interactor_end(outcome);
        if (events[3].revents) on_solution_end(outcome);
        if (grace_ends_ && Clock::now() > *grace_ends_) end_queries();
        // A program that reopens its output closes the descriptor that it was given, and writes on.
        if (!solution_ended_ && !job_.program->reopens_output && has_stayed_closed(queries_, queries_closed_at_, now))
            end_queries();
        if (!interactor_ended_ && !job_.interactor->program->reopens_output &&
            has_stayed_closed(replies_, replies_closed_at_, now))
            replies_.end_writing();
    }

    void on_interactor_end(Outcome& outcome) {
        const RunResult end = interactor_.sandbox.finish();
        interactor_ended_ = true;
        interactor_cpu_ = end.facts.cpu;
        result_.ruling = read_ruling(*job_.interactor, job_, interactor_, end, "interactor", cache_);
        outcome.interactor_first = !queries_ended_;
        queries_.end_reading();
        if (result_.ruling.result.decision == CheckResult::Decision::accepted)
            replies_.end_writing();
        else if (!solution_ended_)
            solution_.sandbox.stop();
    }

    void on_solution_end(Outcome& outcome) {
        const RunResult end = solution_.sandbox.finish();
        solution_ended_ = true;
        record_end(job_, solution_, end, outcome);
        replies_.end_reading();
        if (end.facts.succeeded() || end.facts.stopped_for != StopReason::none)
            end_queries();
        else
            grace_ends_ = Clock::now() + grace;
    }

    void end_queries() {
        queries_.end_writing();
        queries_ended_ = true;
        grace_ends_.reset();
    }

    static void flush(PipeRelay& relay) {
        relay.end_writing();
        for (pollfd event = relay.event(); ::poll(&event, 1, 0) > 0; event = relay.event()) relay.pump();
    }

    const Job& job_;
    const Cancellation& cancellation_;
    Cache& cache_;
    Launch solution_;
    Launch interactor_;
    Interaction result_;
    PipeRelay queries_;
    PipeRelay replies_;
    bool solution_ended_ = false;
    bool interactor_ended_ = false;
    bool queries_ended_ = false;
    std::optional<Clock::time_point> grace_ends_;
    std::optional<Clock::time_point> queries_closed_at_;
    std::optional<Clock::time_point> replies_closed_at_;
    Clock::time_point last_look_ = Clock::now();
    bool was_paused_ = false;
    Duration interactor_cpu_{};
};

}  // namespace

Interaction run_interaction(const Job& job, const std::vector<NamedBlob>& feedback, Workbench& workbench,
                            Outcome& outcome) {
    Conversation first(job, feedback, {}, workbench);
    Interaction interaction = first.run(outcome);
    if (outcome.run.stopped_for != StopReason::wall || first.interactor_cpu() < job.limits.wall_time() / 4)
        return interaction;
    // Time spent waiting for a busy interactor is not the solution's.
    Conversation second(job, feedback, std::min<Duration>(4 * job.limits.wall_time(), job.interactor->limits.time),
                        workbench);
    interaction = second.run(outcome);
    if (outcome.run.stopped_for == StopReason::wall && second.interactor_cpu() > outcome.run.wall / 2)
        throw Error("the interactor was still computing after " + format_duration(outcome.run.wall), "make it faster");

    return interaction;
}

}  // namespace gavel

#include "exec/interaction.hpp"

#include "check/protocol.hpp"
#include "exec/lane.hpp"
#include "exec/solution_run.hpp"

namespace gavel {
namespace {

/// After a solution fails, the interactor has this long to reject what it has read, before it sees the end of its
/// input. So "wrong query, then a crash at the reply" is WA however the two processes are scheduled.
constexpr std::chrono::milliseconds grace(250);

class Conversation {
public:
    Conversation(const Job& job, const std::vector<NamedBlob>& feedback, Duration extra_wall, Workbench& workbench)
        : job_(job),
          cancellation_(workbench.cancellation()),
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
        while (!solution_ended_ || !interactor_ended_) wait(outcome);
        for (Lane* lane : {&queries_, &replies_}) flush(*lane);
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
        ::poll(events, std::size(events), grace_ends_ ? 10 : -1);
        cancellation_.throw_if_requested();
        if (events[0].revents) queries_.pump();
        if (events[1].revents) replies_.pump();
        if (events[2].revents) on_interactor_end(outcome);
        if (events[3].revents) on_solution_end(outcome);
        if (grace_ends_ && Clock::now() > *grace_ends_) end_queries();
    }

    void on_interactor_end(Outcome& outcome) {
        const RunResult end = interactor_.sandbox.finish();
        interactor_ended_ = true;
        interactor_cpu_ = end.facts.cpu;
        result_.ruling = read_ruling(*job_.interactor, job_, interactor_, end, "interactor");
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

    static void flush(Lane& lane) {
        lane.end_writing();
        for (pollfd event = lane.event(); ::poll(&event, 1, 0) > 0; event = lane.event()) lane.pump();
    }

    const Job& job_;
    const Cancellation& cancellation_;
    Launch solution_;
    Launch interactor_;
    Interaction result_;
    Lane queries_;
    Lane replies_;
    bool solution_ended_ = false;
    bool interactor_ended_ = false;
    bool queries_ended_ = false;
    std::optional<Clock::time_point> grace_ends_;
    Duration interactor_cpu_{};
};

}  // namespace

Interaction run_interaction(const Job& job, const std::vector<NamedBlob>& feedback, Workbench& workbench,
                            Outcome& outcome) {
    Conversation first(job, feedback, {}, workbench);
    Interaction interaction = first.run(outcome);
    if (outcome.run.wall <= job.limits.wall_time() || first.interactor_cpu() < job.limits.wall_time() / 4)
        return interaction;
    // Time spent waiting for a busy interactor is not the solution's.
    Conversation second(job, feedback, std::min<Duration>(4 * job.limits.wall_time(), tool_limits.time), workbench);
    interaction = second.run(outcome);
    if (outcome.run.stopped_for == StopReason::wall && second.interactor_cpu() > outcome.run.wall / 2)
        throw Error("the interactor was still computing after " + format_duration(outcome.run.wall), "make it faster");
    if (outcome.run.stopped_for != StopReason::wall)
        outcome.run.wall = std::min(outcome.run.wall, job.limits.wall_time());
    return interaction;
}

}  // namespace gavel

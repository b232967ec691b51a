#include "exec/interaction.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <sys/ioctl.h>
#include "check/protocol.hpp"
#include "exec/program_run.hpp"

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

/// A solution and its interactor, joined by a pipe each way. It decides when each sees the end of its input.
class Interaction {
public:
    /// With `flushes_replies`, the interactor writes to a terminal, and so most likely flushes each line.
    Interaction(const TestJob& job, const Feedback& feedback, Duration extra_wall, SandboxPool& sandboxes,
                bool flushes_replies = false)
        : job_(job),
          sandboxes_(sandboxes),
          solution_(prepare_solution(job, sandboxes)),
          interactor_(prepare_referee(*job.interactor, job.data, feedback, sandboxes)),
          queries_(job.keep == TestJob::Keep::dialogue ? &result_.dialogue : nullptr, "> "),
          replies_(job.keep == TestJob::Keep::dialogue || flushes_replies ? &result_.dialogue : nullptr, "< ",
                   flushes_replies ? make_terminal() : make_pipe()) {
        solution_.request.limits.wall += extra_wall;
        interactor_.request.limits.wall += solution_.request.limits.wall;
    }

    Pass run(Outcome& outcome) {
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
        // An interactor need not cope with a dialogue that the solution's own failure cut short.
        CheckResult& decision = result_.ruling->result;
        const bool was_cut_short = !outcome.interactor_first && !outcome.run.succeeded() && !interactor_was_stopped_;
        if (was_cut_short && decision.decision == CheckResult::Decision::failed)
            decision.decision = CheckResult::Decision::wrong;
        result_.output = interactor_.sandbox.open_file(referee_files::output);
        if (!result_.output) result_.output = make_memory_file();
        return std::move(result_);
    }

    Duration interactor_cpu() const { return interactor_cpu_; }
    /// Whether the interactor wrote more once the solution had ended, as it would if it had held a reply back.
    bool has_late_replies() const { return replies_.bytes_undelivered() > unread_replies_; }

private:
    void wait(Outcome& outcome) {
        pollfd events[] = {queries_.event(),
                           replies_.event(),
                           {interactor_ended_ ? -1 : interactor_.sandbox.finished_fd(), POLLIN, 0},
                           {solution_ended_ ? -1 : solution_.sandbox.finished_fd(), POLLIN, 0},
                           {solution_.sandbox.cancellation().fd(), POLLIN, 0}};
        // Taken before the poll, so that an end which it shows is always seen ahead of the closing.
        const auto now = Clock::now();
        was_paused_ |= now - std::exchange(last_look_, now) > longest_gap;
        ::poll(events, std::size(events), look_interval_ms);
        solution_.sandbox.cancellation().throw_if_requested();
        if (events[0].revents) queries_.pump();
        if (events[1].revents) replies_.pump();
        if (events[2].revents) on_interactor_end(outcome);
        if (events[3].revents) on_solution_end(outcome);
        if (grace_ends_ && Clock::now() > *grace_ends_) end_queries();
        // A program that reopens its output closes the descriptor that it was given, and writes on.
        if (!solution_ended_ && !job_.run.program->reopens_output &&
            has_stayed_closed(queries_, queries_closed_at_, now))
            end_queries();
        if (!interactor_ended_ && !job_.interactor->program->reopens_output &&
            has_stayed_closed(replies_, replies_closed_at_, now))
            replies_.end_writing();
    }

    void on_interactor_end(Outcome& outcome) {
        const RunResult end = interactor_.sandbox.finish();
        interactor_ended_ = true;
        interactor_cpu_ = end.facts.cpu;
        interactor_was_stopped_ = end.facts.stopped_for != StopReason::none;
        result_.ruling = {read_decision(*job_.interactor, interactor_, end, "interactor"),
                          read_feedback(job_, interactor_, sandboxes_)};
        outcome.interactor_first = !queries_ended_;
        queries_.end_reading();
        if (result_.ruling->result.decision == CheckResult::Decision::accepted)
            replies_.end_writing();
        else if (!solution_ended_)
            solution_.sandbox.stop();
    }

    void on_solution_end(Outcome& outcome) {
        const RunResult end = solution_.sandbox.finish();
        solution_ended_ = true;
        record_end(job_, solution_, end, outcome);
        unread_replies_ = replies_.bytes_undelivered();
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

    const TestJob& job_;
    SandboxPool& sandboxes_;
    Launch solution_;
    Launch interactor_;
    Pass result_;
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
    bool interactor_was_stopped_ = false;
    std::size_t unread_replies_ = 0;
};

/// Throws if the two sides waited for each other only because the interactor did not flush.
void require_flushed_replies(const TestJob& job, const Feedback& feedback, SandboxPool& sandboxes) {
    Outcome flushed;
    Interaction(job, feedback, {}, sandboxes, true).run(flushed);
    if (flushed.run.stopped_for != StopReason::wall)
        throw ProblemError("the interactor does not flush its output, so the solution waits for a reply",
                           "flush after each line");
}

}  // namespace

Pass run_interaction(const TestJob& job, const Feedback& feedback, SandboxPool& sandboxes, Outcome& outcome) {
    const Duration wall_time = job.run.limits.wall_time();
    Interaction first(job, feedback, {}, sandboxes);
    Pass interaction = first.run(outcome);
    if (outcome.run.stopped_for != StopReason::wall) return interaction;
    if (first.interactor_cpu() < wall_time / 4) {
        const bool was_idle = outcome.run.cpu < job.run.limits.time / 4 && !outcome.run.was_paused;
        if (was_idle && first.has_late_replies()) require_flushed_replies(job, feedback, sandboxes);
        return interaction;
    }
    // Time spent waiting for a busy interactor is not the solution's.
    Interaction second(job, feedback, std::min(4 * wall_time, job.interactor->limits.time), sandboxes);
    interaction = second.run(outcome);
    if (outcome.run.stopped_for == StopReason::wall && second.interactor_cpu() > outcome.run.wall / 2)
        throw ProblemError("the interactor was still computing after " + format_duration(outcome.run.wall),
                           "make it faster");

    return interaction;
}

namespace {

constexpr int pipe_bytes = 1 << 20;
constexpr std::size_t transcript_bytes = 4000;

}  // namespace

PipeRelay::PipeRelay(std::string* transcript, std::string prefix, Pipe ends)
    : transcript_(transcript), prefix_(std::move(prefix)), from_writer_(std::move(ends)) {
    writers_end_ = Fd(::open(descriptor_path(from_writer_.write_end.get()).c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
    if (!writers_end_ || ::flock(writers_end_.get(), LOCK_EX) != 0) throw_system_error("make a pipe");
    ::fcntl(writer_fd(), F_SETPIPE_SZ, pipe_bytes);
    if (!transcript_) return;
    to_reader_ = make_pipe();
    ::fcntl(to_reader_.write_end.get(), F_SETFL, O_NONBLOCK);
}

bool PipeRelay::is_closed_by_writer() const {
    return !from_writer_.write_end || ::flock(from_writer_.write_end.get(), LOCK_EX | LOCK_NB) == 0;
}

std::size_t PipeRelay::bytes_undelivered() const {
    int unread = 0;
    ::ioctl(from_writer_.read_end.get(), FIONREAD, &unread);
    return discarded_ + unread;
}

pollfd PipeRelay::event() const {
    if (!pending_.empty() && !discarding_) return {to_reader_.write_end.get(), POLLOUT, 0};
    return {(transcript_ || discarding_) && !drained_ ? from_writer_.read_end.get() : -1, POLLIN, 0};
}

void PipeRelay::pump() {
    if (discarding_ || pending_.empty()) {
        char buffer[1 << 16];
        const ssize_t count = ::read(from_writer_.read_end.get(), buffer, sizeof buffer);
        // A terminal tells of its end with an error.
        drained_ = count == 0 || (count < 0 && errno == EIO);
        if (discarding_ && count > 0) discarded_ += count;
        pending_.assign(buffer, count > 0 && transcript_ ? count : 0);
        record(pending_);
    }
    if (!pending_.empty() && !discarding_)
        pending_.erase(0, std::max<ssize_t>(::write(to_reader_.write_end.get(), pending_.data(), pending_.size()), 0));
    if (drained_) to_reader_.write_end.close();
}

void PipeRelay::record(std::string_view bytes) {
    if (bytes.empty()) return;
    std::string& text = *transcript_;
    const bool own_line_is_open = text.compare(text.rfind('\n') + 1, prefix_.size(), prefix_) == 0;
    if (!text.empty() && text.back() != '\n' && !own_line_is_open) text += '\n';
    for (const char byte : bytes) {
        if (text.empty() || text.back() == '\n') text += prefix_;
        text += byte;
    }
    if (text.size() <= transcript_bytes) return;
    const std::size_t line_end = text.find('\n', text.size() - transcript_bytes);
    const bool one_long_line = line_end >= text.size() - 1;
    text =
        "…\n" + (one_long_line ? prefix_ + text.substr(text.size() - transcript_bytes / 2) : text.substr(line_end + 1));
}

}  // namespace gavel

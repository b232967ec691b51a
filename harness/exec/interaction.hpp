#pragma once

#include <poll.h>

#include "exec/referee.hpp"

namespace gavel {

/// What one run of a solution, and of its referees, left.
struct Pass {
    /// Absent if there was nothing to check.
    std::optional<Ruling> ruling;
    /// For an interaction, what the interactor wrote for the checker.
    Fd output;
    std::string dialogue{};
};

/// Runs the job's solution against its interactor. Puts how the solution ended, and who decided first, in the outcome.
Pass run_interaction(const TestJob& job, const Feedback& feedback, SandboxPool& sandboxes, Outcome& outcome);

/// One direction of an interaction. The judge holds both ends of the pipe, so the reader sees the end of its input only
/// when the judge says so, and the writer never gets SIGPIPE.
class PipeRelay {
public:
    /// With a transcript, the bytes pass through the judge, which records each line there after `prefix`.
    /// Only then may `ends` be a terminal's.
    PipeRelay(std::string* transcript, std::string prefix, Pipe ends = make_pipe());

    int writer_fd() const { return writers_end_.get(); }
    /// Call it once the writer has been started.
    void let_go_of_writer_fd() { writers_end_.close(); }
    /// Whether the writer has closed its output, or ended.
    bool is_closed_by_writer() const;
    int reader_fd() const { return (transcript_ ? to_reader_ : from_writer_).read_end.get(); }

    /// The reader gets the end of its input, after what has been written.
    void end_writing() { from_writer_.write_end.close(); }
    /// Whatever is written from now on is thrown away, so that the writer cannot block.
    void end_reading() { discarding_ = true; }

    /// What to wait for before `pump`. Its descriptor is -1 if there is nothing to do.
    pollfd event() const;
    void pump();
    /// How much has been written and is still unread, or has been thrown away.
    std::size_t bytes_undelivered() const;

private:
    void record(std::string_view bytes);

    std::string* transcript_;
    std::string prefix_;
    Pipe from_writer_;
    /// The same pipe, opened again and locked. The lock goes with the writer's last descriptor.
    Fd writers_end_;
    Pipe to_reader_;
    std::string pending_;
    bool discarding_ = false;
    bool drained_ = false;
    std::size_t discarded_ = 0;
};

}  // namespace gavel

#include "exec/attached_run.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "exec/program_run.hpp"

namespace gavel {
namespace {

constexpr std::size_t kept_error_bytes = 24 << 10;
constexpr std::size_t most_typed_bytes = gib;

/// Empty at the end of a stream, which for a terminal is an error.
std::string read_some(int fd) {
    std::string bytes(1 << 16, '\0');
    bytes.resize(std::max<ssize_t>(::read(fd, bytes.data(), bytes.size()), 0));
    return bytes;
}

/// Passes a solution's three streams on while it runs.
class AttachedRun {
public:
    AttachedRun(const AttachedJob& job, SandboxPool& sandboxes)
        : job_(job),
          launch_(prepare_solution(job.test, sandboxes)),
          is_typing_(job.typed_input >= 0),
          output_(is_typing_ && ::isatty(job.output) && !job.test.run.program->reopens_output ? make_terminal()
                                                                                              : make_pipe()) {}

    void run(Outcome& outcome) {
        start();
        while (wait()) continue;
        RunResult result = launch_.sandbox.finish();
        if (stopped_for_ != StopReason::none) result.facts.stopped_for = stopped_for_;
        output_.write_end.close();
        errors_.write_end.close();
        // Without isolation, a child of the solution may still hold a stream open.
        for (const Fd* end : {&output_.read_end, &errors_.read_end}) ::fcntl(end->get(), F_SETFL, O_NONBLOCK);
        while (pass_output()) continue;
        while (pass_errors()) continue;
        pass_output_file();
        result.errors = last_errors_;
        record_end(job_.test, launch_, result, outcome);
        outcome.output_too_long = printed_ > launch_.request.limits.output_bytes;
        outcome.output = Blob::from_bytes(std::move(typed_));
    }

private:
    void start() {
        const TestJob& test = job_.test;
        TextSource text(test.data.input, is_typing_ ? LineEnds::raw : test.data.line_ends);
        if (!test.input_file.empty()) launch_.sandbox.put_file(test.input_file, text);
        if (is_typing_) {
            typed_ = read_all(text);
            input_ = make_pipe();
            ::fcntl(input_.write_end.get(), F_SETFL, O_NONBLOCK);
        } else {
            input_.read_end = sealed_memory_file(text);
        }
        RunRequest request = launch_.request;
        request.limits.wall = std::chrono::hours(24 * 365);
        request.descriptors = {input_.read_end.get(), output_.write_end.get(), errors_.write_end.get()};
        request.has_errors_descriptor = true;
        launch_.sandbox.start(request);
    }

    /// False once the solution has ended.
    bool wait() {
        constexpr int look_interval_ms = 20;
        const bool has_input = fed_ < typed_.size();
        if (!is_typing_ && !has_input) input_.write_end.close();
        pollfd events[] = {{is_typing_ && !has_input ? job_.typed_input : -1, POLLIN, 0},
                           {has_input ? input_.write_end.get() : -1, POLLOUT, 0},
                           {output_.read_end.get(), POLLIN, 0},
                           {errors_.read_end.get(), POLLIN, 0},
                           {launch_.sandbox.finished_fd(), POLLIN, 0},
                           {launch_.sandbox.cancellation().fd(), POLLIN, 0}};
        const auto before = Clock::now();
        ::poll(events, std::size(events), look_interval_ms);
        launch_.sandbox.cancellation().throw_if_requested();
        // Waiting for a person to type, for a pager to read or for a suspended job to go on is not the solution's time.
        if (!is_typing_ || has_input)
            waited_ +=
                std::min<Clock::duration>(Clock::now() - before, 2 * std::chrono::milliseconds(look_interval_ms));
        if (events[0].revents) take_typed_input();
        if (events[1].revents)
            fed_ += std::max<ssize_t>(::write(input_.write_end.get(), typed_.data() + fed_, typed_.size() - fed_), 0);
        if (events[2].revents) pass_output();
        if (events[3].revents) pass_errors();
        if (waited_ > launch_.request.limits.wall) stop(StopReason::wall);
        if (printed_ > launch_.request.limits.output_bytes) stop(StopReason::output);
        return !events[4].revents;
    }

    void stop(StopReason reason) {
        if (stopped_for_ != StopReason::none) return;
        stopped_for_ = reason;
        launch_.sandbox.stop();
    }

    void take_typed_input() {
        const std::string bytes = read_some(job_.typed_input);
        if (typed_.size() > most_typed_bytes)
            throw RequestError("the input is larger than the limit of 1 GiB", "give it with --input");
        typed_ += bytes;
        is_typing_ = !bytes.empty();
    }

    /// A reader that has gone, as `head` does, stops nothing.
    static void pass_on(int fd, std::string_view bytes) {
        try {
            write_all(fd, bytes);
        } catch (const SystemError& error) {
            if (error.code() != EPIPE) throw;
        }
    }

    bool pass_output() {
        const std::string bytes = read_some(output_.read_end.get());
        if (printed_ <= launch_.request.limits.output_bytes) pass_on(job_.output, bytes);
        printed_ += bytes.size();
        return !bytes.empty();
    }

    bool pass_errors() {
        const std::string bytes = read_some(errors_.read_end.get());
        pass_on(job_.errors, bytes);
        last_errors_ += bytes;
        last_errors_.erase(0, last_errors_.size() - std::min(last_errors_.size(), kept_error_bytes));
        return !bytes.empty();
    }

    void pass_output_file() {
        const Fd file = job_.test.output_file.empty() ? Fd() : launch_.sandbox.open_file(job_.test.output_file);
        if (!file) return;
        printed_ += size_of(file.get());
        pass_on(job_.output, read_all(file, launch_.request.limits.output_bytes));
    }

    const AttachedJob& job_;
    Launch launch_;
    bool is_typing_;
    Pipe input_;
    Pipe output_;
    Pipe errors_ = make_pipe();
    std::string typed_;
    std::size_t fed_ = 0;
    std::uint64_t printed_ = 0;
    std::string last_errors_;
    Clock::duration waited_{};
    StopReason stopped_for_ = StopReason::none;
};

}  // namespace

void run_attached(const AttachedJob& job, SandboxPool& sandboxes, Outcome& outcome) {
    AttachedRun(job, sandboxes).run(outcome);
}

}  // namespace gavel

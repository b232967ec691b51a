#include "exec/sandbox_pool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <span>

namespace gavel {
namespace {

constexpr std::size_t most_counters = 1 << 14;

class ProcessRunner final : public Runner {
    FinishedRun run(const Launch& launch, Reader& input) override {
        const Fd input_file = sealed_memory_file(input);
        Fd output = make_memory_file();
        RunRequest request = launch.request;
        request.descriptors = {input_file.get(), output.get()};
        return {launch.sandbox.run(request), std::move(output)};
    }
};

/// A run shares the file's flags, and must leave none to the next.
void rewind_file(const Fd& file, bool empty) {
    if ((empty && (::fcntl(file.get(), F_SETFL, 0) != 0 || ::ftruncate(file.get(), 0) != 0)) ||
        ::lseek(file.get(), 0, SEEK_SET) != 0)
        throw_system_error("reuse a file in memory");
}

/// Talks to a program that stays alive in its sandbox and forks for each run; see toolchain/fork_servers/.
///
/// A request is the CPU limit in microseconds, whether the run may start processes, then the arguments, each ended by a
/// NUL. One that starts a process without leave fails, so that a fresh run decides. A reply is the wait status,
/// the CPU microseconds and the peak KiB, then the counters of a traced program. Every number has 64 bits. The standard
/// streams are files that last.
class ForkServerRunner final : public Runner {
    FinishedRun run(const Launch& launch, Reader& input) override {
        if (launch.request.limits != limits_) stop(launch.sandbox);
        if (!channel_) start(launch);
        rewind_file(input_, true);
        copy_all(input, input_.get());
        rewind_file(input_, false);
        rewind_file(output_, true);
        send_request(launch);
        std::string coverage;
        const ProcessFacts facts = await_reply(launch.sandbox, coverage);
        // The signal may have hit a fork that was still waiting, whose successor would then answer one request late.
        if (facts.signal) stop(launch.sandbox);
        Fd output(::fcntl(output_.get(), F_DUPFD_CLOEXEC, 0));
        if (!output) throw_system_error("read a run's output");
        return {{facts, ""}, std::move(output), std::move(coverage)};
    }

    void start(const Launch& launch) {
        auto [own_end, server_end] = make_socket_pair();
        channel_ = std::move(own_end);
        limits_ = launch.request.limits;
        RunRequest request = launch.request;
        // The helper goes on guarding memory and output. Time is limited for each fork.
        request.limits.cpu = request.limits.wall = std::chrono::hours(24 * 365);
        // It checks an idle server too, and each check walks /proc.
        request.check_interval = std::chrono::milliseconds(20);
        request.descriptors = {input_.get(), output_.get(), server_end.get()};
        launch.sandbox.start(request);
    }

    void stop(Sandbox& sandbox) {
        if (!channel_) return;
        channel_.close();
        sandbox.stop();
        sandbox.finish();
    }

    void send_request(const Launch& launch) const {
        const std::int64_t numbers[] = {limits_.cpu.count(), launch.may_start_processes};
        std::string request(reinterpret_cast<const char*>(numbers), sizeof numbers);
        for (const std::string& argument : std::span(launch.request.arguments).last(launch.own_arguments))
            request.append(argument).push_back('\0');
        ::send(channel_.get(), request.data(), request.size(), MSG_NOSIGNAL);
    }

    ProcessFacts await_reply(const Sandbox& sandbox, std::string& coverage) const {
        const auto began = Clock::now();
        pollfd events[] = {
            {channel_.get(), POLLIN, 0}, {sandbox.finished_fd(), POLLIN, 0}, {sandbox.cancellation().fd(), POLLIN, 0}};
        const bool timed_out = ::poll(events, std::size(events), to_milliseconds(limits_.wall) + 1) == 0;
        sandbox.cancellation().throw_if_requested();
        ProcessFacts facts{.wall = std::chrono::duration_cast<Duration>(Clock::now() - began)};
        struct {
            std::int64_t numbers[3];
            char counters[most_counters];
        } reply;
        const ssize_t counters =
            ::recv(channel_.get(), &reply, sizeof reply, MSG_DONTWAIT) - static_cast<ssize_t>(sizeof reply.numbers);
        if (counters < 0) {
            facts.signal = SIGKILL;
            if (timed_out) facts.stopped_for = StopReason::wall;
            return facts;
        }
        facts.set_wait_status(reply.numbers[0]);
        facts.cpu = Duration(reply.numbers[1]);
        facts.memory_bytes = reply.numbers[2] * kib;
        coverage.assign(reply.counters, counters);
        return facts;
    }

    ProcessLimits limits_;
    Fd input_ = make_memory_file();
    Fd output_ = make_memory_file();
    Fd channel_;
};

}  // namespace

std::unique_ptr<Runner> make_runner(bool for_fork_server) {
    if (for_fork_server) return std::make_unique<ForkServerRunner>();
    return std::make_unique<ProcessRunner>();
}

}  // namespace gavel

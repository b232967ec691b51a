#include "exec/fork_server.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/units.hpp"

namespace gavel {
namespace {

void rewind_file(const Fd& file, bool empty) {
    if ((empty && ::ftruncate(file.get(), 0) != 0) || ::lseek(file.get(), 0, SEEK_SET) != 0)
        throw_system_error("reuse a file in memory");
}

}  // namespace

ForkServer::ForkServer(Sandbox& sandbox, RunRequest request, std::size_t argument_count)
    : sandbox_(sandbox), limits_(request.limits), argument_count_(argument_count) {
    auto [own_end, server_end] = make_socket_pair();
    channel_ = std::move(own_end);
    // The helper goes on guarding memory and output. Time is limited for each fork.
    request.limits.cpu = request.limits.wall = std::chrono::hours(24 * 365);
    // It checks an idle server too, and each check walks /proc.
    request.check_interval = std::chrono::milliseconds(20);
    request.descriptors = {input_.get(), output_.get(), server_end.get()};
    sandbox_.start(request);
}

bool ForkServer::suits(const ProcessLimits& limits, std::size_t argument_count) const {
    return channel_ && limits == limits_ && argument_count == argument_count_;
}

ProcessFacts ForkServer::run(const Strings& arguments, bool may_start_processes, Reader& input,
                             const Cancellation& cancellation) {
    rewind_file(input_, true);
    copy_all(input, input_.get());
    rewind_file(input_, false);
    rewind_file(output_, true);
    const std::int64_t numbers[] = {limits_.cpu.count(), may_start_processes};
    std::string request(reinterpret_cast<const char*>(numbers), sizeof numbers);
    for (const std::string& argument : arguments) request.append(argument).push_back('\0');

    const auto start = Clock::now();
    ::send(channel_.get(), request.data(), request.size(), MSG_NOSIGNAL);
    pollfd events[] = {
        {channel_.get(), POLLIN, 0}, {sandbox_.finished_fd(), POLLIN, 0}, {cancellation.fd(), POLLIN, 0}};
    const bool timed_out = ::poll(events, std::size(events), to_milliseconds(limits_.wall) + 1) == 0;
    cancellation.throw_if_requested();
    ProcessFacts facts{.wall = std::chrono::duration_cast<Duration>(Clock::now() - start)};
    std::int64_t reply[3];
    if (::recv(channel_.get(), reply, sizeof reply, MSG_DONTWAIT) != sizeof reply) {
        stop();
        facts.signal = SIGKILL;
        if (timed_out) facts.stopped_for = StopReason::wall;
        return facts;
    }
    facts.set_wait_status(reply[0]);
    facts.cpu = Duration(reply[1]);
    facts.memory_bytes = reply[2] * kib;
    // The signal may have hit a fork that was still waiting, whose successor would then answer one request late.
    if (facts.signal) stop();
    return facts;
}

Fd ForkServer::output() const {
    Fd copy(::fcntl(output_.get(), F_DUPFD_CLOEXEC, 0));
    if (!copy) throw_system_error("read a run's output");
    return copy;
}

void ForkServer::stop() {
    if (!channel_) return;
    channel_.close();
    sandbox_.stop();
    sandbox_.finish();
}

}  // namespace gavel

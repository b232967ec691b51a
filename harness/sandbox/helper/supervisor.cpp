#include "sandbox/helper/supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "sandbox/helper/fault.hpp"
#include "sandbox/helper/process_tree.hpp"
#include "sandbox/scratch.hpp"

namespace gavel::helper {
namespace {

using std::chrono::microseconds;

constexpr std::size_t max_processes = 256;
constexpr long max_threads = 4096;
/// A longer time between two looks at a run means that the machine, or at least this process, stood still.
constexpr std::chrono::milliseconds longest_gap(250);
constexpr int pipe_interval_ms = 1;

microseconds cpu_time(const rusage& usage) {
    return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

}  // namespace

Supervisor::Supervisor(const wire::Setup& setup, int scratch, const Notifications& notifications)
    : setup_(setup), scratch_(scratch), notifications_(notifications) {
    sigset_t signals;
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGCHLD);
    child_signals_ = ::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    require(child_signals_ >= 0, "watch for children");
    require(::pipe2(errors_, O_CLOEXEC) == 0 && ::fcntl(errors_[0], F_SETFL, O_NONBLOCK) == 0, "make a pipe");
}

void Supervisor::read_errors() {
    constexpr std::size_t part = wire::error_part_bytes;
    char buffer[16 << 10];
    // Bounded, so that a flood does not keep the limits from being checked. It still empties a full pipe.
    for (int reads = 0; reads < 64; ++reads) {
        const ssize_t count = ::read(errors_[0], buffer, sizeof buffer);
        if (count <= 0) return;
        error_text_.append(buffer, count);
        error_bytes_ += count;
        if (error_text_.size() > 2 * part) error_text_.erase(part, error_text_.size() - 2 * part);
    }
}

std::string Supervisor::take_errors() {
    if (std::exchange(error_bytes_, 0) > error_text_.size()) error_text_.insert(wire::error_part_bytes, "\n[...]\n");
    return std::exchange(error_text_, {});
}

/// Accounts for processes that have ended, waiting for one unless told WNOHANG. Returns whether any are left.
bool Supervisor::reap(pid_t child, int options, ProcessFacts& facts) {
    for (;; options = WNOHANG) {
        int status = 0;
        rusage usage{};
        const pid_t ended = ::wait4(-1, &status, options | __WALL, &usage);
        if (ended <= 0) return ended == 0;
        facts.cpu += cpu_time(usage);
        facts.memory_bytes = std::max<std::uint64_t>(facts.memory_bytes, usage.ru_maxrss * 1024);
        if (ended != child) continue;
        child_ended_ = true;
        facts.set_wait_status(status);
    }
}

void Supervisor::end_all(pid_t child, ProcessFacts& facts) {
    do {
        if (setup_.tier == wire::Tier::namespaces) {
            ::kill(-1, SIGKILL);
        } else {
            ::kill(-child, SIGKILL);
            for (const pid_t process : descendants()) ::kill(process, SIGKILL);
        }
    } while (reap(child, 0, facts));
}

StopReason Supervisor::check(pid_t child, const ProcessLimits& limits, int output, ProcessFacts& facts) const {
    std::vector<pid_t> processes;
    if (setup_.allow_children) processes = descendants();
    if (processes.empty()) processes = {child};
    const Usage usage = usage_of(processes);
    facts.memory_bytes = std::max(facts.memory_bytes, usage.memory_bytes);
    struct stat status {};
    if (usage.memory_bytes > limits.memory_bytes) return StopReason::memory;
    if (facts.cpu + usage.cpu > limits.cpu) return StopReason::cpu;
    if (processes.size() > max_processes || usage.threads > max_threads) return StopReason::tasks;
    if (::fstat(output, &status) == 0 && std::cmp_greater(status.st_size, limits.output_bytes))
        return StopReason::output;
    // With namespaces the scratch folder is a file system of that size.
    if (setup_.tier != wire::Tier::namespaces && folder_usage(scratch_, setup_.scratch_bytes) > setup_.scratch_bytes)
        return StopReason::scratch;
    // Time spent waiting for a core is the machine's.
    if (facts.wall > limits.wall && facts.wall - longest_wait_for_a_core(processes) > limits.wall)
        return StopReason::wall;
    return StopReason::none;
}

ProcessFacts Supervisor::watch(pid_t child, Clock::time_point start, const wire::Request& request, int output,
                               OutputPipe* pipe) {
    const ProcessLimits& limits = request.limits;
    const std::chrono::milliseconds check_interval = request.check_interval;
    ProcessFacts facts;
    child_ended_ = false;
    bool processes_left = true;
    bool output_is_kept = true;
    auto last_look = start;
    for (auto next_check = start + check_interval; !child_ended_ && facts.stopped_for == StopReason::none;) {
        pollfd events[] = {{child_signals_, POLLIN, 0},
                           {errors_[0], POLLIN, 0},
                           {STDIN_FILENO, POLLIN, 0},
                           {notifications_.fd(), POLLIN, 0},
                           {pipe ? pipe->busy_fd() : -1, POLLIN, 0}};
        ::poll(events, std::size(events), pipe ? pipe_interval_ms : check_interval.count());
        const auto now = Clock::now();
        const auto gap = now - std::exchange(last_look, now);
        if (gap > longest_gap) {
            start += gap - longest_gap;
            facts.was_paused = true;
        }
        facts.wall = std::chrono::duration_cast<microseconds>(now - start);
        if (pipe) output_is_kept &= pipe->drain();
        if (events[3].revents) facts.was_refused_a_process |= notifications_.answer();
        if (events[1].revents) read_errors();
        if (events[0].revents) {
            signalfd_siginfo ignored;
            if (::read(child_signals_, &ignored, sizeof ignored) > 0) processes_left = reap(child, WNOHANG, facts);
            if (child_ended_) break;
        }
        if (events[2].revents) {
            facts.stopped_for = StopReason::cancelled;
        } else if (now >= next_check) {
            next_check = now + check_interval;
            facts.stopped_for = check(child, limits, output, facts);
        }
    }
    if (processes_left) end_all(child, facts);
    read_errors();
    facts.error_bytes = error_bytes_;
    require(!pipe || (pipe->drain() && output_is_kept), "keep the output");
    return facts;
}

}  // namespace gavel::helper

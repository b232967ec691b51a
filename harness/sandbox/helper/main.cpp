// The helper: a small static program that sets a sandbox up once, then starts and measures one run after another.
// It is a program of its own because a child's peak memory starts at its parent's size.

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <memory>
#include <optional>
#include <utility>

#include "sandbox/helper/fault.hpp"
#include "sandbox/helper/namespaces.hpp"
#include "sandbox/helper/notifications.hpp"
#include "sandbox/helper/output_pipe.hpp"
#include "sandbox/helper/spawn.hpp"
#include "sandbox/helper/supervisor.hpp"
#include "sandbox/scratch.hpp"

namespace gavel::helper {
namespace {

constexpr int channel = STDIN_FILENO;

/// Sheds whatever was inherited from gavel and the user's shell.
void start_clean() {
    ::setsid();
    ::prctl(PR_SET_NAME, "gavel-helper");
    ::umask(022);
    ::closefrom(channel + 1);
    // Takes up the numbers that a run's descriptors are moved to.
    for (std::size_t fd = 1; fd <= wire::max_descriptors; ++fd)
        require(::open("/dev/null", O_RDWR | O_CLOEXEC) >= 0, "open /dev/null");
    for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
    sigset_t all;
    ::sigfillset(&all);
    ::sigprocmask(SIG_SETMASK, &all, nullptr);
    // A core limit of 1, unlike 0, also turns off dumps that are piped to a crash reporter.
    const rlimit no_core{1, 1}, few_files{1024, 1024};
    ::setrlimit(RLIMIT_CORE, &no_core);
    ::setrlimit(RLIMIT_NOFILE, &few_files);
    // A program must not fail for a limit that is not the problem's.
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA, RLIMIT_CPU}) {
        rlimit limit{};
        if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == limit.rlim_max) continue;
        limit.rlim_cur = limit.rlim_max;
        ::setrlimit(resource, &limit);
    }
}

/// A counter that is off here, and on in each child from its exec. A child's count is added when it ends.
int open_counter(const wire::Setup& setup) {
    perf_event_attr event{};
    event.size = sizeof event;
    event.type = setup.event_type;
    event.config = setup.event_config;
    event.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    event.disabled = event.inherit = event.enable_on_exec = event.exclude_kernel = event.exclude_hv = 1;
    const int counter = ::syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    require(counter >= 0, "open a performance counter");
    // If a child inherits every event, the kernel may swap the two sets when one process follows the other on a core,
    // and the child's exec then uses up the helper's own enable_on_exec. An event that is not inherited prevents that.
    event.type = PERF_TYPE_SOFTWARE;
    event.config = PERF_COUNT_SW_DUMMY;
    event.inherit = event.enable_on_exec = 0;
    require(::syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC) >= 0, "open a performance counter");
    return counter;
}

struct CounterReading {
    std::uint64_t count;
    std::uint64_t time_enabled;
    std::uint64_t time_running;

    /// Zero if the counter was off for a part of the time: on another kind of core, or in turn with other events.
    std::uint64_t count_since(const CounterReading& before) const {
        return time_enabled - before.time_enabled == time_running - before.time_running ? count - before.count : 0;
    }
};

CounterReading read_counter(int counter) {
    CounterReading reading{};
    require(counter < 0 || ::read(counter, &reading, sizeof reading) == sizeof reading, "read a performance counter");
    return reading;
}

/// The reader of a pipe sees its end only when every copy of the other end is closed.
void close_if_pipe(int& fd) {
    struct stat status {};
    if (::fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode)) ::close(std::exchange(fd, -1));
}

void serve(const wire::Setup& setup, std::uint64_t secret, const Landlock* landlock, Supervisor& supervisor,
           int counter) {
    // Left uninitialised, so that their pages do not count in each child's peak memory.
    const auto request = std::make_unique_for_overwrite<wire::Request>();
    const auto reply = std::make_unique_for_overwrite<wire::Reply>();
    CorePin pin(secret);
    wire::Descriptors descriptors{};
    for (ssize_t size = 0; (size = wire::receive(channel, request.get(), sizeof *request, descriptors)) > 0;) {
        if (size < wire::request_header_bytes) continue;
        reply->fault = {};
        pin.move_to(request->core);
        try {
            const CounterReading counted = read_counter(counter);
            int& output = descriptors.fds[1];
            std::optional<OutputPipe> pipe;
            if (request->output_through_pipe) pipe.emplace(output);
            const int errors = request->has_errors_descriptor ? descriptors.fds[2] : supervisor.errors_fd();
            const int written = request->output_to_errors ? errors : pipe ? pipe->write_end() : output;
            const std::size_t words_size = size - wire::request_header_bytes;
            const auto start = Supervisor::Clock::now();
            const pid_t child =
                spawn({setup, secret, pin, landlock, *request, words_size, descriptors, written, errors});
            close_if_pipe(output);
            reply->facts = supervisor.watch(child, start, *request, output, pipe ? &*pipe : nullptr);
            reply->facts.instructions = read_counter(counter).count_since(counted);
        } catch (const wire::Fault& fault) {
            reply->fault = fault;
        }
        const std::size_t error_size = supervisor.take_errors().copy(reply->errors, sizeof reply->errors);
        if (::write(channel, reply.get(), offsetof(wire::Reply, errors) + error_size) < 0) return;
        for (std::size_t i = 0; i < descriptors.count; ++i) ::close(descriptors.fds[i]);
    }
}

/// The fault answers whatever gavel sends next. Leaving before that would lose it.
void report_and_wait(const wire::Fault& fault) {
    char ignored = 0;
    if (::write(channel, &fault, sizeof fault) < 0) return;
    while (::read(channel, &ignored, 1) > 0) continue;
}

void set_up_and_serve(const wire::Setup& setup, const View& view, int& scratch, std::uint64_t& secret) {
    start_clean();
    if (setup.tier == wire::Tier::namespaces)
        enter_namespaces(view, setup.scratch_bytes);
    else
        require(::mkdir(view.scratch, 0700) == 0, "make the scratch folder", view.scratch);
    scratch = ::open(view.scratch, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // gavel still fills the folder, through the descriptor.
    if (setup.tier == wire::Tier::namespaces && view.read_only_scratch) cover_with_read_only_mount(view.scratch);
    require(scratch >= 0 && ::chdir(view.scratch) == 0, "enter the scratch folder", view.scratch);
    require(::prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0,
            "give up privileges");
    const int counter = setup.count_events ? open_counter(setup) : -1;
    // Keeps a program from reading this process's memory or descriptors through /proc.
    ::prctl(PR_SET_DUMPABLE, 0);

    std::optional<Landlock> landlock;
    if (setup.tier == wire::Tier::landlock) landlock.emplace(view);
    require(::getrandom(&secret, sizeof secret, 0) == sizeof secret, "get random bytes");
    const Notifications notifications(setup, scratch, secret);
    Supervisor supervisor(setup, scratch, notifications);
    const wire::Fault none{};
    // The filter forbids sending descriptors, so it comes after the answer.
    require(wire::send(channel, &none, sizeof none, {&scratch, 1}), "reply");
    if (setup.tier == wire::Tier::namespaces)
        require(install_filter(setup.filter, secret) == 0, "install a seccomp filter");
    serve(setup, secret, landlock ? &*landlock : nullptr, supervisor, counter);
}

}  // namespace
}  // namespace gavel::helper

int main(int argc, char** argv) {
    using namespace gavel;
    wire::Setup setup{};
    if (argc < 4 || ::read(helper::channel, &setup, sizeof setup) != sizeof setup) return 2;
    const helper::View view{argv[1], argv[2], argv[3], {argv + 4, argv + argc}, setup.read_only_scratch};
    int scratch = -1;
    std::uint64_t secret = 0;
    try {
        helper::set_up_and_serve(setup, view, scratch, secret);
    } catch (const wire::Fault& fault) {
        helper::report_and_wait(fault);
    }
    if (setup.tier != wire::Tier::namespaces && scratch >= 0 && empty_folder(scratch, secret)) ::rmdir(view.scratch);
}

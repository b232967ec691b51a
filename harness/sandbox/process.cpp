#include "sandbox/process.hpp"

// Boost.Process 1.81 uses these without including them.
#include <boost/optional.hpp>
#include <boost/type_traits.hpp>

#include <fcntl.h>
#include <linux/close_range.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// ThreadSanitizer turns vfork into a fork, whose child may wait forever for one of the sanitizer's own locks.
#ifdef __SANITIZE_THREAD__
extern "C" [[gnu::returns_twice]] pid_t __vfork() noexcept;
#define vfork __vfork
#endif

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/posix/vfork_launcher.hpp>
#include <boost/process/v2/process.hpp>
#include <csignal>
#include <cstdlib>

#include "base/error.hpp"
#include "base/files.hpp"

namespace gavel {
namespace {

namespace bp = boost::process::v2;

/// A Boost.Process initializer that sets the streams up and starts the program. It does the last step itself because,
/// if that failed, the launcher of 1.81 would run exit handlers in the memory that the child shares with gavel.
struct Start {
    int fds[3];
    const char* const* environment;
    int& error;

    template <class Launcher>
    bp::error_code on_exec_setup(Launcher& /*launcher*/, const bp::filesystem::path& program,
                                 const char* const*& words) {
        bool connected = true;
        // A bare call, since a sanitizer would note the child's descriptors as gavel's.
        for (int target = 0; target < 3 && connected; ++target)
            connected = ::syscall(SYS_dup3, fds[target], target, 0) >= 0;
        // For what gavel inherited. They are not closed now, since the program's path may lead through one.
        if (connected) ::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
        if (connected)
            ::execve(program.c_str(), const_cast<char* const*>(words), const_cast<char* const*>(environment));
        error = errno;
        ::kill(::getpid(), SIGKILL);
        return {};
    }
};

}  // namespace

Process::Process(const Strings& command, int input, int output, int errors, const std::optional<Strings>& environment) {
    std::vector<const char*> variables;
    if (environment)
        for (const std::string& variable : *environment) variables.push_back(variable.c_str());
    variables.push_back(nullptr);
    const auto program = find_on_path(command.front());
    if (!program) throw MachineError(command.front() + " is not installed", "install it, or add its folder to PATH");
    const Fd nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
    if (!nothing) throw_system_error("start " + command.front());
    const auto stream = [&](int fd) { return fd >= 0 ? fd : nothing.get(); };
    try {
        // A fork would take the longer, the more memory gavel holds.
        boost::asio::io_context context(1);
        bp::error_code error;
        int exec_error = 0;
        auto process = bp::posix::vfork_launcher()(
            context.get_executor(), error, bp::filesystem::path(*program), Strings(command.begin() + 1, command.end()),
            Start{
                {stream(input), stream(output), stream(errors)}, environment ? variables.data() : environ, exec_error});
        pid_ = process.id();
        process.detach();
        if (error || exec_error) {
            wait();
            errno = error ? error.value() : exec_error;
            throw_system_error("start " + command.front());
        }
    } catch (const bp::system_error& error) {
        errno = error.code().value();
        throw_system_error("start " + command.front());
    }
}

Process::~Process() {
    wait();
}

bool Process::wait() {
    const int pid = std::exchange(pid_, -1);
    int status = -1;
    while (pid > 0 && ::waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0;
}

ToolResult run_tool(const Strings& command, const std::optional<Strings>& environment) {
    const Fd output = make_memory_file(), errors = make_memory_file();
    const bool succeeded = Process(command, -1, output.get(), errors.get(), environment).wait();
    return {succeeded, read_all(output), read_all(errors)};
}

std::optional<std::string> find_on_path(const std::string& name) {
    const auto runnable = [](const std::string& path) { return is_file(path) && ::access(path.c_str(), X_OK) == 0; };
    if (contains(name, "/")) return runnable(name) ? std::optional(name) : std::nullopt;
    const char* path = std::getenv("PATH");
    for (const std::string& folder : split(path ? path : "/usr/local/bin:/usr/bin:/bin", ':')) {
        const std::string candidate = folder + "/" + name;
        if (folder.starts_with('/') && runnable(candidate) && fs::canonical(candidate).filename() != "ccache")
            return candidate;
    }
    return std::nullopt;
}

}  // namespace gavel

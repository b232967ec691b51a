#include "sandbox/process.hpp"

// Boost.Process 1.81 uses these without including them.
#include <boost/optional.hpp>
#include <boost/type_traits.hpp>
#include <utility>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/posix/default_launcher.hpp>
#include <boost/process/v2/process.hpp>
#include <cstdlib>

#include "base/error.hpp"
#include "base/fd.hpp"
#include "base/files.hpp"

namespace gavel {
namespace {

namespace bp = boost::process::v2;

/// A Boost.Process initializer. Its own ones do not take an environment that is empty.
struct Streams {
    int fds[3];
    const char* const* environment;
    /// A descriptor that the program's path leads through, which must stay open until exec.
    std::optional<std::int64_t> program_fd;

    template <class Launcher>
    bp::error_code on_setup(Launcher& launcher, const bp::filesystem::path& /*program*/,
                            const char* const*& /*words*/) {
        launcher.env = environment;
        if (program_fd) launcher.fd_whitelist.push_back(*program_fd);
        return {};
    }

    template <class Launcher>
    bp::error_code on_exec_setup(Launcher& /*launcher*/, const bp::filesystem::path& /*program*/,
                                 const char* const*& /*words*/) {
        for (int target = 0; target < 3; ++target)
            if (::dup2(fds[target] >= 0 ? fds[target] : ::open("/dev/null", O_RDWR | O_CLOEXEC), target) < 0)
                return {errno, bp::system_category()};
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
    if (!program) throw Error(command.front() + " is not installed", "install it, or add its folder to PATH");
    try {
        // Not the vfork launcher, which in 1.81 runs exit handlers in the parent's memory if exec fails.
        boost::asio::io_context context(1);
        bp::error_code error;
        auto process = bp::posix::default_launcher()(context.get_executor(), error, bp::filesystem::path(*program),
                                                     Strings(command.begin() + 1, command.end()),
                                                     Streams{{input, output, errors},
                                                             environment ? variables.data() : environ,
                                                             to_integer(replace_all(*program, "/proc/self/fd/", ""))});
        errno = error.value();
        if (error) throw_system_error("start " + command.front());
        pid_ = process.id();
        process.detach();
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
    FdReader output_reader(output.get()), errors_reader(errors.get());
    return {succeeded, read_all(output_reader), read_all(errors_reader)};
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

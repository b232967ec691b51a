#include "sandbox/helper/spawn.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "sandbox/helper/fault.hpp"

namespace gavel::helper {
namespace {

/// Shared with the child, which runs in this process's memory until it starts the program.
struct Launch {
    const Spawn& what;
    char** arguments;
    char** environment;
    wire::Fault fault;
};

/// Lowers the hard limit too, so that the program cannot raise it again.
bool set_limit(int resource, std::uint64_t value) {
    rlimit limit{value, value};
    if (::setrlimit(resource, &limit) == 0) return true;
    if (::getrlimit(resource, &limit) != 0) return false;
    limit.rlim_cur = limit.rlim_max;
    return ::setrlimit(resource, &limit) == 0;
}

/// Leaves the hard limit alone, since contest programs often raise their own. The memory limit bounds the stack too.
bool set_stack_limit(std::uint64_t bytes) {
    rlimit limit{};
    if (::getrlimit(RLIMIT_STACK, &limit) != 0) return false;
    limit.rlim_cur = std::min<rlim_t>(bytes, limit.rlim_max);
    return ::setrlimit(RLIMIT_STACK, &limit) == 0;
}

bool place_descriptors(const Spawn& what) {
    // The helper keeps its own descriptors above these targets, so no source is overwritten.
    const auto& [fds, count] = what.descriptors;
    if (::dup2(fds[0], 0) < 0 || ::dup2(what.output_fd, 1) < 0 || ::dup2(what.errors_fd, 2) < 0) return false;
    for (std::size_t i = 2; i < count && !what.request.has_errors_descriptor; ++i)
        if (::dup2(fds[i], i + 1) < 0) return false;
    return true;
}

const char* prepare_child(const Spawn& what) {
    sigset_t none;
    ::sigemptyset(&none);
    if (::sigprocmask(SIG_SETMASK, &none, nullptr) != 0 || ::setpgid(0, 0) != 0) return "detach";
    if (!what.pin.free_child()) return "give every core to";
    if (what.setup.tier != wire::Tier::namespaces) ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (what.landlock && !what.landlock->confine_this_process()) return "apply Landlock to";
    if (!place_descriptors(what)) return "connect";
    if (!set_stack_limit(what.request.stack_bytes) || !set_limit(RLIMIT_FSIZE, what.request.file_bytes)) return "limit";
    if (what.landlock && install_filter(what.setup.filter, what.secret) != 0) return "apply seccomp to";
    return nullptr;
}

int child_main(void* shared) {
    Launch& launch = *static_cast<Launch*>(shared);
    const char* failed_step = prepare_child(launch.what);
    // A program that was just written is busy for as long as a fork elsewhere in gavel holds its descriptor.
    for (int tries = 0; !failed_step && tries < 1000; ++tries) {
        ::execve(launch.arguments[0], launch.arguments, launch.environment);
        if (errno != ETXTBSY) break;
        ::usleep(1000);
    }
    launch.fault = fault_from_errno(failed_step ? failed_step : "start", launch.arguments[0]);
    ::_exit(127);
}

}  // namespace

int install_filter(wire::Filter filter, std::uint64_t secret, unsigned flags) {
    const pid_t pid = ::getpid();
    for (sock_filter& instruction : std::span(filter.instructions, filter.length)) {
        if (instruction.k == wire::own_pid_placeholder)
            instruction.k = pid;
        else if (instruction.k == wire::secret_placeholder >> 32)
            instruction.k = secret >> 32;
        else if (instruction.k == static_cast<std::uint32_t>(wire::secret_placeholder))
            instruction.k = secret;
    }
    const sock_fprog program{filter.length, filter.instructions};
    // Without this flag, older kernels slow a filtered process down with a speculation barrier.
    return ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
}

pid_t spawn(const Spawn& what) {
    std::vector<char*> words;
    for (char* word = what.request.words; word < what.request.words + what.words_size; word += std::strlen(word) + 1)
        words.push_back(word);
    words.insert(words.begin() + what.request.argument_count, nullptr);
    words.push_back(nullptr);

    Launch launch{what, words.data(), &words[what.request.argument_count + 1], {}};
    alignas(16) char stack[64 << 10];
    // The kernel ignores the last two arguments with these flags. Their order differs between processors.
    void* const secret = reinterpret_cast<void*>(what.secret);
    const pid_t child =
        ::clone(child_main, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &launch, nullptr, secret, secret);
    require(child > 0, "start a process");
    if (launch.fault.error) {
        ::waitpid(child, nullptr, 0);
        throw wire::Fault(launch.fault);
    }
    return child;
}

}  // namespace gavel::helper

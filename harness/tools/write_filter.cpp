// Says which system calls a sandbox allows, and compiles that to a seccomp filter for the build to put into gavel.
// Usage: write-filter OUTPUT, whose name is a tier's, then "-children" if they are allowed; or "notify-fork" or
// "notify-chmod", for the filters of sandbox/helper/notifications.hpp.

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

#include "base/files.hpp"
#include "base/text.hpp"
#include "sandbox/wire.hpp"
#include "tools/tool_main.hpp"

namespace gavel {
namespace {

/// Calls that reach nothing beyond the process and the files that it may see.
constexpr const char* harmless = R"(
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range dup dup2 dup3
    pipe pipe2 sendfile copy_file_range fadvise64 readahead fsync fdatasync ftruncate getdents getdents64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getcwd chdir fchdir
    creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat link linkat umask
    brk mmap munmap mremap mprotect madvise mincore msync membarrier pkey_mprotect get_mempolicy
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam
    sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu getpriority
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall
    pause alarm getitimer setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete
    timerfd_create timerfd_settime timerfd_gettime nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    time times getrusage getrlimit setrlimit sysinfo uname getrandom capget
    getpid gettid getppid getpgrp getpgid getsid getuid geteuid getgid getegid getgroups getresuid getresgid
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd eventfd2
    recvmsg recvfrom getsockname getsockopt execve execveat wait4 waitid exit exit_group
)";

/// Landlock does not guard a file's metadata, so these do nothing, but say that they did, since tools check.
constexpr const char* metadata_changes = "chown fchown lchown fchownat utime utimes utimensat flock";
constexpr const char* mode_changes = "chmod fchmod fchmodat";

/// With no tracer this fails with ENOSYS. Unlike a plain error, it gives way to a notification filter.
constexpr std::uint32_t refuse_unless_notified = SCMP_ACT_TRACE(0);
constexpr scmp_arg_cmp without_secret{3, SCMP_CMP_NE, wire::secret_placeholder, 0};

class Filter {
public:
    explicit Filter(std::uint32_t usual_action) : context_(seccomp_init(usual_action), seccomp_release) {
        if (!context_) throw MachineError("cannot make a seccomp filter");
        seccomp_attr_set(context_.get(), SCMP_FLTATR_CTL_OPTIMIZE, 2);
    }

    void rule(std::uint32_t action, const char* calls, std::initializer_list<scmp_arg_cmp> conditions = {}) {
        for (const std::string& call : split_words(calls)) {
            const int number = seccomp_syscall_resolve_name(call.c_str());
            // A negative number is a call that this processor lacks.
            if (number >= 0 &&
                seccomp_rule_add_array(context_.get(), action, number, conditions.size(), conditions.begin()) != 0)
                throw MachineError("cannot add " + call + " to a seccomp filter");
        }
    }

    void allow(const char* calls, std::initializer_list<scmp_arg_cmp> conditions = {}) {
        rule(SCMP_ACT_ALLOW, calls, conditions);
    }

    void allow_values(const char* calls, unsigned argument, std::initializer_list<std::uint64_t> values) {
        for (const std::uint64_t value : values) allow(calls, {{argument, SCMP_CMP_EQ, value, 0}});
    }

    std::string instructions() const {
        const Fd file = make_memory_file();
        if (seccomp_export_bpf(context_.get(), file.get()) != 0) throw MachineError("cannot compile a seccomp filter");
        return read_all(file);
    }

private:
    std::unique_ptr<void, void (*)(void*)> context_;
};

void add_fork_rules(Filter& filter, std::uint32_t action) {
    filter.rule(action, "fork vfork");
    filter.rule(action, "clone", {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0}, without_secret});
}

void allow_processes(Filter& filter, wire::Tier tier, bool allow_children) {
    constexpr std::uint64_t escapes = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC |
                                      CLONE_NEWUTS | CLONE_NEWCGROUP | CLONE_PARENT;
    if (allow_children) {
        filter.allow("fork vfork");
        filter.allow("clone", {{0, SCMP_CMP_MASKED_EQ, escapes, 0}});
        filter.allow("socketpair", {{0, SCMP_CMP_EQ, AF_UNIX, 0}});
        // make starts no command if it cannot set its ids to what they are already.
        filter.rule(SCMP_ACT_ERRNO(0), "setresuid setresgid");
        return;
    }
    filter.allow("clone", {{0, SCMP_CMP_MASKED_EQ, escapes | CLONE_THREAD, CLONE_THREAD}});
    add_fork_rules(filter, refuse_unless_notified);
    if (tier == wire::Tier::namespaces) filter.allow_values("clone", 3, {wire::secret_placeholder});
}

void allow_for_landlock(Filter& filter) {
    filter.allow_values("kill tgkill tkill", 0, {wire::own_pid_placeholder});
    // Before its third version, Landlock lets a file that is opened for reading be truncated.
    const auto allow_open = [&](const char* call, unsigned flags) {
        filter.allow(call, {{flags, SCMP_CMP_MASKED_EQ, O_TRUNC, 0}});
        filter.allow(call, {{flags, SCMP_CMP_MASKED_EQ, O_ACCMODE, O_WRONLY}});
        filter.allow(call, {{flags, SCMP_CMP_MASKED_EQ, O_ACCMODE, O_RDWR}});
    };
    allow_open("open", 1);
    allow_open("openat", 2);
}

std::string compile_notification_filter(bool for_fork) {
    Filter filter(SCMP_ACT_ALLOW);
    if (for_fork)
        add_fork_rules(filter, SCMP_ACT_NOTIFY);
    else
        filter.rule(SCMP_ACT_NOTIFY, mode_changes, {without_secret});
    return filter.instructions();
}

std::string compile_system_call_filter(wire::Tier tier, bool allow_children) {
    // ENOSYS makes a C library fall back on an older call, such as from clone3, whose flags no filter can read.
    Filter filter(SCMP_ACT_ERRNO(ENOSYS));
    filter.allow(harmless);
    filter.allow_values(
        "ioctl", 1,
        {TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX, SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND});
    filter.allow("mknod", {{1, SCMP_CMP_MASKED_EQ, S_IFMT, S_IFIFO}});
    filter.allow("mknodat", {{2, SCMP_CMP_MASKED_EQ, S_IFMT, S_IFIFO}});
    filter.allow_values("fcntl", 1,
                        {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ, F_SETPIPE_SZ});
    filter.allow_values("prctl", 0, {PR_SET_NAME, PR_GET_NAME, PR_GET_DUMPABLE, PR_CAPBSET_READ});
    filter.allow_values("prlimit64", 0, {0});
    filter.rule(SCMP_ACT_ERRNO(EACCES), "socket");
    // It could fill a disk between two checks of the scratch folder.
    filter.rule(SCMP_ACT_ERRNO(EOPNOTSUPP), "fallocate");
    // Mono aborts if it cannot set a thread's priority.
    filter.rule(SCMP_ACT_ERRNO(0), "sched_setscheduler sched_setparam setpriority");
    filter.rule(SCMP_ACT_ERRNO(0), "sched_setaffinity", {without_secret});
    filter.allow_values("sched_setaffinity", 3, {wire::secret_placeholder});
    allow_processes(filter, tier, allow_children);
    if (tier == wire::Tier::landlock)
        allow_for_landlock(filter);
    else
        filter.allow("open openat truncate kill tgkill tkill setpgid");
    const bool changes_metadata = tier == wire::Tier::namespaces && allow_children;
    const std::uint32_t metadata_action = changes_metadata ? SCMP_ACT_ALLOW : SCMP_ACT_ERRNO(0);
    filter.rule(metadata_action, metadata_changes);
    filter.rule(allow_children && !changes_metadata ? refuse_unless_notified : metadata_action, mode_changes);

    return filter.instructions();
}

}  // namespace
}  // namespace gavel

int main(int argc, char** argv) {
    using namespace gavel;
    return tool_main(argc == 2, [&] {
        const std::string name = fs::path(argv[1]).stem();
        // The filters are for other machines too, so what this one's kernel supports does not matter.
        constexpr unsigned level_with_notifications = 5;
        seccomp_api_set(level_with_notifications);
        if (name.starts_with("notify"))
            return write_file_atomically(argv[1], compile_notification_filter(name == "notify-fork"));
        const wire::Tier tier = name.starts_with("landlock") ? wire::Tier::landlock : wire::Tier::namespaces;
        write_file_atomically(argv[1], compile_system_call_filter(tier, name.ends_with("-children")));
    });
}

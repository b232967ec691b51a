#include "sandbox/helper/namespaces.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <string>

#include "sandbox/helper/fault.hpp"

namespace gavel::helper {
namespace {

/// Not 0, so that a program loses every capability when it starts, even if gavel runs as root.
constexpr const char* inner_id = "1000 ";

void write_setting(const char* path, const std::string& text) {
    const int fd = ::open(path, O_WRONLY | O_CLOEXEC);
    require(fd >= 0 && ::write(fd, text.data(), text.size()) >= 0, "write", path);
    ::close(fd);
}

void become_first_process() {
    const std::string user = inner_id + std::to_string(::geteuid()) + " 1";
    const std::string group = inner_id + std::to_string(::getegid()) + " 1";
    require(::unshare(CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS) == 0,
            "create a user namespace");
    write_setting("/proc/self/setgroups", "deny");
    write_setting("/proc/self/uid_map", user);
    write_setting("/proc/self/gid_map", group);
    const pid_t child = ::fork();
    require(child >= 0, "start a process");
    if (child > 0) {
        ::close(STDIN_FILENO);
        ::waitpid(child, nullptr, 0);
        ::_exit(0);
    }
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::setsid();
}

/// The new root is the current folder while it is filled.
std::string make_parents(const std::string& path) {
    std::string inside = "." + path;
    for (std::size_t slash = 2; (slash = inside.find('/', slash)) != std::string::npos; ++slash)
        ::mkdir(inside.substr(0, slash).c_str(), 0755);
    return inside;
}

/// A user namespace may not clear these flags, so a remount has to repeat them.
unsigned long locked_flags(const std::string& path) {
    struct statvfs status {};
    require(::statvfs(path.c_str(), &status) == 0, "examine", path.c_str());
    return (status.f_flag & ST_NODEV ? MS_NODEV : 0) | (status.f_flag & ST_NOEXEC ? MS_NOEXEC : 0);
}

void bind_read_only(const char* source, const std::string& target) {
    struct stat status {};
    if (::stat(source, &status) != 0) return;
    const std::string inside = make_parents(target);
    if (S_ISDIR(status.st_mode))
        ::mkdir(inside.c_str(), 0755);
    else
        ::mknod(inside.c_str(), S_IFREG | 0644, 0);
    require(::mount(source, inside.c_str(), nullptr, MS_BIND | MS_REC, nullptr) == 0, "mount", source);
    mount_attr attributes{MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID, 0, 0, 0};
    // mount_setattr, from Linux 5.12, reaches mounts below the target as well.
    require(::mount_setattr(AT_FDCWD, inside.c_str(), AT_RECURSIVE, &attributes, sizeof attributes) == 0 ||
                ::mount(nullptr, inside.c_str(), nullptr,
                        MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | locked_flags(inside), nullptr) == 0,
            "make read-only", source);
}

/// Links such as /bin -> usr/bin stay links, which is cheaper than a mount.
bool copy_link_into_usr(const char* path) {
    char target[PATH_MAX] = {};
    return ::readlink(path, target, sizeof target - 1) > 0 && std::string_view(target).starts_with("usr/") &&
           ::symlink(target, make_parents(path).c_str()) == 0;
}

void fill_root(const View& view, std::uint64_t scratch_bytes) {
    for (const char* path : view.readable)
        if (!copy_link_into_usr(path)) bind_read_only(path, path);
    if (*view.program) bind_read_only(view.program, view.program_seen_as);
    for (const char* device : devices) bind_read_only(device, device);
    require(::symlink("/proc/self/fd", "dev/fd") == 0 && ::symlink("fd/0", "dev/stdin") == 0 &&
                ::symlink("fd/1", "dev/stdout") == 0 && ::symlink("fd/2", "dev/stderr") == 0,
            "fill /dev");
    // The C library keeps named semaphores there, which Python's multiprocessing uses.
    require(::symlink(view.scratch, "dev/shm") == 0, "fill /dev");

    const std::string scratch = make_parents(view.scratch);
    const std::string options = "mode=700,nr_inodes=65536,size=" + std::to_string(scratch_bytes);
    ::mkdir(scratch.c_str(), 0755);
    require(::mount("scratch", scratch.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, options.c_str()) == 0,
            "mount the scratch folder");
}

}  // namespace

void enter_namespaces(const View& view, std::uint64_t scratch_bytes) {
    become_first_process();
    require(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0, "make the mounts private");
    // The new root covers /proc because every machine has that folder, and nothing in the view lies below it.
    require(::mount("root", "/proc", "tmpfs", MS_NOSUID | MS_NODEV, "mode=755") == 0 && ::chdir("/proc") == 0,
            "mount a new root");
    fill_root(view, scratch_bytes);
    constexpr unsigned long proc_flags = MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC;
    ::mkdir("proc", 0755);
    require(::mount("proc", "proc", "proc", proc_flags, "subset=pid") == 0 ||
                ::mount("proc", "proc", "proc", proc_flags, nullptr) == 0,
            "mount /proc");
    require(::syscall(SYS_pivot_root, ".", ".") == 0 && ::umount2(".", MNT_DETACH) == 0 && ::chdir("/") == 0,
            "change the root");
    require(::mount(nullptr, "/", nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NODEV, nullptr) == 0,
            "make the root read-only");
}

void cover_with_read_only_mount(const char* folder) {
    constexpr unsigned long flags = MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NODEV;
    require(::mount(folder, folder, nullptr, MS_BIND, nullptr) == 0 &&
                ::mount(nullptr, folder, nullptr, flags, nullptr) == 0,
            "make read-only", folder);
}

}  // namespace gavel::helper

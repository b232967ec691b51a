#include "sandbox/scratch.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <string_view>

namespace gavel {
namespace {

constexpr int folder_flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
constexpr int max_depth = 64;

/// Calls `visit` with each name until it returns false. Returns false if the folder cannot be read.
template <class Visit>
bool for_each_name(int folder, Visit visit) {
    alignas(dirent64) char buffer[4096];
    if (::lseek(folder, 0, SEEK_SET) != 0) return false;
    ssize_t size = 0;
    while ((size = ::getdents64(folder, buffer, sizeof buffer)) > 0) {
        for (ssize_t at = 0; at < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(buffer + at);
            at += entry->d_reclen;
            const std::string_view name = entry->d_name;
            if (name != "." && name != ".." && !visit(entry->d_name)) return true;
        }
    }
    return size == 0;
}

void add_usage(int folder, int depth, std::uint64_t limit, std::uint64_t& usage) {
    for_each_name(folder, [&](const char* name) {
        struct stat status {};
        if (::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return true;
        usage += std::max<std::uint64_t>(status.st_blocks * 512, 16 << 10);
        if (S_ISDIR(status.st_mode)) {
            const int below = depth < max_depth ? ::openat(folder, name, folder_flags) : -1;
            if (below >= 0) {
                add_usage(below, depth + 1, limit, usage);
                ::close(below);
            } else if (depth >= max_depth || errno == EACCES) {
                usage = limit + 1;
            }
        }
        return usage <= limit;
    });
}

void add_execute_permission(int folder, int depth, std::uint64_t secret) {
    for_each_name(folder, [&](const char* name) {
        const int entry = ::openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        struct stat status {};
        if (entry < 0) return true;
        ::fstat(entry, &status);
        if (S_ISREG(status.st_mode)) ::syscall(SYS_fchmod, entry, (status.st_mode & 0777) | S_IXUSR, 0, secret);
        if (S_ISDIR(status.st_mode) && depth < max_depth) add_execute_permission(entry, depth + 1, secret);
        ::close(entry);
        return true;
    });
}

}  // namespace

void make_files_executable(int folder, std::uint64_t secret) {
    add_execute_permission(folder, 0, secret);
}

bool empty_folder(int folder, std::uint64_t secret) {
    // Holds one descriptor at a time and climbs back through "..", so depth costs neither stack nor descriptors.
    int current = folder;
    for (long depth = 0;;) {
        std::string full_subfolder;
        bool removed = false, stuck = false;
        const bool listed = for_each_name(current, [&](const char* name) {
            if (::unlinkat(current, name, 0) == 0 || ::unlinkat(current, name, AT_REMOVEDIR) == 0)
                return removed = true;
            if (errno == ENOTEMPTY || errno == EEXIST)
                full_subfolder = name;
            else
                stuck = true;
            return false;
        });
        int next = -1;
        if (listed && !full_subfolder.empty()) {
            ::syscall(SYS_fchmodat, current, full_subfolder.c_str(), 0700, secret);
            next = ::openat(current, full_subfolder.c_str(), folder_flags);
            ++depth;
        } else if (listed && !stuck) {
            if (removed) continue;
            if (depth == 0) return true;
            next = --depth == 0 ? folder : ::openat(current, "..", folder_flags);
        }
        if (current != folder) ::close(current);
        if (next < 0) return false;
        current = next;
    }
}

std::uint64_t folder_usage(int folder, std::uint64_t limit) {
    std::uint64_t usage = 0;
    add_usage(folder, 0, limit, usage);
    return usage;
}

}  // namespace gavel

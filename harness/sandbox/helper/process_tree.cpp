#include "sandbox/helper/process_tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace gavel::helper {
namespace {

/// Empty if the process has just gone.
std::string read_proc_file(const std::string& path) {
    std::string text;
    const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (fd < 0) return text;
    char buffer[1024];
    for (ssize_t count = 0; (count = ::read(fd, buffer, sizeof buffer)) > 0;) text.append(buffer, count);
    ::close(fd);
    return text;
}

/// Calls `visit` with the text of each thread's file of that name.
template <class Visit>
void for_each_thread_file(const std::string& process, const char* name, Visit visit) {
    const std::string tasks = "/proc/" + process + "/task/";
    DIR* folder = ::opendir(tasks.c_str());
    if (!folder) return;
    while (const dirent* task = ::readdir(folder))
        if (task->d_name[0] != '.') visit(read_proc_file(tasks + task->d_name + "/" + name));
    ::closedir(folder);
}

void add_children(const std::string& process, std::vector<pid_t>& found) {
    for_each_thread_file(process, "children", [&](std::string children) {
        char* at = children.data();
        while (const long child = std::strtol(at, &at, 10)) found.push_back(child);
    });
}

/// The largest second number in the threads' files of that name.
long largest_second_field(pid_t process, const char* name) {
    long largest = 0;
    for_each_thread_file(std::to_string(process), name, [&](const std::string& text) {
        long value = 0;
        if (std::sscanf(text.c_str(), "%*s %ld", &value) == 1) largest = std::max(largest, value);
    });
    return largest;
}

}  // namespace

std::vector<pid_t> descendants() {
    std::vector<pid_t> found;
    add_children("self", found);
    // The bound keeps a fork bomb from outrunning the walk.
    for (std::size_t i = 0; i < found.size() && i < 4096; ++i) add_children(std::to_string(found[i]), found);
    return found;
}

Usage usage_of(const std::vector<pid_t>& processes) {
    Usage usage;
    for (const pid_t process : processes) {
        const std::string line = read_proc_file("/proc/" + std::to_string(process) + "/stat");
        const std::size_t name_end = line.rfind(')');
        long user = 0, system = 0, children_user = 0, children_system = 0, threads = 0, pages = 0;
        if (name_end == std::string::npos ||
            std::sscanf(&line[name_end + 1],
                        "%*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld %*s %*s %ld %*s %*s %*s %ld",
                        &user, &system, &children_user, &children_system, &threads, &pages) != 6)
            continue;
        // Once the main thread has left, only the other threads show the memory.
        if (pages == 0 && threads > 1) pages = largest_second_field(process, "statm");
        const long ticks = user + system + children_user + children_system;
        usage.cpu += std::chrono::microseconds(ticks * 1'000'000 / ::sysconf(_SC_CLK_TCK));
        usage.memory_bytes += pages * ::sysconf(_SC_PAGESIZE);
        usage.threads += threads;
    }
    return usage;
}

std::chrono::microseconds longest_wait_for_a_core(const std::vector<pid_t>& processes) {
    long nanoseconds = 0;
    for (const pid_t process : processes)
        nanoseconds = std::max(nanoseconds, largest_second_field(process, "schedstat"));
    return std::chrono::microseconds(nanoseconds / 1000);
}

}  // namespace gavel::helper

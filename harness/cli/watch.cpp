#include "cli/watch.hpp"

#include <poll.h>
#include <unistd.h>

#include <thread>

#include "base/files.hpp"
#include "cli/failures.hpp"
#include "cli/publish.hpp"
#include "cli/terminal.hpp"

namespace gavel {
namespace {

constexpr std::chrono::milliseconds shortest_pause(50);

/// Requests `outdated` once the files have changed and come to rest, or the user interrupts.
void await_change(WatchedFiles& files, const Cancellation& interrupt, Cancellation& outdated) {
    for (bool changing = false; !interrupt.requested();) {
        const auto start = Clock::now();
        const bool changed = files.take_changes();
        if (changing && !changed) break;
        changing = changed;
        // With very many files it looks less often, so as to stay cheap.
        pollfd event{interrupt.fd(), POLLIN, 0};
        ::poll(&event, 1, to_milliseconds(std::max<Clock::duration>(shortest_pause, 20 * (Clock::now() - start))));
    }
    outdated.request();
}

Strings failed_tests(const Report& report) {
    Strings names;
    for (const ProblemResult& problem : report.problems)
        for (const SolutionResult& solution : problem.solutions)
            for (std::size_t i = 0; i < solution.tests.size(); ++i)
                if (is_failure(solution.tests[i].verdict)) names.push_back(problem.test_names[i]);
    return names;
}

}  // namespace

void watch(const Invocation& invocation, const std::string& command, const WatchedRun& run) {
    const Arguments& arguments = invocation.arguments;
    std::set<fs::path> reports;
    for (const std::string& path : report_paths(arguments)) reports.insert(full_path(path));
    WatchedFiles files(reports);
    for (const char* option : {"SOURCE", "--tests", "--problem", "--with-tests", "--languages"})
        for (const std::string& path : arguments.all(option)) files.add(path);

    for (Strings first;;) {
        invocation.cancellation.throw_if_requested();
        Cancellation outdated;
        const std::jthread watcher([&] { await_change(files, invocation.cancellation, outdated); });
        Report report{command};
        record_failures(report, [&] { run({arguments, outdated, *make_terminal_progress()}, files, first, report); });
        if (outdated.requested()) continue;
        record_failures(report, [&] { print(STDERR_FILENO, style_of(STDERR_FILENO).colour ? "\x1b[H\x1b[2J" : "\n"); });
        publish(report, arguments);
        record_failures(report, [&] { print(STDERR_FILENO, "Watching for changes. Ctrl-C stops.\n"); });
        if (Strings failed = failed_tests(report); !failed.empty()) first = std::move(failed);
    }
}

}  // namespace gavel

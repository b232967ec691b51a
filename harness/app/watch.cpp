
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include "app/watch.hpp"
#include "base/files.hpp"

#include <thread>

namespace gavel {

namespace {

/// Returns once the files have changed and come to rest, or the user interrupts.
void await_change(WatchedFiles& files, const Cancellation& interrupt) {
    constexpr std::chrono::milliseconds shortest_pause(50);
    bool was_changing = false;
    while (!interrupt.requested()) {
        const auto start = Clock::now();
        const bool changed = files.take_changes();
        if (was_changing && !changed) return;
        was_changing = changed;
        // With very many files it looks less often, so as to stay cheap.
        pollfd event{interrupt.fd(), POLLIN, 0};
        ::poll(&event, 1, to_milliseconds(std::max<Clock::duration>(shortest_pause, 20 * (Clock::now() - start))));
    }
}

}  // namespace

void repeat_on_changes(WatchedFiles& files, const Cancellation& interrupt,
                       const std::function<void(const Cancellation&)>& round) {
    for (;;) {
        interrupt.throw_if_requested();
        Cancellation outdated;
        const std::jthread watcher([&] {
            await_change(files, interrupt);
            outdated.request();
        });
        round(outdated);
    }
}

std::string WatchedFiles::stamp(const fs::path& path) const {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return "missing";
    if (!S_ISDIR(status.st_mode))
        return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    std::string names;
    try {
        for (const fs::path& entry : list_folder(path))
            if (!ignored_.contains(entry)) names += entry.filename().native() + "/";
    } catch (const Error&) {
        return "unreadable";
    }
    return names;
}

void WatchedFiles::add(const fs::path& path) {
    const fs::path full = full_path(path);
    // An archive's files are removed after each run. The archive itself is watched.
    if (!Location(full).is_plain_path()) return;
    const std::lock_guard lock(mutex_);
    for (const fs::path& each : {full, is_folder(full) ? full : full.parent_path()})
        if (!stamps_.contains(each)) stamps_[each] = stamp(each);
}

void WatchedFiles::add(const ProblemDefinition& problem, const std::vector<TestDefinition>& tests,
                       const std::vector<Submission>& submissions, const ProgramLoader& loader) {
    const auto add_program = [&](const ProgramSource& source) {
        add(source.path);
        if (!fs::exists(source.path) || !loader.language_of(source)) return;
        try {
            const ProgramPtr program = loader.load(source);
            for (const SourceFile& file : program->files) add(file.origin.path());
        } catch (const SubmissionError&) {
            // Judging it will say so.
        }
    };
    add(problem.folder / "problem.yaml");
    for (const TestDefinition& test : tests) {
        for (const auto& blob : {test.input, test.answer})
            if (blob && !blob->path().empty()) add(blob->path());
        if (test.origin.is_plain_path()) add(test.origin.path());
        if (test.generation && !test.generation->spec) add(test.generation->generator.path);
    }
    for (const Submission& solution : submissions) add_program(solution.source);
    for (const RefereeSource& checker : problem.checkers) add_program(checker.source);
    if (problem.interactor) add_program(problem.interactor->source);
    if (problem.reference) add(problem.reference->path);
}

bool WatchedFiles::take_changes() {
    const std::lock_guard lock(mutex_);
    bool changed = false;
    for (auto& [path, old] : stamps_) {
        std::string now = stamp(path);
        changed |= now != old;
        old = std::move(now);
    }
    return changed;
}

}  // namespace gavel

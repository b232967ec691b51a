#pragma once

#include <functional>
#include <mutex>

#include "base/cancellation.hpp"
#include "model/problem.hpp"
#include "toolchain/program_loader.hpp"

namespace gavel {

/// The files that a run depends on. They are polled by name, which also sees an editor that saves by renaming, and
/// works on network and container mounts. Safe to use from two threads.
class WatchedFiles {
public:
    /// The ignored files, such as the reports, never count as new in a folder.
    explicit WatchedFiles(std::set<fs::path> ignored) : ignored_(std::move(ignored)) {}

    /// A file's content, or the names in a folder. Its folder's names are watched too.
    void add(const fs::path& path);
    void add(const ProblemDefinition& problem, const std::vector<TestDefinition>& tests,
             const std::vector<Submission>& submissions, const ProgramLoader& loader);

    /// Whether anything changed since it was added or since the last call.
    bool take_changes();

private:
    std::string stamp(const fs::path& path) const;

    std::set<fs::path> ignored_;
    std::mutex mutex_;
    std::map<fs::path, std::string> stamps_;
};

/// Calls `round` now and after every change to the files. Its cancellation is requested once it is out of date. Ends
/// only by throwing Cancelled.
[[noreturn]] void repeat_on_changes(WatchedFiles& files, const Cancellation& interrupt,
                                    const std::function<void(const Cancellation& outdated)>& round);

}  // namespace gavel

// What bench and verify share: baselines, and saving times.
#pragma once

#include "app/session.hpp"
#include "perf/records.hpp"

namespace gavel {

constexpr std::string_view git_prefix = "git:";

/// Finds the snapshots that were saved under the name. With `one_solution`, a lone snapshot serves whatever its path.
BaselineFinder saved_baselines(const std::string& name, const HistoryPlace& place, bool one_solution);

/// Records each solution that is measured, if the request says to save them.
class Saver {
public:
    Saver(const Tracking& tracking, HistoryPlace place, Session& session);

    /// For `BenchOptions::on_measured`. The saver must outlive it.
    decltype(BenchOptions::on_measured) on_measured();
    void finish();

private:
    std::optional<std::string> name_;
    HistoryPlace place_;
    Session& session_;
    std::optional<Recorder> recorder_;
    /// By folder.
    std::map<fs::path, GitState> states_;
};

void warn_of_weak_comparisons(const BenchResult& bench, Diagnostics& diagnostics);

}  // namespace gavel

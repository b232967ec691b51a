#pragma once

#include "judge/judgement.hpp"
#include "perf/bench.hpp"
#include "perf/git.hpp"
#include "perf/timing.hpp"
#include "store/history.hpp"

namespace gavel {

/// The path under which a history that belongs to `root` knows a solution.
std::string history_path_of(const fs::path& solution, const fs::path& root);

/// Makes the records of one history. Stored times drift, so it measures each solution against an earlier record too.
class Recorder {
public:
    /// Refuses a file that is not a history.
    Recorder(const fs::path& file, fs::path root, const Languages& languages);

    void add(const std::string& name, const BuiltProgram& solution, const GitState& git, const Measurement& measurement,
             const RatioMeter& ratio_to);
    /// Whether the source has a record of that very commit, on tests of these names.
    bool has(const fs::path& source, const std::string& commit, const PreparedProblem& problem) const;
    /// Stores what has been added, whole or not at all. Returns how many records that is.
    std::size_t save();

private:
    const HistoryRecord* anchor_for(const HistoryRecord& record) const;

    fs::path file_;
    fs::path root_;
    const Languages& languages_;
    std::vector<HistoryRecord> records_;
    std::size_t stored_;
};

ProgramPtr restore_program(const Snapshot& snapshot);

struct TrendPoint {
    /// An index into HistoryResult::records.
    std::size_t record = 0;
    /// The time over the level before it, only where it moved beyond the drift of stored times.
    std::optional<double> shift{};
    /// Which of "compiler", "flags" and "tests" differ from the point before.
    Strings changed{};
};

/// One solution of one problem on one kind of machine, in the order of its commits. It has at least one point.
struct Trend {
    std::string path;
    std::string problem;
    std::string machine;
    std::vector<TrendPoint> points{};
};

struct HistoryResult {
    /// In the order of their commits, with paths as seen from the current folder.
    std::vector<HistoryRecord> records;
    /// By path, then problem, then machine.
    std::vector<Trend> trends{};
};

/// The language's flags, then the user's.
Strings all_flags(const HistoryRecord& record);

HistoryResult trace_trends(std::vector<HistoryRecord> records);

}  // namespace gavel

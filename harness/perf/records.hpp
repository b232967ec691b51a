#pragma once

#include "judge/judgement.hpp"
#include "perf/timing.hpp"
#include "store/history.hpp"

namespace gavel {

/// The path under which a history that belongs to `root` knows a solution.
std::string history_path_of(const fs::path& solution, const fs::path& root);

HistoryRecord make_record(const std::string& name, const BuiltProgram& solution, const Language& language,
                          const Measurement& measurement, const fs::path& root);

ProgramPtr restore_program(const Snapshot& snapshot);

struct TrendPoint {
    /// An index into HistoryResult::records.
    std::size_t record = 0;
    /// The time over the level before it, only where it moved beyond the drift of stored times.
    std::optional<double> shift{};
    /// Which of "compiler", "flags" and "tests" differ from the point before.
    Strings changed{};
};

/// One solution of one problem on one machine, oldest first. It has at least one point.
struct Trend {
    std::string path;
    std::string problem;
    std::string machine;
    std::vector<TrendPoint> points{};
};

struct HistoryResult {
    /// Oldest first, with paths as seen from the current folder.
    std::vector<HistoryRecord> records;
    /// By path, then problem, then machine.
    std::vector<Trend> trends{};
};

/// The language's flags, then the user's.
Strings all_flags(const HistoryRecord& record);

HistoryResult trace_trends(std::vector<HistoryRecord> records);

}  // namespace gavel

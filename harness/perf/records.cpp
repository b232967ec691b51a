#include "perf/records.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <thread>
#include <tuple>

#include "base/files.hpp"
#include "perf/git.hpp"
#include "stats/shifts.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {
namespace {

Snapshot snapshot_of(const Program& program, const Language& language) {
    Snapshot snapshot{program.language, {}, program.sources, program.entry, language.flags, program.flags};
    for (const SourceFile& file : program.files) snapshot.files.push_back({file.name, file.content});
    return snapshot;
}

std::string describe_machine() {
    utsname system{};
    ::uname(&system);
    std::string processor = system.machine;
    for (const std::string& line : split_lines(Blob::from_file("/proc/cpuinfo").read(4096)))
        if (line.starts_with("model name")) processor = trim(std::string_view(line).substr(line.find(':') + 1));
    return fmt::format("{} ({}, {})", system.nodename, processor,
                       count_of(std::thread::hardware_concurrency(), "core"));
}

}  // namespace

std::string history_path_of(const fs::path& solution, const fs::path& root) {
    return full_path(solution).lexically_relative(full_path(root));
}

HistoryRecord make_record(const std::string& name, const BuiltProgram& solution, const Language& language,
                          const Measurement& measurement, const fs::path& root) {
    const GitState git = git_state(full_path(solution.source.path()).parent_path());
    return {name,
            now_in_utc() + "Z",
            git.commit,
            git.dirty,
            describe_machine(),
            toolchain_version(language, value_or_throw(find_toolchain(language))),
            measurement.problem,
            history_path_of(solution.source.path(), root),
            measurement.cpu_ms,
            measurement.memory_kib,
            measurement.tests,
            snapshot_of(*solution.program, language),
            measurement.tests_digest};
}

ProgramPtr restore_program(const Snapshot& snapshot) {
    Program program{snapshot.language, {}, snapshot.sources, snapshot.entry, snapshot.flags, snapshot.base_flags};
    for (const NamedBlob& file : snapshot.files) program.files.push_back({file.name, file.content});
    return finish_program(std::move(program));
}

namespace {

Strings changes_between(const HistoryRecord& before, const HistoryRecord& after) {
    Strings changed;
    if (before.compiler != after.compiler) changed.emplace_back("compiler");
    if (all_flags(before) != all_flags(after)) changed.emplace_back("flags");
    const bool inputs_differ =
        !before.tests_digest.empty() && !after.tests_digest.empty() && before.tests_digest != after.tests_digest;
    if (inputs_differ || !std::equal(before.tests.begin(), before.tests.end(), after.tests.begin(), after.tests.end(),
                                     [](const TestFigures& a, const TestFigures& b) { return a.name == b.name; }))
        changed.emplace_back("tests");
    return changed;
}

Trend trend_through(const std::vector<std::size_t>& indices, const std::vector<HistoryRecord>& records) {
    const HistoryRecord& first = records[indices.front()];
    Trend trend{first.path, first.problem, first.machine};
    ShiftFinder shifts;
    for (const std::size_t index : indices) {
        TrendPoint point{index};
        if (!trend.points.empty()) point.changed = changes_between(records[trend.points.back().record], records[index]);
        // A sum over other tests says nothing about the solution.
        if (contains(point.changed, "tests")) shifts = {};
        point.shift = shifts.add(records[index].cpu_ms);
        trend.points.push_back(std::move(point));
    }
    return trend;
}

}  // namespace

Strings all_flags(const HistoryRecord& record) {
    Strings flags = record.snapshot.base_flags;
    append(flags, record.snapshot.flags);
    return flags;
}

HistoryResult trace_trends(std::vector<HistoryRecord> records) {
    std::map<std::tuple<std::string, std::string, std::string>, std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < records.size(); ++i)
        groups[{records[i].path, records[i].problem, records[i].machine}].push_back(i);
    HistoryResult history{std::move(records)};
    for (const auto& group : groups) history.trends.push_back(trend_through(group.second, history.records));
    return history;
}

}  // namespace gavel

#include "perf/records.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <thread>
#include <tuple>

#include "base/digest.hpp"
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

/// Without the host's name, which a CI runner has anew each time.
std::string kind_of_machine(const std::string& machine) {
    const std::size_t start = machine.find(" (");
    return start != std::string::npos && machine.ends_with(')') ? machine.substr(start + 2, machine.size() - start - 3)
                                                                : machine;
}

}  // namespace

std::string history_path_of(const fs::path& solution, const fs::path& root) {
    return full_path(solution).lexically_relative(full_path(root));
}

Recorder::Recorder(const fs::path& file, fs::path root, const Languages& languages)
    : file_(file),
      root_(std::move(root)),
      languages_(languages),
      records_(History(file, History::Access::read).list()),
      stored_(records_.size()) {}

/// The first of the latest records that are all at one level, so that errors do not add up from save to save.
const HistoryRecord* Recorder::anchor_for(const HistoryRecord& record) const {
    const HistoryRecord *latest = nullptr, *anchor = nullptr;
    for (auto other = records_.rbegin(); other != records_.rend(); ++other) {
        if (other->path != record.path || other->problem != record.problem ||
            (!other->tests_digest.empty() && other->tests_digest != record.tests_digest))
            continue;
        if (!latest) latest = &*other;
        const double ratio = other->level_ms / latest->level_ms;
        if (other->scale != latest->scale || std::max(ratio, 1 / ratio) >= least_paired_shift_factor) break;
        anchor = &*other;
    }
    return anchor;
}

void Recorder::add(const std::string& name, const BuiltProgram& solution, const GitState& git,
                   const Measurement& measurement, const RatioMeter& ratio_to) {
    const Language& language = languages_.named(solution.language);
    HistoryRecord record{name,
                         now_in_utc() + "Z",
                         git.commit,
                         git.dirty,
                         describe_machine(),
                         toolchain_version(language, value_or_throw(find_toolchain(language))),
                         measurement.problem,
                         history_path_of(solution.source.path(), root_),
                         measurement.cpu_ms,
                         measurement.memory_kib,
                         measurement.tests,
                         snapshot_of(*solution.program, language),
                         measurement.tests_digest,
                         measurement.cpu_ms,
                         random_name(),
                         git.time,
                         git.depth};
    if (const HistoryRecord* anchor = anchor_for(record); anchor && languages_.find(anchor->snapshot.language)) {
        Snapshot snapshot = anchor->snapshot;
        if (anchor->id) snapshot.files = History(file_, History::Access::read).files_of(*anchor);
        if (const auto ratio =
                ratio_to({.id = anchor->name, .program = restore_program(snapshot), .language = snapshot.language})) {
            record.level_ms = anchor->level_ms * *ratio;
            record.scale = anchor->scale;
        }
    }
    records_.push_back(std::move(record));
}

bool Recorder::has(const fs::path& source, const std::string& commit, const PreparedProblem& problem) const {
    const std::string path = history_path_of(source, root_);
    return std::ranges::any_of(records_, [&](const HistoryRecord& record) {
        return record.commit == commit && !record.dirty && record.path == path && record.problem == problem.name &&
               std::ranges::equal(record.tests, problem.tests, {}, &TestFigures::name, &Test::name);
    });
}

std::size_t Recorder::save() {
    const std::vector<HistoryRecord> added(records_.begin() + stored_, records_.end());
    if (!added.empty()) History(file_, History::Access::write).add(added);
    stored_ = records_.size();
    return added.size();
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
    Trend trend{first.path, first.problem, kind_of_machine(first.machine)};
    ShiftFinder shifts, paired_shifts;
    std::string scale;
    for (const std::size_t index : indices) {
        TrendPoint point{index};
        if (!trend.points.empty()) point.changed = changes_between(records[trend.points.back().record], records[index]);
        // A sum over other tests says nothing about the solution.
        if (contains(point.changed, "tests")) shifts = ShiftFinder();
        const bool is_paired = std::exchange(scale, records[index].scale) == records[index].scale && !scale.empty();
        if (!is_paired) paired_shifts = ShiftFinder(least_paired_shift_factor, 0);
        const auto paired = paired_shifts.add(records[index].level_ms), stored = shifts.add(records[index].cpu_ms);
        point.shift = is_paired ? paired : stored;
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
    // Paired ratios hold from one kind of machine to another.
    std::map<std::string, std::string> machine_of_scale;
    for (const HistoryRecord& record : records)
        machine_of_scale.try_emplace(record.scale, kind_of_machine(record.machine));
    std::ranges::stable_sort(records, {}, [](const HistoryRecord& record) {
        return std::pair(record.commit_time.empty() ? record.time : record.commit_time, record.commit_depth);
    });
    for (std::size_t i = 0; i < records.size(); ++i) {
        const HistoryRecord& record = records[i];
        const std::string machine =
            record.scale.empty() ? kind_of_machine(record.machine) : machine_of_scale[record.scale];
        groups[{record.path, record.problem, machine}].push_back(i);
    }
    HistoryResult history{std::move(records)};
    for (const auto& group : groups) history.trends.push_back(trend_through(group.second, history.records));
    return history;
}

}  // namespace gavel

#include "perf/trend.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "stats/ratio.hpp"
#include "stats/shifts.hpp"

namespace gavel {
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

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "cli/history_option.hpp"
#include "perf/trend.hpp"

namespace gavel {
namespace {

bool is_under(const HistoryRecord& record, const std::string& path) {
    return is_within(full_path(record.path), full_path(path));
}

void run(const Invocation& invocation, Report& report) {
    const Strings paths = invocation.arguments.all("PATH");
    HistoryPlace place = history_place(invocation.arguments);
    if (!paths.empty() && !is_file(place.file)) place = history_place(invocation.arguments, paths.front());

    std::vector<HistoryRecord> records = History(place.file, History::Access::read).list();
    if (records.empty())
        report.remarks.push_back(
            fmt::format("Nothing is recorded in {}. Record times with gavel bench --save NAME.", place.file.native()));
    for (HistoryRecord& record : records) record.path = shown_path(full_path(place.root / record.path));
    for (const std::string& path : paths)
        if (!records.empty() &&
            std::none_of(records.begin(), records.end(), [&](const auto& record) { return is_under(record, path); }))
            report.diagnostics.push_back(
                warning("nothing is recorded for this path", "gavel history with no path lists everything", path));
    if (!paths.empty())
        std::erase_if(records, [&](const HistoryRecord& record) {
            return std::none_of(paths.begin(), paths.end(), [&](const auto& path) { return is_under(record, path); });
        });
    report.history = trace_trends(std::move(records));
}

}  // namespace

Command history_command() {
    return {"history", "Show recorded timings, and where they changed", "gavel history solutions/prime-path",
            Options{{"PATH", "", "A solution, or a folder of them (default: all)", Option::Count::any},
                    history_option_declaration()},
            run};
}

}  // namespace gavel

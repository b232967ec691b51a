#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

constexpr std::size_t recent_saves = 20;
constexpr int bar_columns = 12;

/// Bars start at zero, so that drift looks as small as it is.
std::string bar(double share) {
    constexpr const char* eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const int length = share > 0 ? static_cast<int>(std::ceil(std::min(share, 1.0) * bar_columns * 8)) : 0;
    std::string text;
    for (int i = 0; i < length / 8; ++i) text += "█";
    return text + eighths[length % 8];
}

Cell change_cell(const TrendPoint& point) {
    Strings notes;
    Tone tone = Tone::caution;
    if (point.shift) {
        const bool slower = *point.shift > 1;
        notes.push_back(slower ? fmt::format("▲ {:.1f}× slower", *point.shift)
                               : fmt::format("▼ {:.1f}× faster", 1 / *point.shift));
        tone = slower ? Tone::bad : Tone::good;
    }
    if (!point.changed.empty()) notes.push_back("new " + join(point.changed, ", "));
    return {join(notes, "; "), tone};
}

std::string render_trend(const Trend& trend, const std::vector<HistoryRecord>& records, const Style& style) {
    std::vector<TrendPoint> shown;
    double longest = 0;
    for (std::size_t i = 0; i < trend.points.size(); ++i) {
        const TrendPoint& point = trend.points[i];
        if (i > 0 && i + recent_saves < trend.points.size() && !point.shift && point.changed.empty()) continue;
        shown.push_back(point);
        longest = std::max(longest, records[point.record].level_ms);
    }
    std::vector<Row> rows;
    for (const TrendPoint& point : shown) {
        const HistoryRecord& record = records[point.record];
        rows.push_back({{record.name},
                        {record.commit.substr(0, 7) + (record.dirty ? "+" : ""), Tone::faint},
                        {(record.commit_time.empty() || record.dirty ? record.time : record.commit_time).substr(0, 10),
                         Tone::faint},
                        {fmt::format("{:.1f} ms", record.level_ms)},
                        {fmt::format("{:.1f} MiB", static_cast<double>(record.memory_kib) / 1024)},
                        {bar(longest > 0 ? record.level_ms / longest : 0), Tone::accent},
                        change_cell(point)});
    }
    const std::string place = trend.problem + (trend.problem.empty() ? "on " : " on ") + trend.machine;
    std::string text = paint(printable_line(trend.path), Tone::strong, style) + "  " +
                       paint(printable_line(place), Tone::faint, style) + '\n';
    text += render_table({{"name", Align::left, 8},
                          {"commit"},
                          {"date"},
                          {"cpu", Align::right},
                          {"memory", Align::right},
                          {""},
                          {"change"}},
                         std::move(rows), style);
    if (const std::size_t hidden = trend.points.size() - shown.size())
        text += paint("  Not shown: " + count_of(hidden, "older save") + " with no change", Tone::faint, style) + '\n';
    return text;
}

}  // namespace

std::string render_history(const HistoryResult& history, const Style& style) {
    Strings sections;
    for (const Trend& trend : history.trends) sections.push_back(render_trend(trend, history.records, style));
    sections.push_back(
        paint("Each save is timed beside an earlier one, and steps of 10% are marked.", Tone::faint, style) + '\n');
    return join(sections, "\n");
}

}  // namespace gavel

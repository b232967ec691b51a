#include <fmt/core.h>

#include <algorithm>

#include "base/display.hpp"
#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_moved_tests = 3;

std::string profile_table(const Profile& profile, const Style& style) {
    constexpr std::size_t most_rows = 6;
    const Metric metric = profile.counts_instructions ? Metric::instructions : Metric::cpu;
    std::vector<Row> rows;
    for (const FunctionCost& each : profile.functions) {
        if (rows.size() == most_rows ||
            (!rows.empty() && each.candidate - each.baseline < profile.flame.candidate / 200))
            break;
        const std::string place = !each.caller.empty() ? "from " + each.caller
                                  : each.line          ? fmt::format("{}:{}", each.file, each.line)
                                                       : each.file;
        const std::string share = fmt::format("{:.0f}%", 100 * each.candidate / profile.flame.candidate);
        rows.push_back({{cut_to_width(printable_line(each.name), 40)},
                        {profile.is_difference ? cost_text(each.baseline, metric) : share},
                        {cost_text(each.candidate, metric)},
                        {place}});
    }
    const std::string heading =
        fmt::format("  {} on test {}, by function\n", profile.counts_instructions ? "Instructions" : "Time",
                    printable_line(profile.test));
    return paint(heading, Tone::faint, style) +
           render_table({{"function"},
                         {profile.is_difference ? "baseline" : "share", Align::right},
                         {profile.is_difference ? "candidate" : "cost", Align::right},
                         {"place"}},
                        rows, style);
}

std::string comparison_section(const TimingComparison& comparison, double threshold, const Style& style) {
    const bool bad = comparison.has_regressed(), open = comparison.change == Change::inconclusive;
    const Tone tone = comparison.change == Change::slower ? Tone::bad : open ? Tone::caution : Tone::good;
    const RatioEstimate& estimate = comparison.estimate;
    std::string text =
        fmt::format("{} {}: {} against {}\n", bad ? paint("✗", Tone::bad, style) : paint(open ? "?" : "✓", tone, style),
                    paint(printable_line(comparison.candidate), Tone::strong, style),
                    paint(change_name(comparison.change), tone, style), printable_line(comparison.baseline));
    if (comparison.pairs == 0) return text + "  They are built from the same inputs, so nothing was timed.\n";
    if (!comparison.slower_test.empty())
        text += "  Test " + printable_line(comparison.slower_test) + " is clearly slower by itself.\n";
    text += fmt::format("  {:<12} {:.3f} ×  ({:.3f} to {:.3f}; {}; threshold {:g}%)\n",
                        comparison.metric == Metric::cpu ? "cpu time" : "instructions", estimate.ratio, estimate.low,
                        estimate.high, count_of(comparison.pairs, "pair"), threshold * 100);
    text += fmt::format("  {:<12} {:.3f} ×  ({} to {}){}\n", "peak memory", comparison.memory_ratio(),
                        format_bytes(comparison.baseline_memory), format_bytes(comparison.candidate_memory),
                        comparison.memory_regressed() ? paint("  a regression", Tone::bad, style) : "");
    if (open && !comparison.too_short)
        text += "  The interval does not decide. Allow more --seconds, or use --metric instructions.\n";
    if (comparison.change == Change::same) return text;
    std::vector<Row> rows;
    for (const auto& [name, before, after] : comparison.tests)
        if (rows.size() < most_moved_tests)
            rows.push_back({{name},
                            {cost_text(before, comparison.metric)},
                            {cost_text(after, comparison.metric)},
                            {fmt::format("{:+.1f}%", 100 * (after / std::max(before, 1e-3) - 1))}});
    return text + render_table({{"moved most", Align::left, 12},
                                {"baseline", Align::right},
                                {"candidate", Align::right},
                                {"change", Align::right}},
                               rows, style);
}

std::string measurement_table(const std::vector<Measurement>& measurements, const Style& style) {
    std::vector<Row> rows;
    for (const Measurement& each : measurements) {
        const auto slowest =
            std::ranges::max_element(each.tests, [](const auto& a, const auto& b) { return a.cpu_ms < b.cpu_ms; });
        rows.push_back({{each.path},
                        {cost_text(each.cpu_ms, Metric::cpu)},
                        {cost_text(slowest->cpu_ms, Metric::cpu)},
                        {slowest->name},
                        {format_bytes(each.memory_kib * kib)}});
    }
    return render_table({{"solution", Align::left, 24},
                         {"all tests", Align::right},
                         {"slowest", Align::right},
                         {"on test", Align::left, 10},
                         {"memory", Align::right}},
                        rows, style);
}

}  // namespace

std::string cost_text(double cost, Metric metric) {
    if (metric == Metric::cpu) return format_duration(from_seconds(cost / 1000));
    return cost < 1e6 ? fmt::format("{:.0f}", cost) : fmt::format("{:.2f} M", cost / 1e6);
}

std::string render_bench(const BenchResult& bench, const Style& style) {
    Strings sections;
    if (!bench.measurements.empty()) sections.push_back(measurement_table(bench.measurements, style));
    for (const Measurement& each : bench.measurements)
        if (each.profile)
            sections.push_back(paint(printable_line(each.path), Tone::strong, style) + '\n' +
                               profile_table(*each.profile, style));
    for (const TimingComparison& each : bench.comparisons)
        sections.push_back(comparison_section(each, bench.threshold, style) +
                           (each.profile ? profile_table(*each.profile, style) : ""));
    if (!bench.growth.empty()) sections.push_back(render_growth(bench.growth, style));
    return join(sections, "\n");
}

}  // namespace gavel

#include <fmt/core.h>

#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

constexpr std::size_t shown_points = 8;

/// A prediction deserves no more than two digits.
std::string rough_time(double ms) {
    struct Unit {
        const char* name;
        double ms;
        double most;
    };
    constexpr Unit units[] = {
        {"ms", 1, 1000}, {"s", 1e3, 600}, {"min", 6e4, 120}, {"h", 3.6e6, 48}, {"days", 8.64e7, 365}};
    for (const Unit& unit : units)
        if (const double count = ms / unit.ms; count < unit.most)
            return count < 10 ? fmt::format("{:.2g} {}", count, unit.name) : fmt::format("{:.0f} {}", count, unit.name);
    return "over a year";
}

std::string at_size(const Growth& growth, std::int64_t size) {
    return fmt::format("at {} = {}", growth.size_name, size);
}

std::string headline(const Growth& growth) {
    Strings parts;
    if (growth.crashed())
        return verdict_name(growth.stop->verdict) + (growth.stop->size ? " " + at_size(growth, growth.stop->size) : "");
    if (!growth.fit)
        parts.emplace_back("too slow on the smallest input");
    else
        parts.push_back(growth.fit->flat ? "no growth seen" : "about " + growth_name(growth.fit->growth));
    if (const auto time = growth.ms_at_largest())
        parts.push_back(rough_time(*time) + " " + at_size(growth, growth.largest_size));
    parts.push_back(fmt::format("limit {:g} s", growth.limit_ms / 1000));
    return join(parts, ", ");
}

Strings notes(const Growth& growth) {
    Strings lines;
    if (growth.crashed())
        lines = printable_lines(growth.stop->message);
    else if (growth.stop)
        lines.push_back(
            printable_line(fmt::format("TLE {}: {}", at_size(growth, growth.stop->size), growth.stop->message)));
    if (!growth.fit || growth.crashed()) return lines;
    if (growth.fit->flat)
        lines.emplace_back("All the times are just start-up, or other work that does not depend on the size.");
    else if (growth.fit->poor)
        lines.emplace_back("The fit is poor: too few times rise above start-up, or they follow no usual curve.");
    if (growth.ms_at_largest())
        lines.emplace_back(growth.reached_largest() ? "The time at the largest size was measured."
                                                    : "The time at the largest size is a prediction.");
    return lines;
}

std::string point_table(const Growth& growth, const Style& style) {
    const auto exact_time = [](double ms) { return format_duration(from_seconds(ms / 1000)); };
    std::vector<Row> rows;
    for (std::size_t i = growth.points.size() - std::min(growth.points.size(), shown_points); i < growth.points.size();
         ++i) {
        const auto& [size, time] = growth.points[i];
        rows.push_back(
            {{std::to_string(size)}, {exact_time(time)}, {exact_time(growth.fit->ms_at(size)), Tone::faint}});
    }
    return render_table({{growth.size_name, Align::right}, {"cpu time", Align::right}, {"curve", Align::right}}, rows,
                        style);
}

std::string growth_section(const Growth& growth, const Style& style) {
    const bool fine = growth.reached_largest() && !growth.stop;
    const Tone tone = growth.stop ? Tone::bad : fine ? Tone::good : Tone::caution;
    std::string text = fmt::format("{} {}: {}\n",
                                   paint(growth.stop ? "✗"
                                         : fine      ? "✓"
                                                     : "!",
                                         tone, style),
                                   paint(printable_line(growth.path), Tone::strong, style),
                                   paint(printable_line(headline(growth)), tone, style));
    if (growth.fit) text += point_table(growth, style);
    for (const std::string& line : notes(growth)) text += "  " + line + "\n";
    return text;
}

}  // namespace

std::string render_growth(const std::vector<Growth>& growths, const Style& style) {
    std::string text;
    for (const Growth& growth : growths) text += growth_section(growth, style) + "\n";
    return text + "The outputs were not checked.\n";
}

}  // namespace gavel

#include <fmt/core.h>

#include <algorithm>

#include "report/sections.hpp"
#include "report/table.hpp"

namespace gavel {

std::string render_catches(const ProblemResult& problem, const Style& style) {
    std::vector<Row> rows;
    for (const SolutionResult& solution : problem.solutions) {
        if (solution.caught_by.empty()) continue;
        Strings names;
        for (const std::size_t test : solution.caught_by) names.push_back(problem.test_names[test]);
        const bool is_weak = solution.caught_by_is_complete && names.size() == 1;
        rows.push_back({{std::filesystem::path(solution.path).filename()},
                        {std::to_string(names.size()) + (solution.caught_by_is_complete ? "" : "+"),
                         is_weak ? Tone::caution : Tone::plain},
                        {join(names, " "), Tone::faint}});
    }
    return rows.empty()
               ? ""
               : render_table(
                     {{"wrong solution", Align::left, 24}, {"caught by", Align::right}, {"tests", Align::left, 20}},
                     rows, style);
}

std::string render_time_margin(const TimeMargin& margin, const Style& style) {
    const auto name = [](const std::string& path) {
        return printable_line(std::filesystem::path(path).filename().native());
    };
    std::string text = fmt::format("  The slowest solution in time takes {} ({}).",
                                   format_duration(margin.slowest_accepted), name(margin.accepted_path));
    if (!margin.too_slow_path.empty())
        text += fmt::format("\n  The fastest too-slow one takes {}{} ({}), {:.3g} × as long.",
                            margin.is_lower_bound ? "at least " : "", format_duration(margin.fastest_too_slow),
                            name(margin.too_slow_path),
                            to_seconds(margin.fastest_too_slow) / std::max(to_seconds(margin.slowest_accepted), 1e-4));
    return paint(text, Tone::faint, style) + '\n';
}

}  // namespace gavel

#include <fmt/core.h>

#include "report/sections.hpp"
#include "report/table.hpp"

namespace gavel {
namespace {

std::string score_text(double score) {
    return fmt::format("{:.6g}", score);
}

Cell group_cell(const GroupResult& result, const GroupSummary& group) {
    if (result.verdict == Verdict::SKIPPED) return {"–", Tone::faint};
    if (result.verdict != Verdict::AC)
        return {(result.score != 0 ? score_text(result.score) + " " : "") + verdict_name(result.verdict), Tone::bad};
    return {group.best == 0 ? "AC" : score_text(result.score),
            group.best && result.score != *group.best ? Tone::caution : Tone::good};
}

}  // namespace

std::string render_scores(const ProblemResult& problem, const Style& style) {
    if (problem.groups.empty()) return {};
    std::vector<Column> columns{{"score by group", Align::left, 20}};
    std::vector<Row> rows(problem.solutions.size() + 1);
    rows.front().push_back({"best", Tone::faint});
    for (std::size_t i = 0; i < problem.solutions.size(); ++i)
        rows[i + 1].push_back({std::filesystem::path(problem.solutions[i].path).filename()});
    // The whole problem is the first group, and the last column.
    for (std::size_t turn = 1; turn <= problem.groups.size(); ++turn) {
        const std::size_t index = turn % problem.groups.size();
        const GroupSummary& group = problem.groups[index];
        if (index && !group.has_tests) continue;
        columns.push_back({index ? replace_all(group.name, "secret/", "") : "total", Align::right});
        rows.front().push_back({group.best ? score_text(*group.best) : "", Tone::faint});
        for (std::size_t i = 0; i < problem.solutions.size(); ++i) {
            const SolutionResult& solution = problem.solutions[i];
            rows[i + 1].push_back((index ? solution.groups.empty() : !solution.score) ? Cell{"–", Tone::faint}
                                  : index ? group_cell(solution.groups[index], group)
                                          : Cell{score_text(*solution.score), Tone::strong});
        }
    }
    return render_table(columns, std::move(rows), style);
}

}  // namespace gavel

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

}  // namespace gavel

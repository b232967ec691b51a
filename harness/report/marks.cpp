#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "report/html_data.hpp"
#include "report/renderers.hpp"
#include "stats/ratio.hpp"

namespace gavel {
namespace {

/// For each test that anybody failed, how many did, the most first.
std::vector<std::pair<std::string, std::size_t>> failures_by_test(const ProblemResult& problem) {
    std::vector<std::pair<std::string, std::size_t>> counts;
    for (std::size_t test = 0; test < problem.test_names.size(); ++test) {
        const auto has_failed = [&](const SolutionResult& solution) {
            return run_failures().contains(solution.tests[test].verdict);
        };
        if (const auto count = std::ranges::count_if(problem.solutions, has_failed))
            counts.emplace_back(problem.test_names[test], count);
    }
    std::ranges::stable_sort(counts, std::greater(), &std::pair<std::string, std::size_t>::second);
    return counts;
}

std::size_t count_programs_that_ran(const ProblemResult& problem) {
    return std::ranges::count_if(problem.solutions, [](const SolutionResult& each) {
        return each.verdict == Verdict::AC || run_failures().contains(each.verdict);
    });
}

std::string remarks_on(const Student& student) {
    Strings remarks = student.notes;
    if (!student.same_as.empty()) remarks.push_back("The same code as " + join_first_few(student.same_as, ", ") + ".");
    if (student.is_late) remarks.insert(remarks.begin(), "Late.");
    return join(remarks, " ");
}

std::string marks_summary(const ClassMarks& marks) {
    std::vector<double> given;
    for (const Student& student : marks.students)
        if (student.mark) given.push_back(*student.mark);
    const std::string students = count_of(marks.students.size(), "student");
    if (given.empty()) return "Marked none of " + students + ".";
    return fmt::format("Marked {}{}. The median is {} of {}, and {} got every mark.",
                       given.size() < marks.students.size() ? fmt::format("{} of ", given.size()) : "", students,
                       mark_text(median(given)), mark_text(marks.out_of), std::ranges::count(given, marks.out_of));
}

}  // namespace

std::string mark_text(std::optional<double> mark) {
    return mark ? fmt::format("{}", std::round(*mark * 100) / 100) : "";
}

std::string render_marks(const ClassMarks& marks, const ProblemResult& problem, const Style& style) {
    std::vector<Row> rows;
    for (const Student& student : marks.students) {
        const Tone tone = student.status == "AC" ? Tone::good : student.mark > 0 ? Tone::caution : Tone::bad;
        rows.push_back({{student.name},
                        {student.id},
                        {mark_text(student.mark)},
                        {student.status, tone},
                        {remarks_on(student), Tone::faint}});
    }
    std::string text =
        render_table(
            {{"student", Align::left, 20}, {"id"}, {"mark", Align::right}, {"status"}, {"notes", Align::left, 20}},
            rows, style) +
        '\n';
    const std::size_t ran = count_programs_that_ran(problem);
    Strings hardest;
    for (const auto& [test, count] : failures_by_test(problem))
        if (2 * count > ran) hardest.push_back(fmt::format("{} ({} of {})", test, count, ran));
    if (!hardest.empty()) text += "Most programs failed " + printable_line(join_first_few(hardest, ", ")) + ".\n";
    return text + marks_summary(marks) + '\n';
}

Value page_marks(const ClassMarks& marks, const ProblemResult& problem) {
    const auto student_value = [](const Student& each) {
        return Value::map({{"name", page_text(each.name)},
                           {"id", page_text(each.id)},
                           {"mark", each.mark},
                           {"status", each.status},
                           {"remarks", page_text(remarks_on(each))}});
    };
    const auto test_value = [](const auto& each) {
        return Value::map({{"name", page_text(each.first)}, {"failures", each.second}});
    };
    return Value::map({{"summary", marks_summary(marks)},
                       {"out_of", marks.out_of},
                       {"ran", count_programs_that_ran(problem)},
                       {"students", Value::list(marks.students, student_value)},
                       {"failed_tests", Value::list(failures_by_test(problem), test_value)}});
}

}  // namespace gavel

#include <fmt/core.h>

#include <algorithm>

#include "base/display.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

/// Without it, Excel reads the file in the machine's legacy code page. It trips scripts, so ASCII goes without.
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::size_t max_message_width = 300;

bool may_start_formula(char c) {
    return c == '=' || c == '+' || c == '-' || c == '@';
}

/// Many spreadsheets split at semicolons or tabs whatever the quotes say, so a cell may start after those too.
std::string text_cell(std::string_view bytes) {
    std::string cell;
    bool at_start = true;
    for (const char c : printable(bytes)) {
        if (at_start && may_start_formula(c)) cell += '\'';
        at_start = c == ';' || c == '\t' || c == '\n' || (at_start && (c == ' ' || c == '"'));
        cell += c;
    }
    if (cell.find_first_of(",;\"\t\n") == std::string::npos) return cell;
    return '"' + replace_all(cell, "\"", "\"\"") + '"';
}

Strings row_of(const ProblemResult& problem, const SolutionResult& solution) {
    std::size_t passed = 0;
    Duration cpu{};
    std::uint64_t memory_bytes = 0;
    bool ran = false;
    for (const TestResult& test : solution.tests) {
        passed += test.verdict == Verdict::AC;
        ran |= test.verdict != Verdict::SKIPPED && test.verdict != Verdict::CE;
        cpu = std::max(cpu, test.cpu);
        memory_bytes = std::max(memory_bytes, test.memory_bytes);
    }
    return {text_cell(solution.path),
            text_cell(solution.language),
            verdict_name(solution.verdict),
            std::to_string(passed),
            std::to_string(problem.test_names.size()),
            solution.score ? fmt::format("{}", *solution.score) : "",
            ran ? fmt::format("{:.1f}", to_milliseconds(cpu)) : "",
            ran ? std::to_string(memory_bytes / kib) : "",
            text_cell(problem.name),
            text_cell(solution.expected),
            solution.as_expected ? "true" : "false",
            solution.first_failure ? text_cell(problem.test_names.at(*solution.first_failure)) : "",
            text_cell(short_message(solution))};
}

std::string marks_csv(const ClassMarks& marks) {
    std::string text = "student,id,mark,out_of,status";
    for (const std::string& part : marks.parts) text += "," + text_cell(part);
    text += ",late,same_as,notes\r\n";
    for (const Student& student : marks.students) {
        Strings cells{text_cell(student.name), text_cell(student.id), mark_text(student.mark), mark_text(marks.out_of),
                      student.status};
        for (const double part : student.part_marks) cells.push_back(student.mark ? mark_text(part) : "");
        append(cells, {student.is_late ? "true" : "false", text_cell(join_first_few(student.same_as, ", ")),
                       text_cell(join(student.notes, " "))});
        text += join(cells, ",") + "\r\n";
    }
    return text;
}

Strings comparison_cells(const BenchResult& bench, const SolutionResult& solution) {
    const auto found = std::ranges::find(bench.comparisons, solution.path, &TimingComparison::candidate);
    return found == bench.comparisons.end()
               ? Strings(2)
               : Strings{fmt::format("{:.4f}", found->estimate.ratio), change_name(found->change)};
}

}  // namespace

std::string short_message(const SolutionResult& solution) {
    const bool from_test = solution.message.empty() && solution.first_failure;
    const Strings lines =
        split_lines(from_test ? solution.tests.at(*solution.first_failure).message : solution.message);
    if (lines.empty()) return {};
    return cut_to_width(printable(lines[solution.verdict == Verdict::CE ? first_error_line(lines) : 0]),
                        max_message_width);
}

namespace {

std::string solutions_csv(const Report& report) {
    std::string text =
        "path,language,verdict,passed,total,score,cpu_ms,memory_kib,problem,expected,as_expected,first_failure,message";
    text += report.bench ? ",ratio,result\r\n" : "\r\n";
    for (const ProblemResult& problem : report.problems) {
        for (const SolutionResult& solution : problem.solutions) {
            Strings cells = row_of(problem, solution);
            if (report.bench) append(cells, comparison_cells(*report.bench, solution));
            text += join(cells, ",") + "\r\n";
        }
    }
    return text;
}

}  // namespace

std::string render_csv(const Report& report) {
    const std::string text = report.marks ? marks_csv(*report.marks) : solutions_csv(report);
    const bool is_ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
    return is_ascii ? text : std::string(byte_order_mark) + text;
}

}  // namespace gavel

// A summary for a pull request.
#include <fmt/core.h>
#include <algorithm>

#include "base/display.hpp"
#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

/// GitHub cuts a comment off at 65,536 characters.
constexpr std::size_t most_markdown_rows = 60, longest_markdown_cell = 200;

/// Users' text. Inside <code> it is never a link, a mention or an emoji.
std::string as_code(std::string_view bytes) {
    std::string text;
    for (const char c : cut_to_width(printable_line(bytes), longest_markdown_cell)) {
        if (c == '<' || c == '>' || c == '&')
            text += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
        else
            text += (contains("\\`*_[]()|~$!#@:", std::string_view(&c, 1)) ? "\\" : "") + std::string(1, c);
    }
    return text.empty() ? "" : "<code>" + text + "</code>";
}

std::string markdown_table(const Strings& headings, const std::vector<Strings>& rows) {
    if (rows.empty()) return "";
    std::string text = "\n| " + join(headings, " | ") + " |\n|" + join(Strings(headings.size(), "---"), "|") + "|\n";
    for (std::size_t i = 0; i < std::min(rows.size(), most_markdown_rows); ++i)
        text += "| " + join(rows[i], " | ") + " |\n";
    return rows.size() > most_markdown_rows ? text + fmt::format("\nAnd {} more.\n", rows.size() - most_markdown_rows)
                                            : text;
}

std::string solutions_table(const Report& report) {
    std::vector<Strings> surprises, others;
    for (const ProblemResult& problem : report.problems) {
        for (const SolutionResult& solution : problem.solutions) {
            if (solution.verdict == Verdict::AC && (report.bench || report.verified)) continue;
            const std::string test = solution.first_failure ? problem.test_names[*solution.first_failure] : "";
            (solution.as_expected ? others : surprises)
                .push_back({as_code(solution.path), verdict_name(solution.verdict),
                            solution.as_expected ? "yes" : "**no**", as_code(test), as_code(short_message(solution))});
        }
    }
    append(surprises, others);
    return markdown_table({"solution", "verdict", "as expected", "first failure", "message"}, surprises);
}

std::string timing_tables(const BenchResult& bench) {
    constexpr std::size_t most_functions = 3;
    std::vector<TimingComparison> comparisons = bench.comparisons;
    std::ranges::stable_partition(comparisons, &TimingComparison::has_regressed);
    std::vector<Strings> compared, functions, measured, grown;
    for (const TimingComparison& each : comparisons) {
        const std::string result = change_name(each.change) +
                                   (each.slower_test.empty() ? "" : " on " + as_code(each.slower_test)) +
                                   (each.memory_regressed() ? ", more memory" : "");
        compared.push_back({as_code(each.candidate), as_code(each.baseline),
                            each.has_regressed() ? "**" + result + "**" : result,
                            fmt::format("{:.3f}", each.estimate.ratio),
                            fmt::format("{:.3f} to {:.3f}", each.estimate.low, each.estimate.high)});
        for (std::size_t i = 0; each.profile && i < std::min(each.profile->functions.size(), most_functions); ++i) {
            const FunctionCost& function = each.profile->functions[i];
            const Metric metric = each.profile->counts_instructions ? Metric::instructions : Metric::cpu;
            functions.push_back({as_code(each.candidate), as_code(function.name),
                                 as_code(fmt::format("{}:{}", function.file, function.line)),
                                 cost_text(function.baseline, metric), cost_text(function.candidate, metric)});
        }
    }
    for (const Measurement& each : bench.measurements)
        measured.push_back(
            {as_code(each.path), cost_text(each.cpu_ms, Metric::cpu), format_bytes(each.memory_kib * kib)});
    for (const Growth& each : bench.growth)
        grown.push_back(
            {as_code(each.path),
             each.fit ? as_code(growth_name(each.fit->growth)) + (each.fit->poor ? ", a poor fit" : "") : "",
             each.stop ? verdict_name(each.stop->verdict) : ""});
    return markdown_table({"candidate", "baseline", "result", "ratio", "interval"}, compared) +
           markdown_table({"candidate", "function", "place", "before", "after"}, functions) +
           markdown_table({"solution", "CPU time", "memory"}, measured) +
           markdown_table({"solution", "growth", "failure"}, grown);
}

std::string stress_table(const StressResult& stress) {
    std::vector<Strings> rows;
    rows.reserve(stress.failures.size());
    for (const StressFailure& failure : stress.failures)
        rows.push_back({as_code(failure.path), verdict_name(failure.result.verdict), as_code(failure.result.message),
                        as_code(failure.input)});
    return fmt::format("\n{} tried, with seed {}.\n", count_of(stress.iterations, "input"), stress.seed) +
           markdown_table({"solution", "verdict", "message", "input"}, rows);
}

}  // namespace

std::string render_markdown(const Report& report) {
    const int status = exit_status(report);
    const bool is_undecided = report.bench && std::ranges::count(report.bench->comparisons, Change::inconclusive,
                                                                 &TimingComparison::change) > 0;
    std::string text = fmt::format("### gavel {}: {}\n", report.command,
                                   status == 1    ? "✗ failed"
                                   : status != 0  ? "✗ not finished"
                                   : is_undecided ? "? undecided"
                                                  : "✓ passed");
    if (report.verified)
        text += fmt::format("\n{}: {}.\n", count_of(report.verified->size(), "test program"),
                            count_statuses(*report.verified));
    for (const std::string& line : report.bisect ? bisect_lines(*report.bisect) : Strings())
        text += "\n" + as_code(line) + '\n';
    text += solutions_table(report);
    if (report.bench) text += timing_tables(*report.bench);
    if (report.stress) text += stress_table(*report.stress);
    std::vector<Strings> diagnostics;
    diagnostics.reserve(report.diagnostics.size());
    for (const Diagnostic& each : report.diagnostics)
        diagnostics.push_back({each.severity == Severity::error ? "**error**" : "warning", as_code(one_line(each))});
    return text + markdown_table({"kind", "message"}, diagnostics);
}

}  // namespace gavel

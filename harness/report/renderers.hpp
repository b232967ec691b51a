#pragma once

#include "model/results.hpp"
#include "report/paint.hpp"
#include "report/report.hpp"

namespace gavel {

/// Everything but the diagnostics.
std::string render_terminal(const Report& report, const Style& style);
std::string render_diagnostics(const Diagnostics& diagnostics, const Style& style);
std::string render_csv(const Report& report);
std::string render_google_benchmark(const Report& report);
std::string render_html(const Report& report);
std::string render_json(const Report& report);
std::string render_junit(const Report& report);
std::string render_markdown(const Report& report);

struct ReportFormat {
    const char* option;
    /// With its article, for the help.
    const char* title;
    /// The commands that offer it. Empty means all.
    std::string_view commands;
    std::string (*render)(const Report&);
};

/// JSON comes last, so that it can tell of a failure to write the others.
constexpr ReportFormat report_formats[] = {
    {"--csv", "a CSV", "judge test bench verify bisect mark", render_csv},
    {"--benchmark-json", "a Google Benchmark", "bench", render_google_benchmark},
    {"--junit", "a JUnit XML", "judge test stress bench verify bisect", render_junit},
    {"--markdown", "a Markdown", "judge test stress bench verify bisect", render_markdown},
    {"--html", "an HTML", "judge test stress bench history verify bisect audit mark", render_html},
    {"--json", "a JSON", "", render_json},
};

/// The parts of the terminal report that belong to one command each.
std::string render_machine(const MachineCheck& machine, const std::string& isolation, const Style& style);
/// A line for each guess, or one that says that there is none.
std::string render_guesses(const InferredSpec& spec, const Style& style);
/// Only a run that was `completed` vouches for the solutions that did not fail.
std::string render_stress(const StressResult& stress, bool completed, const Style& style);
std::string render_audit(const AuditResult& audit, bool completed, const Style& style);
std::string render_marks(const ClassMarks& marks, const ProblemResult& problem, const Style& style);
/// A file for each student, with the data of sample tests only.
std::vector<NamedBlob> render_feedback(const ClassMarks& marks, const ProblemResult& problem);
/// With at most two decimals. Empty if there is none.
std::string mark_text(std::optional<double> mark);
std::string render_batch(const BatchResult& batch);
std::string render_bench(const BenchResult& bench, const Style& style);
/// The programs that were not accepted, and then how many have each status.
std::string render_verified(const std::vector<VerifiedProgram>& programs, bool is_good, const Style& style);
/// Such as "3 AC, 490 UNCHANGED".
std::string count_statuses(const std::vector<VerifiedProgram>& programs);
/// Plain sentences, and a line for each commit. None if it could not tell.
Strings bisect_lines(const BisectResult& bisect);
/// A time in milliseconds, or a number of instructions.
std::string cost_text(double cost, Metric metric);
/// One line: for a compiler's output, its first error.
std::string short_message(const SolutionResult& solution);
std::string render_history(const HistoryResult& history, const Style& style);
std::string render_growth(const std::vector<Growth>& growths, const Style& style);
/// Nothing unless the problem is scored.
std::string render_scores(const ProblemResult& problem, const Style& style);
/// Nothing unless some solution is wrong on purpose.
std::string render_catches(const ProblemResult& problem, const Style& style);
std::string render_time_margin(const TimeMargin& margin, const Style& style);
std::string render_validation(const std::vector<InputCheck>& checks, const Style& style);
/// The last line of `judge` and `test`, which claims only what was checked.
std::string render_summary(const Report& report, const Style& style);

std::size_t count_tests(const SolutionResult& solution, Verdict verdict);

/// A row for each solution.
std::string render_solution_table(const ProblemResult& problem, bool with_promises, const Style& style);

/// A row for each test if they are few, else for the first failures.
std::string render_test_table(const ProblemResult& problem, const SolutionResult& solution, const Style& style);

/// Whether the command found out anything about any solution. If not, an earlier report is worth more.
bool has_findings(const Report& report);

/// Throws if the file is a source, a test or a part of a package. A report's option that lacks its value takes the next
/// word, which may be the user's work.
void refuse_to_overwrite_work(const std::string& option, const fs::path& path);

}  // namespace gavel

#include <fmt/core.h>

#include "base/display.hpp"
#include "report/evidence.hpp"
#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_detailed_solutions = 5;
constexpr std::size_t most_unchecked_outputs = 10;

std::string problem_heading(const ProblemResult& problem, const Style& style) {
    const std::string facts =
        fmt::format("{} · {} · {}", count_of(problem.test_names.size(), "test"),
                    format_duration(problem.limits.time) + (problem.time_limit_is_inferred ? " (inferred)" : ""),
                    format_bytes(problem.limits.memory_bytes));
    const std::string name = paint(printable_line(problem.name), Tone::strong, style);
    return name + (name.empty() ? "" : "  ") + paint(facts, Tone::faint, style) + '\n';
}

/// "✗ a.cpp: WA", with no line end.
std::string verdict_heading(std::string_view path, Verdict verdict, bool good, const Style& style) {
    const std::string sign = good                            ? paint("✓", Tone::good, style)
                             : verdict == Verdict::UNCHECKED ? paint("?", Tone::caution, style)
                                                             : paint("✗", Tone::bad, style);
    return fmt::format("{} {}: {}", sign, paint(printable_line(path), Tone::strong, style),
                       paint(verdict_name(verdict), tone_of(verdict), style));
}

std::string warnings_field(const SolutionResult& solution, const Style& style) {
    constexpr std::size_t most_lines = 20, longest_line = 400;
    Strings lines = printable_lines(solution.warnings);
    const std::size_t hidden = lines.size() - std::min(lines.size(), most_lines);
    lines.resize(lines.size() - hidden);
    for (std::string& line : lines) line = cut_to_width(line, longest_line);
    if (hidden) lines.push_back(paint("… " + count_of(hidden, "more line"), Tone::faint, style));
    return render_field("warnings", lines, style);
}

std::string case_details(const FailingCase& failing, const Style& style) {
    const std::string which = fmt::format("Case {} of {}", failing.number, failing.total);
    std::string text =
        paint(
            failing.fails_alone
                ? "  " + which + " fails alone too:"
                : "  " + which + " fails only after the cases before it, so some state is not reset. Alone it passes:",
            Tone::strong, style) +
        '\n';
    if (failing.fails_alone) text += render_message(failing.message, style);
    return failing.evidence ? text + render_evidence(*failing.evidence, Shown::everything, style, !failing.fails_alone)
                            : text;
}

Strings verbose_sections(const ProblemResult& problem, const Style& style) {
    Strings sections;
    for (const SolutionResult& solution : problem.solutions) {
        for (std::size_t i = 0; i < solution.tests.size(); ++i) {
            const TestResult& test = solution.tests[i];
            if (!test.evidence) continue;
            const bool passed = test.verdict == Verdict::AC;
            sections.push_back(
                fmt::format("{} on test {}\n{}{}", verdict_heading(solution.path, test.verdict, passed, style),
                            printable_line(problem.test_names.at(i)), render_message(test.message, style),
                            render_evidence(*test.evidence, Shown::in_full, style, passed)));
        }
        if (solution.as_expected && !solution.warnings.empty()) sections.push_back(warnings_field(solution, style));
    }
    return sections;
}

/// It follows the solution's own output, so it is brief.
std::string run_section(const SolutionResult& solution, const Style& style) {
    const TestResult& run = solution.tests.front();
    if (solution.as_expected)
        return paint(fmt::format("{} · {}", format_duration(run.cpu), format_bytes(run.memory_bytes)), Tone::faint,
                     style) +
               '\n';
    if (solution.verdict == Verdict::JE) return "";
    return verdict_heading(solution.path, solution.verdict, false, style) + '\n' +
           (solution.verdict == Verdict::CE ? render_compile_error(solution.message, style)
                                            : render_message(run.message, style)) +
           warnings_field(solution, style);
}

std::string bundle_section(const CheckedBundle& bundle, const Style& style) {
    if (bundle.compile_error)
        return paint("✗ The bundle does not compile alone", Tone::bad, style) + '\n' +
               render_compile_error(*bundle.compile_error, style);
    return paint(fmt::format("✓ {} in {}, which compiles alone", count_of(bundle.files.size(), "file"),
                             format_bytes(bundle.text.size())),
                 Tone::good, style) +
           '\n';
}

std::string failure_details(const Report& report, const ProblemResult& problem, const SolutionResult& solution,
                            const Style& style) {
    const bool with_promise = report.command == "judge";
    const TestResult* test = nullptr;
    std::string text = verdict_heading(solution.path, solution.verdict, false, style);
    if (solution.first_failure && solution.verdict != Verdict::CE) {
        test = &solution.tests.at(*solution.first_failure);
        text += " on test " + printable_line(problem.test_names.at(*solution.first_failure));
    }
    if (with_promise && solution.verdict != Verdict::JE) text += ", but promised " + printable_line(solution.expected);
    text += '\n';
    if (test && !contains(solution.message, test->message)) text += render_message(test->message, style);
    // The diagnosis may be the hint, which has its own place.
    if (!test || !test->evidence || solution.message != test->evidence->hint)
        text += solution.verdict == Verdict::CE ? render_compile_error(solution.message, style)
                                                : render_message(solution.message, style);
    const FailingCase* failing = test ? test->failing_case.get() : nullptr;
    const bool shows_test = test && test->evidence && !report.verbose && !(failing && failing->fails_alone);
    if (shows_test) text += render_evidence(*test->evidence, failing ? Shown::without_input : Shown::everything, style);
    if (failing) text += case_details(*failing, style);
    text += warnings_field(solution, style);
    if (!solution.rerun_command.empty()) text += render_field("rerun", {printable_line(solution.rerun_command)}, style);
    return text;
}

/// A JE after the first failure decides the exit status, but not the solution's verdict.
std::string later_judge_error(const ProblemResult& problem, const SolutionResult& solution, const Style& style) {
    if (solution.verdict == Verdict::JE) return {};
    for (std::size_t i = 0; i < solution.tests.size(); ++i) {
        if (solution.tests[i].verdict != Verdict::JE) continue;
        return fmt::format("{} on test {}\n{}", verdict_heading(solution.path, Verdict::JE, false, style),
                           printable_line(problem.test_names.at(i)), render_message(solution.tests[i].message, style));
    }
    return {};
}

Strings unchecked_outputs(const ProblemResult& problem, const Style& style) {
    Strings sections;
    std::size_t hidden = 0;
    for (const SolutionResult& solution : problem.solutions) {
        for (std::size_t i = 0; i < solution.tests.size(); ++i) {
            const TestResult& test = solution.tests[i];
            if (test.verdict != Verdict::UNCHECKED) continue;
            if (!test.evidence || sections.size() == most_unchecked_outputs) {
                ++hidden;
                continue;
            }
            sections.push_back(fmt::format(
                "{} on test {}\n{}", verdict_heading(solution.path, test.verdict, false, style),
                printable_line(problem.test_names.at(i)), render_evidence(*test.evidence, Shown::output_alone, style)));
        }
    }
    if (hidden)
        sections.push_back(paint("Not shown: " + count_of(hidden, "unchecked output"), Tone::faint, style) + '\n');
    return sections;
}

/// Last on the screen, after every table, because this is what the user must act on.
Strings failure_sections(const Report& report, const Style& style) {
    Strings sections;
    std::size_t failures = 0;
    for (const ProblemResult& problem : report.problems) {
        for (const SolutionResult& solution : problem.solutions) {
            std::string text = later_judge_error(problem, solution, style);
            // One that is only slower has a section of its own.
            const bool failed = !solution.as_expected && !(report.bench && solution.verdict == Verdict::AC) &&
                                solution.verdict != Verdict::UNCHECKED && solution.verdict != Verdict::SKIPPED;
            if ((!failed && text.empty()) || ++failures > most_detailed_solutions) continue;
            if (failed) text.insert(0, failure_details(report, problem, solution, style));
            sections.push_back(std::move(text));
        }
    }
    if (failures > most_detailed_solutions)
        sections.push_back(
            fmt::format("Details are shown for the first {} of {} solutions. Test one alone to see its own.\n",
                        most_detailed_solutions, failures));
    return sections;
}

std::string comparison_section(const FileComparison& comparison, const Style& style) {
    std::string text =
        verdict_heading(comparison.output_path, comparison.verdict, comparison.verdict == Verdict::AC, style);
    text += " against " + printable_line(comparison.answer_path) + '\n' + render_message(comparison.message, style);
    if (comparison.evidence) text += render_evidence(*comparison.evidence, Shown::without_input, style);
    return text;
}

}  // namespace

std::string render_terminal(const Report& report, const Style& style) {
    if (report.bundle) return bundle_section(*report.bundle, style);
    if (report.marks) {
        std::string text = render_marks(*report.marks, report.problems.front(), style);
        for (const std::string& remark : report.remarks) text += printable_line(remark) + '\n';
        return text;
    }
    if (report.command == "run") {
        std::string text = report.problems.empty() ? "" : run_section(report.problems.front().solutions.front(), style);
        for (const std::string& remark : report.remarks) text += printable_line(remark) + '\n';
        return text;
    }
    Strings sections;
    for (const ProblemResult& problem : report.problems) {
        // Bench checks the answers only on the way, so just its failures are shown.
        if (report.bench || report.verified) break;
        if (report.verbose) append(sections, verbose_sections(problem, style));
        std::string text = problem_heading(problem, style);
        if (report.command == "test" && problem.solutions.size() == 1) {
            const std::string tests = render_test_table(problem, problem.solutions.front(), style);
            if (!tests.empty()) text += tests + '\n';
        }
        sections.push_back(text + render_solution_table(problem, report.command == "judge", style));
        if (problem.time_margin) sections.back() += render_time_margin(*problem.time_margin, style);
        if (!problem.groups.empty()) sections.push_back(render_scores(problem, style));
        if (std::string catches = render_catches(problem, style); !catches.empty())
            sections.push_back(std::move(catches));
        if (!report.verbose) append(sections, unchecked_outputs(problem, style));
    }
    append(sections, failure_sections(report, style));
    if (report.comparison) sections.push_back(comparison_section(*report.comparison, style));

    if (report.machine) sections.push_back(render_machine(*report.machine, report.isolation, style));
    if (report.spec && !report.stress) sections.push_back(report.spec->text + '\n');
    if (report.validation) sections.push_back(render_validation(*report.validation, style));
    if (report.stress) sections.push_back(render_stress(*report.stress, exit_status(report) < 2, style));
    if (std::string bench = report.bench ? render_bench(*report.bench, style) : ""; !bench.empty())
        sections.push_back(std::move(bench));
    if (report.batch) sections.push_back(render_batch(*report.batch));
    if (report.audit) sections.push_back(render_audit(*report.audit, exit_status(report) < 2, style));
    if (report.history && !report.history->trends.empty()) sections.push_back(render_history(*report.history, style));
    std::string closing;
    for (const std::string& remark : report.remarks) closing += join(printable_lines(remark), "\n") + '\n';
    if (report.verified && !report.verified->empty())
        closing += render_verified(*report.verified, exit_status(report) == 0, style);
    for (const std::string& line : report.bisect ? bisect_lines(*report.bisect) : Strings())
        closing += printable_line(line) + '\n';
    if (!report.problems.empty() && !report.bench && !report.verified) closing += render_summary(report, style);
    if (!report.next_command.empty())
        closing += paint("To look for an input that breaks it: ", Tone::faint, style) +
                   printable_line(report.next_command) + '\n';
    if (!closing.empty()) sections.push_back(closing);
    return join(sections, "\n");
}

namespace {

std::string place_of(const Diagnostic& diagnostic) {
    if (diagnostic.file.empty()) return {};
    return printable_line(diagnostic.file.text()) + (diagnostic.line > 0 ? ":" + std::to_string(diagnostic.line) : "") +
           ":";
}

}  // namespace

std::string render_diagnostics(const Diagnostics& diagnostics, const Style& style) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) {
        text += diagnostic.severity == Severity::error ? paint("error:", Tone::bad, style)
                                                       : paint("warning:", Tone::caution, style);
        if (!diagnostic.file.empty()) text += " " + paint(place_of(diagnostic), Tone::strong, style);
        text += " " + join(printable_lines(diagnostic.message), "\n    ") + '\n';
        if (diagnostic.help.empty()) continue;
        text += "  " + paint("help:", Tone::accent, style) + " " +
                join(printable_lines(diagnostic.help), "\n        ") + '\n';
    }
    return text;
}

std::string render_validation(const std::vector<InputCheck>& checks, const Style& style) {
    std::string text;
    std::size_t legal = 0;
    for (const auto& [path, rejection] : checks) {
        legal += !rejection;
        if (rejection)
            text += fmt::format(
                "{} {}{}\n{}", paint("✗", Tone::bad, style), paint(printable_line(path), Tone::strong, style),
                rejection->line ? fmt::format(":{}", rejection->line) : "", render_message(rejection->message, style));
    }
    const bool all = legal == checks.size();
    return text +
           paint(fmt::format("{} {} of {} legal", all ? "✓" : "✗", legal, count_of(checks.size(), "input")),
                 all ? Tone::good : Tone::bad, style) +
           '\n';
}

namespace {

Row row_of(const Capability& capability, const std::string& note) {
    if (capability.available) return {{"✓", Tone::good}, {capability.name}, {note}};
    return {{"✗", Tone::bad}, {capability.name}, {capability.remedy, Tone::caution}};
}

}  // namespace

std::string render_machine(const MachineCheck& machine, const std::string& isolation, const Style& style) {
    std::vector<Row> tiers, languages;
    for (const Capability& tier : machine.tiers) {
        tiers.push_back(row_of(tier, tier.name == isolation ? "used by default" : "available"));
        if (!tier.available) tiers.push_back({{}, {}, {tier.problem, Tone::faint}});
    }
    languages.reserve(machine.languages.size());
    for (const Capability& language : machine.languages) languages.push_back(row_of(language, language.version));
    return render_table({{""}, {"isolation"}, {"state"}}, tiers, style) + "\n" +
           render_table({{""}, {"language"}, {"version, or how to get it"}}, languages, style);
}

}  // namespace gavel

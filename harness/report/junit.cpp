#include <fmt/core.h>

#include "base/display.hpp"
#include "report/evidence.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

/// XML 1.0 cannot hold control characters, invalid UTF-8, U+FFFE or U+FFFF, even escaped.
std::string xml(std::string_view bytes) {
    constexpr std::pair<const char*, const char*> escapes[] = {{"&", "&amp;"},
                                                               {"<", "&lt;"},
                                                               {">", "&gt;"},
                                                               {"\"", "&quot;"},
                                                               {"\n", "&#10;"},
                                                               {"\xEF\xBF\xBE", "\\ufffe"},
                                                               {"\xEF\xBF\xBF", "\\uffff"}};
    std::string text = printable(bytes);
    for (const auto& [raw, escaped] : escapes) text = replace_all(text, raw, escaped);
    return text;
}

struct Case {
    std::string name;
    double seconds = 0;
    /// Empty if it passed.
    std::string failure_type{};
    std::string message{};
    std::string details{};
    /// The run ended before it was judged.
    bool is_skipped = false;
};

std::string suite(const std::string& name, const std::vector<Case>& cases, const char* element = "failure") {
    std::string body;
    std::size_t failed = 0, skipped = 0;
    for (const Case& each : cases) {
        body += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}">)", xml(name), xml(each.name),
                            each.seconds);
        if (!each.failure_type.empty())
            body += fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", element, xml(each.failure_type),
                                xml(each.message), xml(each.details));
        if (each.is_skipped) body += "<skipped/>";
        skipped += each.is_skipped;
        body += "</testcase>\n";
        failed += !each.failure_type.empty();
    }
    const std::size_t errors = std::string_view(element) == "error" ? failed : 0;
    return fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}  </testsuite>\n",
        xml(name), cases.size(), failed - errors, errors, skipped, body);
}

std::string details_of(const std::string& message, const TestResult* test) {
    return message + "\n" + (test && test->evidence ? render_evidence(*test->evidence, Shown::everything, {}) : "");
}

Case case_of(const SolutionResult& solution, const ProblemResult& problem, const Report& report) {
    Case result{solution.path};
    for (const TestResult& test : solution.tests) result.seconds += to_seconds(test.cpu);
    result.is_skipped = solution.verdict == Verdict::SKIPPED;
    if (!solution.as_expected && !result.is_skipped) {
        const auto& first = solution.first_failure;
        result.failure_type = verdict_name(solution.verdict);
        result.message = fmt::format("expected {}, got {}{}", solution.expected, result.failure_type,
                                     first ? " on test " + problem.test_names[*first] : "");
        result.details = details_of(solution.message, first ? &solution.tests[*first] : nullptr);
    }
    for (std::size_t i = 0; report.bench && i < report.bench->comparisons.size(); ++i) {
        const TimingComparison& comparison = report.bench->comparisons[i];
        if (comparison.candidate != solution.path ||
            (comparison.change != Change::slower && !comparison.memory_regressed()))
            continue;
        result.failure_type = "regression";
        result.message = fmt::format("{:.3f} × the cost and {:.2f} × the memory of {}", comparison.estimate.ratio,
                                     comparison.memory_ratio(), comparison.baseline);
    }
    return result;
}

std::vector<Case> stress_cases(const StressResult& stress) {
    std::vector<Case> cases;
    for (const std::string& path : stress.solutions) {
        Case& each =
            cases.emplace_back(Case{.name = path, .seconds = stress.seconds, .is_skipped = !stress.is_complete});
        for (const StressFailure& failure : stress.failures)
            if (failure.path == path)
                each = {path, stress.seconds, verdict_name(failure.result.verdict), "fails on " + failure.input_file,
                        details_of(failure.result.message, &failure.result)};
    }
    return cases;
}

std::vector<Case> growth_cases(const std::vector<Growth>& growths) {
    std::vector<Case> cases;
    for (const Growth& growth : growths) {
        Case& each = cases.emplace_back(Case{growth.path});
        if (!growth.stop) continue;
        each.failure_type = verdict_name(growth.stop->verdict);
        each.message = each.failure_type;
        if (growth.stop->size) each.message += fmt::format(" at {} = {}", growth.size_name, growth.stop->size);
        each.details = growth.stop->message;
    }
    return cases;
}

}  // namespace

std::string render_junit(const Report& report) {
    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gavel\">\n";
    for (const ProblemResult& problem : report.problems) {
        std::vector<Case> cases;
        cases.reserve(problem.solutions.size());
        for (const SolutionResult& solution : problem.solutions) cases.push_back(case_of(solution, problem, report));
        text += suite(problem.name, cases);
    }
    if (report.stress) text += suite("stress", stress_cases(*report.stress));
    if (report.bench && !report.bench->growth.empty()) text += suite("growth", growth_cases(report.bench->growth));
    // Without these, a problem that could not be judged at all would look like a pass.
    std::vector<Case> errors;
    for (const Diagnostic& each : report.diagnostics)
        if (each.severity == Severity::error)
            errors.push_back({each.file.empty() ? "gavel" : each.file, 0, "error", each.message, one_line(each)});
    return text + (errors.empty() ? "" : suite("gavel", errors, "error")) + "</testsuites>\n";
}

}  // namespace gavel

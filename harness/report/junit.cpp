#include <fmt/core.h>
#include <pugixml.hpp>

#include <sstream>

#include "base/display.hpp"
#include "report/evidence.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

/// XML 1.0 cannot hold control characters, invalid UTF-8, U+FFFE or U+FFFF, even escaped.
std::string xml_text(std::string_view bytes) {
    return replace_all(replace_all(printable(bytes), "\xEF\xBF\xBE", "\\ufffe"), "\xEF\xBF\xBF", "\\uffff");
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

void add_suite(pugi::xml_node root, const std::string& name, const std::vector<Case>& cases,
               std::string_view element = "failure") {
    pugi::xml_node suite = root.append_child("testsuite");
    std::size_t failed = 0, skipped = 0;
    for (const Case& each : cases) {
        pugi::xml_node node = suite.append_child("testcase");
        node.append_attribute("classname") = xml_text(name).c_str();
        node.append_attribute("name") = xml_text(each.name).c_str();
        node.append_attribute("time") = fmt::format("{:.3f}", each.seconds).c_str();
        if (each.is_skipped) node.append_child("skipped");
        skipped += each.is_skipped;
        if (each.failure_type.empty()) continue;
        ++failed;
        pugi::xml_node failure = node.append_child(element.data());
        failure.append_attribute("type") = each.failure_type.c_str();
        failure.append_attribute("message") = xml_text(each.message).c_str();
        failure.text() = xml_text(each.details).c_str();
    }
    suite.append_attribute("name") = xml_text(name).c_str();
    suite.append_attribute("tests") = cases.size();
    suite.append_attribute("failures") = element == "failure" ? failed : 0;
    suite.append_attribute("errors") = element == "error" ? failed : 0;
    suite.append_attribute("skipped") = skipped;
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
        if (comparison.candidate != solution.path || !comparison.has_regressed()) continue;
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
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node root = document.append_child("testsuites");
    root.append_attribute("name") = "gavel";
    for (const ProblemResult& problem : report.problems) {
        std::vector<Case> cases;
        cases.reserve(problem.solutions.size());
        for (const SolutionResult& solution : problem.solutions) cases.push_back(case_of(solution, problem, report));
        add_suite(root, problem.name, cases);
    }
    std::vector<Case> not_judged;
    for (const VerifiedProgram& program : report.verified.value_or(std::vector<VerifiedProgram>())) {
        if (contains({"UNCHANGED", "IGNORED", "MISSING"}, program.status))
            not_judged.push_back({.name = program.path, .is_skipped = true});
    }
    if (!not_judged.empty()) add_suite(root, "not judged", not_judged);
    if (report.stress) add_suite(root, "stress", stress_cases(*report.stress));
    if (report.bench && !report.bench->growth.empty()) add_suite(root, "growth", growth_cases(report.bench->growth));
    // Without these, a problem that could not be judged at all would look like a pass.
    std::vector<Case> errors;
    for (const Diagnostic& each : report.diagnostics)
        if (each.severity == Severity::error)
            errors.push_back(
                {each.file.empty() ? "gavel" : each.file.text(), 0, "error", each.message, one_line(each)});
    if (!errors.empty()) add_suite(root, "gavel", errors, "error");
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace gavel

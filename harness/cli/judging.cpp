#include "cli/judging.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "check/excerpt.hpp"
#include "cli/problem_options.hpp"
#include "exec/test_files.hpp"
#include "sandbox/isolation.hpp"

namespace gavel {
namespace {

void keep_only(const Strings& wanted, Problem& problem) {
    const auto matches = [](const Test& test, const std::string& name) {
        return test.name == name || test.name.starts_with(name + "/");
    };
    Strings names;
    for (const Test& test : problem.tests) names.push_back(test.name);
    for (const std::string& name : wanted)
        if (std::none_of(problem.tests.begin(), problem.tests.end(),
                         [&](const Test& test) { return matches(test, name); }))
            throw Error(fmt::format("{} has no test named '{}'", problem.name, name),
                        fmt::format("did you mean '{}'?", nearest_word(name, names)));
    problem.scoring.reset();
    std::erase_if(problem.tests, [&](const Test& test) {
        return std::none_of(wanted.begin(), wanted.end(), [&](const std::string& name) { return matches(test, name); });
    });
}

void report_judge_errors(const ProblemResult& problem, const SolutionResult& solution, Diagnostics& diagnostics) {
    const auto broken = std::find_if(solution.tests.begin(), solution.tests.end(),
                                     [](const TestResult& test) { return test.verdict == Verdict::JE; });
    if (broken != solution.tests.end())
        diagnostics.push_back({fmt::format("cannot be judged on test {}: {}",
                                           problem.test_names[broken - solution.tests.begin()], broken->message),
                               "this is not the solution's fault: fix the checker, the test or the machine",
                               solution.path});
    else if (solution.verdict == Verdict::JE)
        diagnostics.push_back({"cannot be judged: " + solution.message, "", solution.path});
}

void report_unchecked(const Problem& problem, bool is_error, Diagnostics& diagnostics) {
    if (!problem.checkers.empty() || problem.interactor) return;
    Strings names;
    for (const Test& test : problem.tests)
        if (!test.answer) names.push_back(test.name);
    if (names.empty()) return;
    const bool all = names.size() == problem.tests.size();

    diagnostics.push_back({fmt::format("{} cannot be checked, for lack of an answer: {}",
                                       count_of(names.size(), "test"), join_first_few(names, ", ")),
                           "add the answers (1.ans beside 1.in), a checker program or a reference solution",
                           shown_path(problem.folder), 0, is_error || all ? Severity::error : Severity::warning});
}

void warn_if_exposed(const Problem& problem, Diagnostics& diagnostics) {
    const fs::path real = fs::weakly_canonical(full_path(problem.folder));
    for (const std::string& path : system_paths())
        if (is_within(real, path))
            diagnostics.push_back(warning("solutions can read these tests, as they can all of " + path,
                                          "move the tests to another place", problem.folder));
}

std::string as_operand(const std::string& path) {
    return shell_quote(path.starts_with('-') ? "./" + path : path);
}

}  // namespace

Options judging_options() {
    return problem_options() +
           Options{{"--only", "TEST", "Run only this test or folder of tests; may be repeated"},
                   {"--run-all", "", "Go on after a failed test"},
                   {"--stop-early", "", "Skip the tests after a failed one"},
                   sanitize_option_declaration()} +
           engine_options();
}

JudgeOptions read_judge_options(const Arguments& arguments, bool stop_early_by_default) {
    arguments.allow_one_of({"--run-all", "--stop-early"});
    return {line_ends_option(arguments),
            arguments.has("--stop-early") || (stop_early_by_default && !arguments.has("--run-all")),
            arguments.has("--sanitize")};
}

void report_verdicts(const Problem& problem, const ProblemResult& result, Report& report) {
    for (const SolutionResult& solution : result.solutions) {
        if (!solution.as_expected) report.exit_status = std::max(report.exit_status, 1);
        report_judge_errors(result, solution, report.diagnostics);
    }
    warn_if_exposed(problem, report.diagnostics);
    report_unchecked(problem, report.command == "judge", report.diagnostics);
}

void judge_into_report(Problem& problem, const JudgeOptions& options, const std::string& where, Engine& engine,
                       const Invocation& invocation, Report& report) {
    if (invocation.arguments.has("--only")) keep_only(invocation.arguments.all("--only"), problem);
    const auto tell_diagnostics = [&] { append(report.diagnostics, problem.diagnostics); };
    try {
        report.problems.push_back(
            judge_problem(problem, options, engine.loader(), engine.executor(), invocation.progress));
    } catch (const Error&) {
        tell_diagnostics();
        throw;
    }
    tell_diagnostics();
    ProblemResult& result = report.problems.back();
    for (SolutionResult& solution : result.solutions)
        if (solution.first_failure && is_file(solution.path))
            solution.rerun_command = fmt::format(
                "gavel test {}{}{}{} --only {}", as_operand(solution.path), where,
                problem.time_limit_is_inferred ? fmt::format(" --time-limit {}", to_seconds(problem.limits.time)) : "",
                repeated_options(invocation.arguments), shell_quote(result.test_names[*solution.first_failure]));
    for (const Test& test : problem.tests) {
        if (!invocation.arguments.has("--html")) break;
        TextSource text(*test.input, LineEnds::lf);
        result.test_inputs.push_back(take_excerpt(text));
    }
    report_verdicts(problem, result, report);
}

}  // namespace gavel

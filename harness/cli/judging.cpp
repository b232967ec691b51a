#include "cli/judging.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "check/excerpt.hpp"
#include "cli/problem_options.hpp"
#include "exec/test_files.hpp"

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
    std::vector<Test> kept = problem.tests;
    std::erase_if(kept, [&](const Test& test) {
        return std::none_of(wanted.begin(), wanted.end(), [&](const std::string& name) { return matches(test, name); });
    });
    problem.replace_tests(std::move(kept));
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

void warn_of_tolerated_integers(const ProblemResult& problem, const SolutionResult& solution,
                                Diagnostics& diagnostics) {
    const auto test = std::find_if(solution.tests.begin(), solution.tests.end(),
                                   [](const TestResult& each) { return each.tolerated_an_integer; });
    if (test != solution.tests.end())
        diagnostics.push_back(tolerated_integer_warning(
            fmt::format("on test {}, {}", problem.test_names[test - solution.tests.begin()], test->message),
            solution.path));
}

std::string as_operand(const std::string& path) {
    return shell_quote(path.starts_with('-') ? "./" + path : path);
}

void add_ways_to_rerun(const Problem& problem, const std::string& where, const Arguments& arguments,
                       ProblemResult& result) {
    const std::string limit =
        problem.time_limit_is_inferred ? fmt::format(" --time-limit {}", to_seconds(problem.limits.time)) : "";
    for (SolutionResult& solution : result.solutions)
        if (solution.first_failure && is_file(solution.path))
            solution.rerun_command =
                fmt::format("gavel test {}{}{}{} --only {}", as_operand(solution.path), where, limit,
                            repeated_options(arguments), shell_quote(result.test_names[*solution.first_failure]));
}

void add_input_excerpts(const Problem& problem, ProblemResult& result) {
    for (const Test& test : problem.tests) {
        TextSource text(*test.input, LineEnds::lf);
        result.test_inputs.push_back(take_excerpt(text));
    }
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

void with_diagnostics_of(const Problem& problem, Report& report, const std::function<void()>& work) {
    try {
        work();
    } catch (...) {
        append(report.diagnostics, problem.diagnostics);
        throw;
    }
    append(report.diagnostics, problem.diagnostics);
}

void report_verdicts(const Problem& problem, const ProblemResult& result, Report& report) {
    for (const SolutionResult& solution : result.solutions) {
        if (!solution.as_expected) report.exit_status = std::max(report.exit_status, 1);
        report_judge_errors(result, solution, report.diagnostics);
        warn_of_tolerated_integers(result, solution, report.diagnostics);
    }
    report_unchecked(problem, report.command == "judge", report.diagnostics);
}

void judge_into_report(Problem& problem, const JudgeOptions& options, const std::string& where, Engine& engine,
                       const Invocation& invocation, Report& report) {
    if (invocation.arguments.has("--only")) keep_only(invocation.arguments.all("--only"), problem);
    const std::size_t position = report.problems.size();
    const auto finish_result = [&] {
        if (report.problems.size() == position) return;
        ProblemResult& result = report.problems.back();
        add_ways_to_rerun(problem, where, invocation.arguments, result);
        if (invocation.arguments.has("--html")) add_input_excerpts(problem, result);
        report_verdicts(problem, result, report);
    };
    try {
        with_diagnostics_of(problem, report, [&] {
            engine.require_hidden(problem);
            judge_problem(problem, options, engine.loader(), engine.executor(), invocation.progress, report.problems);
        });
    } catch (...) {
        finish_result();
        throw;
    }
    finish_result();
}

}  // namespace gavel

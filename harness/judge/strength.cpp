#include "judge/strength.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "exec/test_files.hpp"
#include "judge/evaluate.hpp"
#include "judge/scoring.hpp"
#include "spec/coverage.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

void find_catches(Problem& problem, std::vector<Contender>& contenders, bool probe, const TestJobs& jobs,
                  Executor& executor, Progress& progress) {
    std::vector<SolutionResult*> results;
    std::vector<Contender> wrong;
    for (Contender& contender : contenders) {
        if (contender.promise.is_accepted() || !contender.result.as_expected || contender.failed.empty()) continue;
        results.push_back(&contender.result);
        wrong.push_back(contender);
    }

    const TestFilter until_caught_twice = [&](const Contender& contender, std::size_t test) {
        const bool has_run = results[&contender - wrong.data()]->tests[test].verdict != Verdict::SKIPPED;
        return has_run || contender.failed.size() < 2 || *std::next(contender.failed.begin()) >= test;
    };
    if (probe) run_tests(wrong, problem, jobs, until_caught_twice, executor, progress);
    for (std::size_t i = 0; i < wrong.size(); ++i) {
        SolutionResult& result = *results[i];
        const auto& tests = wrong[i].result.tests;
        // The report must show the runs that it cites. A JE here is no part of judging the solution.
        for (std::size_t test = 0; test < tests.size(); ++test)
            if (result.tests[test].verdict == Verdict::SKIPPED && tests[test].verdict != Verdict::JE)
                result.tests[test] = tests[test];
        std::copy_if(wrong[i].failed.begin(), wrong[i].failed.end(), std::back_inserter(result.caught_by),
                     [&](std::size_t test) { return tests[test].verdict != Verdict::JE; });
        result.caught_by_is_complete = std::none_of(tests.begin(), tests.end(), [](const TestResult& test) {
            return test.verdict == Verdict::SKIPPED || test.verdict == Verdict::JE;
        });
        if (result.caught_by_is_complete && result.caught_by.size() == 1 && tests.size() > 1)
            problem.diagnostics.push_back(
                warning("only one test catches this: " + problem.tests[result.caught_by.front()].name,
                        "add more tests like it", result.path));
    }
}

void warn_of_duplicates(Problem& problem) {
    std::map<std::string, std::string> first_with;
    Strings duplicates;
    for (const Test& test : problem.tests) {
        if (test.static_check) continue;
        TextSource text(*test.input, LineEnds::lf);
        const auto [first, is_new] =
            first_with.try_emplace(KeyBuilder().add(sha256(text)).add_all(test.arguments).key(), test.name);
        // Groups share tests on purpose, and so does a link.
        if (!is_new && !problem.allows_points && !fs::is_symlink(test.origin))
            duplicates.push_back(test.name + " = " + first->second);
    }
    if (!duplicates.empty())
        problem.diagnostics.push_back(
            warning("duplicate tests have the same input: " + join_first_few(duplicates, "; "), "remove or vary them",
                    shown_path(problem.folder)));
}

void warn_of_unreached_bounds(Problem& problem) {
    const Spec spec = parse_spec(*problem.input_spec);
    BoundCoverage coverage(spec);
    for (const Test& test : problem.tests) {
        TextSource text(*test.input, LineEnds::lf);
        coverage.add(value_or_throw(read_input(spec, text)));
    }
    if (const Strings gaps = coverage.unreached(); !gaps.empty())
        problem.diagnostics.push_back(warning("no test reaches some bounds of the spec: " + join_first_few(gaps, "; "),
                                              "add tests at those bounds", shown_path(problem.folder)));
}

void warn_if_full_score(const Contender& contender, Problem& problem) {
    const SolutionResult& result = contender.result;
    const auto best = result.score ? best_score(problem, 0) : std::nullopt;
    if (!best || *best == 0 || std::abs(*result.score - *best) > 1e-6 || !result.as_expected ||
        !is_failure(result.verdict))
        return;
    problem.diagnostics.push_back(
        warning(fmt::format("this wrong solution gets all {:g} points, since test {} costs it none", *best,
                            problem.tests[*result.first_failure].name),
                "put a test that it fails in a group that scores", result.path));
}

void warn_if_near_the_limit(const SolutionResult& result, Problem& problem) {
    const auto slowest = std::max_element(result.tests.begin(), result.tests.end(),
                                          [](const auto& a, const auto& b) { return a.cpu < b.cpu; });
    // An inferred limit is as far from the slowest solution as the format wants.
    if (slowest->cpu > result.limits.time / 2 && !problem.time_limit_is_inferred)
        problem.diagnostics.push_back(
            warning(fmt::format("this accepted solution is near the time limit: {} of {} on test {}",
                                format_duration(slowest->cpu), format_duration(result.limits.time),
                                problem.tests[slowest - result.tests.begin()].name),
                    "raise the limit to twice its time or more", result.path));
}

}  // namespace

void assess_strength(Problem& problem, std::vector<Contender>& contenders, bool probe, const TestJobs& jobs,
                     Executor& executor, Progress& progress) {
    find_catches(problem, contenders, probe, jobs, executor, progress);
    warn_of_duplicates(problem);
    if (problem.input_spec) warn_of_unreached_bounds(problem);
    for (const Contender& contender : contenders) warn_if_full_score(contender, problem);
    for (const Contender& contender : contenders)
        if (contender.promise.is_accepted() && contender.result.verdict == Verdict::AC)
            warn_if_near_the_limit(contender.result, problem);
}

}  // namespace gavel

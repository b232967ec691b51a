#include "judge/judge.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/digest.hpp"
#include "judge/evaluate.hpp"
#include "judge/scoring.hpp"
#include "spec/coverage.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

void find_catches(const PreparedProblem& problem, std::vector<Judgement>& judgements, bool probe,
                  const Context& context) {
    std::vector<SolutionResult*> results;
    std::vector<Judgement> wrong;
    for (Judgement& judgement : judgements) {
        if (judgement.promise.is_accepted() || !judgement.result.as_expected || judgement.failed.empty()) continue;
        results.push_back(&judgement.result);
        wrong.push_back(judgement);
    }

    const TestFilter until_caught_twice = [&](const Judgement& judgement, std::size_t test) {
        const bool has_run = results[&judgement - wrong.data()]->tests[test].verdict != Verdict::SKIPPED;
        return has_run || judgement.failed.size() < 2 || *std::next(judgement.failed.begin()) >= test;
    };
    if (probe) run_tests(wrong, problem, until_caught_twice, context);
    for (std::size_t i = 0; i < wrong.size(); ++i) {
        SolutionResult& result = *results[i];
        const auto& tests = wrong[i].result.tests;
        // The report must show the runs that it cites. A JE here is no part of judging the solution.
        for (std::size_t test = 0; test < tests.size(); ++test)
            if (result.tests[test].verdict == Verdict::SKIPPED && tests[test].verdict != Verdict::JE)
                result.tests[test] = tests[test];
        std::copy_if(wrong[i].failed.begin(), wrong[i].failed.end(), std::back_inserter(result.caught_by),
                     [&](std::size_t test) { return tests[test].verdict != Verdict::JE; });
        result.caught_by_is_complete = std::ranges::none_of(tests, [](const TestResult& test) {
            return test.verdict == Verdict::SKIPPED || test.verdict == Verdict::JE;
        });
        if (result.caught_by_is_complete && result.caught_by.size() == 1 && tests.size() > 1)
            context.warn("only one test catches this: " + problem.tests[result.caught_by.front()].name,
                         "add more tests like it", result.source);
    }
}

void warn_of_duplicates(const PreparedProblem& problem, const Context& context) {
    std::map<std::string, std::string> first_with;
    Strings duplicates;
    for (const Test& test : problem.tests) {
        if (test.static_validator) continue;
        TextSource text(test.input, LineEnds::lf);
        const auto [first, is_new] =
            first_with.try_emplace(KeyBuilder().add(sha256(text)).add_all(test.arguments).key(), test.name);
        // Groups share tests on purpose, and so does a link.
        if (!is_new && !problem.allows_points && !fs::is_symlink(test.origin.path()))
            duplicates.push_back(test.name + " = " + first->second);
    }
    if (!duplicates.empty())
        context.warn("duplicate tests have the same input: " + join_first_few(duplicates, "; "), "remove or vary them",
                     problem.folder);
}

void warn_of_unreached_bounds(const PreparedProblem& problem, const Context& context) {
    const Spec spec = parse_spec(*problem.input_spec);
    BoundCoverage coverage(spec);
    for (const Test& test : problem.tests) {
        TextSource text(test.input, LineEnds::lf);
        coverage.add(value_or_throw(read_input(spec, text)));
    }
    if (const Strings gaps = coverage.unreached(); !gaps.empty())
        context.warn("no test reaches some bounds of the spec: " + join_first_few(gaps, "; "),
                     "add tests at those bounds", problem.folder);
}

void warn_if_full_score(const Judgement& judgement, const PreparedProblem& problem, const Context& context) {
    const SolutionResult& result = judgement.result;
    const auto best = result.score ? best_score(problem, 0) : std::nullopt;
    if (!best || *best == 0 || std::abs(*result.score - *best) > 1e-6 || !result.as_expected ||
        !is_failure(result.verdict))
        return;
    context.warn(fmt::format("this wrong solution gets all {:g} points, since test {} costs it none", *best,
                             problem.tests[*result.first_failure].name),
                 "put a test that it fails in a group that scores", result.source);
}

void warn_if_near_the_limit(const SolutionResult& result, const PreparedProblem& problem, const Context& context) {
    const auto slowest =
        std::ranges::max_element(result.tests, [](const auto& a, const auto& b) { return a.cpu < b.cpu; });
    // An inferred limit is as far from the slowest solution as the format wants.
    if (slowest->cpu > result.limits.time / 2 && !problem.time_limit_is_inferred)
        context.warn(fmt::format("this accepted solution is near the time limit: {} of {} on test {}",
                                 format_duration(slowest->cpu), format_duration(result.limits.time),
                                 problem.tests[slowest - result.tests.begin()].name),
                     "raise the limit to twice its time or more", result.source);
}

}  // namespace

void assess_strength(const PreparedProblem& problem, std::vector<Judgement>& judgements, bool probe,
                     const Context& context) {
    find_catches(problem, judgements, probe, context);
    warn_of_duplicates(problem, context);
    if (problem.input_spec) warn_of_unreached_bounds(problem, context);
    for (const Judgement& judgement : judgements) warn_if_full_score(judgement, problem, context);
    for (const Judgement& judgement : judgements)
        if (judgement.promise.is_accepted() && judgement.result.verdict == Verdict::AC)
            warn_if_near_the_limit(judgement.result, problem, context);
}

}  // namespace gavel

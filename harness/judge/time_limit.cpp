#include "judge/time_limit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "judge/evaluate.hpp"
#include "model/glob.hpp"

namespace gavel {
namespace {

/// What the solutions that set a time limit may take while there is none.
constexpr std::chrono::seconds time_limit_while_inferring(60);

bool must_be_in_time(const Submission& solution, const Test& test) {
    const Strings& globs = solution.tests_within_limit;
    return solution.timing == Submission::Timing::within ||
           std::ranges::any_of(globs, [&](const std::string& glob) { return glob_matches(glob, test.name); });
}

std::vector<Judgement> run_time_setters(const PreparedProblem& problem, std::vector<Submission> setters,
                                        const Context& context) {
    std::erase_if(setters, [](const Submission& each) {
        return each.timing != Submission::Timing::within && each.tests_within_limit.empty();
    });
    std::vector<Judgement> timed = begin_judgements(setters, problem, false, context.loader);
    build_programs(timed, context);
    for (Judgement& judgement : timed) {
        judgement.built.limits = problem.limits;
        judgement.built.limits.time = time_limit_while_inferring;
    }
    const TestFilter wanted = [&](const Judgement& judgement, std::size_t test) {
        const auto timed_out_before = [&](std::size_t failed) {
            return failed < test && judgement.result.tests[failed].verdict == Verdict::TLE;
        };
        return must_be_in_time(setters[&judgement - timed.data()], problem.tests[test]) &&
               std::ranges::none_of(judgement.failed, timed_out_before);
    };
    run_tests(timed, problem, wanted, context);
    return timed;
}

Duration slowest_test(const SolutionResult& result, bool with_timeouts) {
    Duration slowest{};
    for (const TestResult& test : result.tests)
        if (with_timeouts || test.verdict != Verdict::TLE) slowest = std::max(slowest, test.cpu);
    return slowest;
}

}  // namespace

InferredTimeLimit infer_time_limit(const PreparedProblem& problem, const std::vector<Submission>& jury,
                                   const Context& context) {
    std::vector<Judgement> timed = run_time_setters(problem, jury, context);
    std::optional<Duration> slowest;
    for (const Judgement& setter : timed) {
        if (setter.can_run())
            slowest = std::max(slowest.value_or(Duration()), slowest_test(setter.result, false));
        else
            context.warn(
                "this gets " + verdict_name(setter.built.failure->verdict) + ", so the time limit is set without it",
                "the limit may be lower than the jury's; pass --time-limit", setter.built.source);
    }
    if (!slowest) {
        context.warn("no solution sets the time limit, so it is " + format_duration(problem.limits.time),
                     "pass --time-limit", problem.folder);
        return {problem.limits.time, {}};
    }
    const TimeRule& rule = *problem.time_rule;
    const long steps = std::ceil(to_seconds(*slowest) * rule.factor / to_seconds(rule.resolution));
    return {rule.resolution * std::max(1L, steps), std::move(timed)};
}

std::optional<TimeMargin> time_margin(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                                      const std::vector<Judgement>& judgements, Diagnostics& warnings) {
    if (!problem.time_rule) return std::nullopt;
    std::optional<TimeMargin> margin;
    for (std::size_t i = 0; i < judgements.size(); ++i) {
        const SolutionResult& result = judgements[i].result;
        const Duration slowest = slowest_test(result, true);
        if (submissions[i].timing == Submission::Timing::within && judgements[i].can_run() &&
            (!margin || slowest > margin->slowest_accepted))
            margin = {slowest, result.path};
    }
    for (std::size_t i = 0; margin && i < judgements.size(); ++i) {
        const SolutionResult& result = judgements[i].result;
        if (submissions[i].timing != Submission::Timing::beyond || !judgements[i].can_run()) continue;
        const Duration slowest = slowest_test(result, true),
                       needed = from_seconds(to_seconds(result.limits.time) * problem.time_rule->margin);
        // One that waits for ever says nothing of how long a slow solution takes.
        if (result.verdict == Verdict::TLE && slowest <= result.limits.time) continue;
        const bool ran_all =
            std::ranges::none_of(result.tests, [](const TestResult& test) { return test.verdict == Verdict::SKIPPED; });
        if (margin->too_slow_path.empty() || slowest < margin->fastest_too_slow) {
            margin->fastest_too_slow = slowest;
            margin->too_slow_path = result.path;
            margin->is_lower_bound = slowest >= needed || !ran_all;
        }
        if (ran_all && slowest < needed && slowest > result.limits.time)
            warnings.push_back(warning(fmt::format("this takes {}, but the format wants a too-slow solution to take {}",
                                                   format_duration(slowest), format_duration(needed)),
                                       "add a harder test, or lower the time limit", result.source));
    }
    return margin;
}

}  // namespace gavel

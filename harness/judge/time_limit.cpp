#include "judge/time_limit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "judge/evaluate.hpp"
#include "model/glob.hpp"

namespace gavel {
namespace {

/// What the solutions that set a time limit may take while there is none.
constexpr std::chrono::seconds time_limit_while_inferring(60);

bool must_be_in_time(const Solution& solution, const Test& test) {
    const Strings& globs = solution.tests_within_limit;
    return solution.timing == TimingRole::within ||
           std::any_of(globs.begin(), globs.end(),
                       [&](const std::string& glob) { return glob_matches(glob, test.name); });
}

std::vector<Contender> run_time_setters(const Problem& problem, LineEnds line_ends, const ProgramLoader& loader,
                                        Executor& executor, Progress& progress) {
    Tools tools(loader, executor);
    const TestJobs jobs(problem, tools, line_ends);
    tools.build();
    std::vector<Contender> timed = load_contenders(problem.time_setters, problem.tests.size(), loader, false);
    build_contenders(timed, executor, progress);
    for (Contender& contender : timed) {
        contender.result.limits = problem.limits;
        contender.result.limits.time = time_limit_while_inferring;
    }
    const TestFilter wanted = [&](const Contender& contender, std::size_t test) {
        const auto timed_out_before = [&](std::size_t failed) {
            return failed < test && contender.result.tests[failed].verdict == Verdict::TLE;
        };
        return must_be_in_time(problem.time_setters[&contender - timed.data()], problem.tests[test]) &&
               std::none_of(contender.failed.begin(), contender.failed.end(), timed_out_before);
    };
    run_tests(timed, problem, jobs, wanted, executor, progress);
    return timed;
}

Duration slowest_test(const SolutionResult& result, bool with_timeouts) {
    Duration slowest{};
    for (const TestResult& test : result.tests)
        if (with_timeouts || test.verdict != Verdict::TLE) slowest = std::max(slowest, test.cpu);
    return slowest;
}

}  // namespace

std::vector<Contender> infer_time_limit(Problem& problem, LineEnds line_ends, const ProgramLoader& loader,
                                        Executor& executor, Progress& progress) {
    if (!problem.time_limit_is_inferred) return {};
    Problem original = problem;
    if (!problem.original_tests.empty()) original.tests = problem.original_tests;
    std::vector<Contender> timed = run_time_setters(original, line_ends, loader, executor, progress);
    std::optional<Duration> slowest;
    for (const Contender& setter : timed) {
        if (setter.can_run())
            slowest = std::max(slowest.value_or(Duration()), slowest_test(setter.result, false));
        else
            problem.diagnostics.push_back(
                warning("this gets " + verdict_name(setter.result.verdict) + ", so the time limit is set without it",
                        "the limit may be lower than the jury's; pass --time-limit", setter.result.path));
    }
    if (!slowest) {
        problem.diagnostics.push_back(
            warning("no solution sets the time limit, so it is " + format_duration(problem.limits.time),
                    "pass --time-limit", shown_path(problem.folder)));
        return {};
    }
    const TimeRule& rule = *problem.time_rule;
    const long steps = std::ceil(to_seconds(*slowest) * rule.factor / to_seconds(rule.resolution));
    problem.limits.time = rule.resolution * std::max(1L, steps);
    if (!problem.original_tests.empty()) timed.clear();
    return timed;
}

std::optional<TimeMargin> time_margin(const Problem& problem, const std::vector<Contender>& contenders,
                                      Diagnostics& warnings) {
    if (!problem.time_rule) return std::nullopt;
    std::optional<TimeMargin> margin;
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        const SolutionResult& result = contenders[i].result;
        const Duration slowest = slowest_test(result, true);
        if (problem.solutions[i].timing == TimingRole::within && contenders[i].can_run() &&
            (!margin || slowest > margin->slowest_accepted))
            margin = {slowest, result.path};
    }
    for (std::size_t i = 0; margin && i < contenders.size(); ++i) {
        const SolutionResult& result = contenders[i].result;
        if (problem.solutions[i].timing != TimingRole::beyond || !contenders[i].can_run()) continue;
        const Duration slowest = slowest_test(result, true),
                       needed = from_seconds(to_seconds(result.limits.time) * problem.time_rule->margin);
        // One that waits for ever says nothing of how long a slow solution takes.
        if (result.verdict == Verdict::TLE && slowest <= result.limits.time) continue;
        const bool ran_all = std::none_of(result.tests.begin(), result.tests.end(),
                                          [](const TestResult& test) { return test.verdict == Verdict::SKIPPED; });
        if (margin->too_slow_path.empty() || slowest < margin->fastest_too_slow) {
            margin->fastest_too_slow = slowest;
            margin->too_slow_path = result.path;
            margin->is_lower_bound = slowest >= needed || !ran_all;
        }
        if (ran_all && slowest < needed && slowest > result.limits.time)
            warnings.push_back(warning(fmt::format("this takes {}, but the format wants a too-slow solution to take {}",
                                                   format_duration(slowest), format_duration(needed)),
                                       "add a harder test, or lower the time limit", result.path));
    }
    return margin;
}

}  // namespace gavel

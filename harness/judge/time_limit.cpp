#include "judge/time_limit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gavel {
namespace {

Duration slowest_test(const SolutionResult& result, bool with_timeouts) {
    Duration slowest{};
    for (const TestResult& test : result.tests)
        if (with_timeouts || test.verdict != Verdict::TLE) slowest = std::max(slowest, test.cpu);
    return slowest;
}

}  // namespace

Duration infer_time_limit(const TimeRule& rule, const std::vector<Contender>& timed) {
    Duration slowest{};
    for (const Contender& contender : timed) slowest = std::max(slowest, slowest_test(contender.result, false));
    return rule.resolution *
           std::max<long>(1, std::ceil(to_seconds(slowest) * rule.factor / to_seconds(rule.resolution)));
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

#include "perf/bench.hpp"

#include <fmt/core.h>

#include "judge/evaluate.hpp"
#include "judge/promises.hpp"

namespace gavel {
namespace {

/// An old version that is too slow for the limit is still worth comparing with.
constexpr int baseline_time_factor = 5;

/// The index of a baseline, and of its candidate.
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

/// Adds the baselines after the submissions.
Pairs pair_up(std::vector<Judgement>& judgements, const PreparedProblem& problem,
              const std::vector<Submission>& submissions, const BenchOptions& options, const Context& context) {
    Pairs pairs;
    for (std::size_t i = 0; i < submissions.size(); ++i) {
        if (options.first_is_baseline && i > 0) pairs.emplace_back(0, i);
        if (!options.find_baseline) continue;
        std::optional<BuiltProgram> baseline = options.find_baseline(submissions[i]);
        if (!baseline) {
            context.warn("the baseline has no version of this, so it is not compared", "", judgements[i].built.source);
            continue;
        }
        baseline->limits = context.language_of(*baseline->program).allowance.applied_to(problem.limits);
        baseline->limits.time *= baseline_time_factor;
        pairs.emplace_back(judgements.size(), i);
        judgements.emplace_back(std::move(*baseline), Promise(), problem.tests.size());
    }
    return pairs;
}

void conclude_check(Judgement& judgement, const PreparedProblem& problem) {
    if (!is_judged_in_full(judgement, nothing_failed_before)) return mark_unfinished(judgement.result);
    summarise(judgement);
    judgement.result.as_expected = !broken_promise({}, judgement.result, problem);
}

/// Runs `work`, and turns a failure during it into its solution's verdict.
void unless_it_fails(std::vector<Judgement>& judgements, const std::function<void()>& work) {
    try {
        work();
    } catch (const FailedWhileTimed& failure) {
        Judgement& judgement = judgements[&failure.judgement - judgements.data()];
        judgement.result.tests[failure.test] = failure.result;
        summarise(judgement);
        judgement.result.message += "\nit passed this test before, so it does not behave the same on every run";
        judgement.result.as_expected = false;
    }
}

/// The first `count` judgements are of the submissions, and the rest of baselines.
void time_solutions(std::vector<Judgement>& judgements, std::size_t count, const Pairs& pairs,
                    const PreparedProblem& problem, const BenchOptions& options, const Context& context,
                    BenchResult& bench) {
    Stopwatch stopwatch(problem, context);
    const auto is_right = [&](std::size_t i) { return judgements[i].result.as_expected; };
    for (const auto& pair : pairs) {
        if (!is_right(pair.first) || !is_right(pair.second)) continue;
        unless_it_fails(judgements, [&] {
            bench.comparisons.push_back(
                stopwatch.compare(judgements[pair.first], judgements[pair.second], options.timing));
        });
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (!options.on_measured || !is_right(i)) continue;
        unless_it_fails(judgements, [&] {
            bench.measurements.push_back(stopwatch.measure(judgements[i]));
            options.on_measured(judgements[i].built, bench.measurements.back());
        });
    }
    for (std::size_t i = count; i < judgements.size(); ++i) {
        const SolutionResult& old = judgements[i].result;
        if (is_right(i)) continue;
        context.diagnostics.push_back(
            {fmt::format("the baseline gets {}, so it is not compared: {}", verdict_name(old.verdict), old.message),
             "choose a baseline that passes these tests", old.source, 0,
             old.verdict == Verdict::JE ? Severity::error : Severity::warning});
    }
}

}  // namespace

void bench_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                       const BenchOptions& options, const Context& context, BenchResult& bench) {
    std::vector<Judgement> judgements = begin_judgements(submissions, problem, false, context.loader);
    const Pairs pairs = pair_up(judgements, problem, submissions, options, context);
    std::exception_ptr interruption;
    try {
        build_programs(judgements, context);
        run_tests(judgements, problem, nothing_failed_before, context);
        for (Judgement& judgement : judgements) conclude_check(judgement, problem);
        time_solutions(judgements, submissions.size(), pairs, problem, options, context, bench);
    } catch (...) {
        interruption = std::current_exception();
    }
    judgements.erase(judgements.begin() + submissions.size(), judgements.end());
    for (Judgement& judgement : judgements)
        if (judgement.result.verdict == Verdict::SKIPPED) conclude_check(judgement, problem);
    bench.problems.push_back(problem_result(problem, std::move(judgements)));
    if (interruption) std::rethrow_exception(interruption);
    add_verdict_diagnostics(problem, bench.problems.back(), false, context.diagnostics);
}

}  // namespace gavel

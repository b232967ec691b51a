#include "perf/bench.hpp"

#include <fmt/core.h>

#include "judge/evaluate.hpp"
#include "judge/promises.hpp"

namespace gavel {
namespace {

constexpr int baseline_time_factor = 5;

void set_limits(BuiltProgram& program, bool is_baseline, const PreparedProblem& problem, const Context& context) {
    program.limits = context.language_of(*program.program).allowance.applied_to(problem.limits);
    if (is_baseline) program.limits.time *= baseline_time_factor;
}

const Test& test_named(const std::string& name, const PreparedProblem& problem) {
    return *std::ranges::find(problem.tests, name, &Test::name);
}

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
        if (!baseline) continue;
        set_limits(*baseline, true, problem, context);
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

std::optional<double> ratio_to(BuiltProgram other, const Judgement& own, TimingOptions options,
                               const PreparedProblem& problem, const Context& context) {
    const Judgement baseline = check_program(std::move(other), true, problem, context);
    if (!baseline.result.as_expected) return std::nullopt;
    // Half of the step that a history marks.
    options.threshold = 0.05;
    options.comparisons = 1;
    try {
        const TimingComparison comparison = Stopwatch(problem, context).compare(baseline, own, options);
        const RatioEstimate& estimate = comparison.estimate;
        if (!estimate.confident) return std::nullopt;
        return comparison.change == Change::inconclusive || (estimate.low <= 1 && estimate.high >= 1) ? 1
                                                                                                      : estimate.ratio;
    } catch (const FailedWhileTimed& failure) {
        if (&failure.judgement == &own) throw;
        return std::nullopt;
    }
}

/// A solution that is too slow is profiled on the test that it fails, for as long as there is time.
void profile_timeout(const Judgement& judgement, const PreparedProblem& problem, const Context& context,
                     BenchResult& bench) {
    const std::size_t test = *judgement.result.first_failure;
    const TestResult& run = judgement.result.tests[test];
    const TestFigures figures{problem.tests[test].name, to_milliseconds(run.cpu), run.memory_bytes / kib};
    bench.measurements.push_back({problem.name,
                                  judgement.result.path,
                                  1,
                                  {figures},
                                  figures.cpu_ms,
                                  figures.memory_kib,
                                  "",
                                  profile_solutions(nullptr, judgement.built, problem, problem.tests[test], context)});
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
            if (options.profiles)
                add_profile(bench.comparisons.back(), judgements[pair.first].built, judgements[pair.second].built,
                            problem, context);
        });
    }
    for (std::size_t i = 0; i < count; ++i) {
        const bool is_profiled_alone = options.profiles && !options.find_baseline && !options.first_is_baseline;
        if (is_profiled_alone && judgements[i].result.verdict == Verdict::TLE)
            profile_timeout(judgements[i], problem, context, bench);
        if (!options.on_measured || !is_right(i)) continue;
        unless_it_fails(judgements, [&] {
            Measurement& measurement =
                bench.measurements.emplace_back(stopwatch.measure(judgements[i], options.timing.budget));
            options.on_measured(judgements[i].built, measurement, [&](BuiltProgram other) {
                return ratio_to(std::move(other), judgements[i], options.timing, problem, context);
            });
            const std::string& slowest = std::ranges::max_element(measurement.tests, {}, &TestFigures::cpu_ms)->name;
            if (is_profiled_alone)
                measurement.profile =
                    profile_solutions(nullptr, judgements[i].built, problem, test_named(slowest, problem), context);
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

Judgement check_program(BuiltProgram program, bool is_baseline, const PreparedProblem& problem,
                        const Context& context) {
    set_limits(program, is_baseline, problem, context);
    std::vector<Judgement> judgements{{std::move(program), Promise(), problem.tests.size()}};
    build_programs(judgements, context);
    run_tests(judgements, problem, nothing_failed_before, context);
    conclude_check(judgements.front(), problem);
    return std::move(judgements.front());
}

void add_profile(TimingComparison& comparison, const BuiltProgram& baseline, const BuiltProgram& candidate,
                 const PreparedProblem& problem, const Context& context) {
    if (comparison.tests.empty()) return;
    const std::string& test = comparison.slower_test.empty() ? comparison.tests.front().name : comparison.slower_test;
    comparison.profile = profile_solutions(&baseline, candidate, problem, test_named(test, problem), context);
}

void bench_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                       const BenchOptions& options, const Context& context, BenchResult& bench) {
    std::vector<Judgement> judgements = begin_judgements(submissions, problem, false, context.loader);
    const Pairs pairs = pair_up(judgements, problem, submissions, options, context);
    for (const Judgement& judgement : judgements)
        if (options.profiles) require_profiler(judgement.built, context);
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
    for (Judgement& judgement : judgements) {
        const auto is_its_regression = [&](const TimingComparison& each) {
            return each.candidate == judgement.result.path && each.has_regressed();
        };
        if (std::ranges::any_of(bench.comparisons, is_its_regression)) judgement.result.as_expected = false;
    }
    bench.problems.push_back(problem_result(problem, std::move(judgements)));
    if (interruption) std::rethrow_exception(interruption);
    add_verdict_diagnostics(problem, bench.problems.back(), false, context.diagnostics);
}

}  // namespace gavel

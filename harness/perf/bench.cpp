#include "perf/bench.hpp"

#include <fmt/core.h>

#include "judge/evaluate.hpp"
#include "judge/prepare.hpp"
#include "judge/promises.hpp"
#include "judge/time_limit.hpp"
#include "perf/result.hpp"

namespace gavel {
namespace {

using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

/// Adds the baselines after the solutions. Returns the index of each baseline and its candidate.
Pairs pair_up(std::vector<Contender>& contenders, Problem& problem, const BenchOptions& options,
              const Languages& languages) {
    Pairs pairs;
    for (std::size_t i = 0; i < problem.solutions.size(); ++i) {
        if (options.first_is_baseline && i > 0) pairs.emplace_back(0, i);
        if (!options.find_baseline) continue;
        const auto baseline = options.find_baseline(problem.solutions[i]);
        if (!baseline) {
            problem.diagnostics.push_back(
                warning("the baseline has no version of this, so it is not compared", "", contenders[i].result.path));
            continue;
        }
        pairs.emplace_back(contenders.size(), i);
        contenders.push_back({baseline->program,
                              &languages.named(baseline->program->language),
                              {},
                              {baseline->label, baseline->program->language}});
        contenders.back().result.tests.resize(problem.tests.size());
    }
    return pairs;
}

void conclude(Contender& contender, const Problem& problem) {
    if (!is_judged_in_full(contender, nothing_failed_before)) return mark_unfinished(contender.result);
    summarise(contender.result);
    contender.result.as_expected = !broken_promise({}, contender.result, problem);
}

void check_answers(std::vector<Contender>& contenders, const Problem& problem, const TestJobs& jobs, Executor& executor,
                   Progress& progress) {
    build_contenders(contenders, executor, progress);
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        contenders[i].result.limits = limits_for(contenders[i], problem.limits);
        // An old version that is too slow for the limit is still worth comparing with.
        if (i >= problem.solutions.size()) contenders[i].result.limits.time *= 5;
    }

    run_tests(contenders, problem, jobs, nothing_failed_before, executor, progress);
    for (Contender& contender : contenders) conclude(contender, problem);
}

/// Runs `work`, and turns a failure during it into its solution's verdict.
void unless_it_fails(std::vector<Contender>& contenders, const std::function<void()>& work) {
    try {
        work();
    } catch (const FailedWhileTimed& failure) {
        SolutionResult& result = contenders[&failure.contender - contenders.data()].result;
        result.tests[failure.test] = failure.result;
        summarise(result);
        result.message += "\nit passed this test before, so it does not behave the same on every run";
        result.as_expected = false;
    }
}

void time_contenders(std::vector<Contender>& contenders, const Pairs& pairs, Problem& problem,
                     const BenchOptions& options, const TestJobs& jobs, Executor& executor, Progress& progress,
                     BenchResult& bench) {
    Stopwatch stopwatch(problem, jobs, executor, progress);
    const auto is_right = [&](std::size_t i) { return contenders[i].result.as_expected; };
    for (const auto& pair : pairs)
        if (is_right(pair.first) && is_right(pair.second))
            unless_it_fails(contenders, [&] {
                bench.comparisons.push_back(
                    stopwatch.compare(contenders[pair.first], contenders[pair.second], options.timing));
            });
    for (std::size_t i = 0; options.on_measured && i < problem.solutions.size(); ++i)
        if (is_right(i))
            unless_it_fails(contenders, [&] {
                options.on_measured(contenders[i], bench.measurements.emplace_back(stopwatch.measure(contenders[i])));
            });

    for (std::size_t i = problem.solutions.size(); i < contenders.size(); ++i) {
        const SolutionResult& old = contenders[i].result;
        if (!is_right(i))
            problem.diagnostics.push_back(
                {fmt::format("the baseline gets {}, so it is not compared: {}", verdict_name(old.verdict), old.message),
                 "choose a baseline that passes these tests", old.path, 0,
                 old.verdict == Verdict::JE ? Severity::error : Severity::warning});
    }
}

}  // namespace

void bench_problem(Problem& problem, const BenchOptions& options, const ProgramLoader& loader, Executor& executor,
                   Progress& progress, BenchResult& bench, std::vector<ProblemResult>& results) {
    std::vector<Contender> contenders = load_contenders(problem.solutions, problem.tests.size(), loader, false);
    const Pairs pairs = pair_up(contenders, problem, options, loader.languages());
    Tools tools(loader, executor);
    const TestJobs jobs(problem, tools, options.line_ends);
    prepare_tests(problem, jobs, tools, executor, progress);
    infer_time_limit(problem, options.line_ends, loader, executor, progress);
    std::exception_ptr interruption;
    try {
        check_answers(contenders, problem, jobs, executor, progress);
        time_contenders(contenders, pairs, problem, options, jobs, executor, progress, bench);
    } catch (...) {
        interruption = std::current_exception();
    }
    contenders.resize(problem.solutions.size());
    for (Contender& contender : contenders)
        if (contender.result.verdict == Verdict::SKIPPED) conclude(contender, problem);
    results.push_back(problem_result(problem, std::move(contenders)));
    if (interruption) std::rethrow_exception(interruption);
}

}  // namespace gavel

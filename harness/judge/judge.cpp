#include "judge/judge.hpp"

#include <algorithm>
#include <numeric>

#include "judge/evaluate.hpp"
#include "judge/prepare.hpp"
#include "judge/promises.hpp"
#include "judge/sanitizer.hpp"

namespace gavel {
namespace {

std::vector<std::size_t> running_order(const Problem& problem, const Strings& first) {
    std::vector<std::size_t> order(problem.tests.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(),
                          [&](std::size_t test) { return contains(first, problem.tests[test].name); });
    return order;
}

/// Reruns each unexpected crash with sanitizers to find its line. The verdict stands whatever they say.
void diagnose_crashes(std::vector<Contender>& contenders, const Problem& problem, const TestJobs& jobs,
                      Executor& executor, Progress& progress) {
    std::vector<std::pair<SolutionResult*, Job>> reruns;
    for (Contender& contender : contenders) {
        SolutionResult& result = contender.result;
        if (result.verdict != Verdict::RE || result.as_expected) continue;
        if (auto job =
                sanitized_job(jobs.checked(contender.program, problem.tests[*result.first_failure], result.limits),
                              *contender.language))
            reruns.emplace_back(&result, std::move(*job));
    }
    progress.begin("looking for the crash with sanitizers", reruns.size());
    executor.run_each(
        reruns.size(), [&](std::size_t i) { return reruns[i].second; },
        [&](std::size_t i, const Outcome& outcome) {
            progress.advance();
            if (const auto finding = sanitizer_finding(outcome.errors, *reruns[i].second.program))
                reruns[i].first->message += "\nwith sanitizers: " + *finding;
        });
}

}  // namespace

ProblemResult judge_problem(Problem& problem, const JudgeOptions& options, const ProgramLoader& loader,
                            Executor& executor, Progress& progress) {
    Tools tools(loader, executor);
    const TestJobs jobs(problem, tools, options.line_ends);
    prepare_tests(problem, jobs, tools, executor, progress);

    std::vector<Contender> contenders =
        load_contenders(problem.solutions, problem.tests.size(), loader, options.header_rules, options.sanitize);
    build_contenders(contenders, executor, progress);
    for (Contender& contender : contenders) contender.result.limits = limits_for(contender, problem.limits);
    const TestFilter wanted = [&](const Contender& contender, std::size_t test) {
        return !options.stop_early || nothing_failed_before(contender, test);
    };
    run_tests(contenders, problem, jobs, wanted, running_order(problem, options.first), executor, progress);
    for (Contender& contender : contenders) {
        summarise(contender.result);
        contender.result.as_expected = keeps_promise(contender.promise, contender.result);
    }
    diagnose_crashes(contenders, problem, jobs, executor, progress);

    return problem_result(problem, std::move(contenders));
}

}  // namespace gavel

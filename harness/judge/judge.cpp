#include "judge/judge.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "judge/diagnose.hpp"
#include "judge/evaluate.hpp"
#include "judge/prepare.hpp"
#include "judge/promises.hpp"
#include "judge/scoring.hpp"
#include "judge/strength.hpp"
#include "judge/time_limit.hpp"

namespace gavel {
namespace {

TestFilter filter_for(const Problem& problem, bool stop_early) {
    if (!stop_early) return [](const Contender&, std::size_t) { return true; };
    const auto relevance =
        problem.scoring ? std::make_shared<ScoreRelevance>(*problem.scoring, problem.tests.size()) : nullptr;
    return [&problem, relevance](const Contender& contender, std::size_t test) {
        return nothing_failed_before(contender, test) || (relevance && relevance->can_matter(contender, test)) ||
               promise_needs(contender, test, problem);
    };
}

/// Runs the jury's solutions that set the time limit. Their passes stand for any that are being judged anyway.
void settle_time_limit(Problem& problem, std::vector<Contender>& contenders, const TestJobs& jobs,
                       const JudgeOptions& options, const ProgramLoader& loader, Executor& executor,
                       Progress& progress) {
    std::vector<Contender> timed = load_contenders(problem.time_setters, problem.tests.size(), loader, false);
    build_contenders(timed, executor, progress);
    for (const Contender& setter : timed)
        if (!setter.can_run())
            problem.diagnostics.push_back(
                warning("this gets " + verdict_name(setter.result.verdict) + ", so the time limit is set without it",
                        "the limit may be lower than the jury's; pass --time-limit", setter.result.path));
    std::erase_if(timed, [](const Contender& contender) { return !contender.can_run(); });
    if (timed.empty()) {
        problem.diagnostics.push_back(
            warning("no solution sets the time limit, so it is " + format_duration(problem.limits.time),
                    "pass --time-limit", shown_path(problem.folder)));
        return;
    }
    for (Contender& contender : timed)
        contender.result.limits = {time_limit_while_inferring, problem.limits.memory_bytes,
                                   problem.limits.output_bytes};
    run_tests(timed, problem, jobs, filter_for(problem, true), executor, progress);
    problem.limits.time = infer_time_limit(*problem.time_rule, timed);
    for (const Contender& setter : timed) {
        for (Contender& contender : contenders) {
            if (options.sanitize || !contender.can_run() || contender.result.path != setter.result.path ||
                contender.program->digest != setter.program->digest)
                continue;
            const Limits limits = limits_for(contender, problem.limits);
            for (std::size_t test = 0; test < problem.tests.size(); ++test) {
                const TestResult& result = setter.result.tests[test];
                // The run had other limits, so anything but a pass within the final ones is judged again.
                if (result.verdict == Verdict::AC && result.cpu <= limits.time && result.wall <= limits.wall_time())
                    contender.result.tests[test] = result;
            }
        }
    }
}

void give_score(SolutionResult& result, const Problem& problem, const ProgramPtr& grader, Executor& executor) {
    const Grader run_grader = [&](const Strings& arguments, const std::string& input) {
        Job job = tool_job(grader, arguments, Blob::from_bytes(input));
        job.keep_output = true;
        const Outcome outcome = executor.run_one(job);
        if (const auto failure = tool_failure(outcome, job)) throw Error("the grader failed: " + *failure);
        return outcome.output.read(1000);
    };
    try {
        result.groups = score_groups(*problem.scoring, result.tests, run_grader);
        if (result.groups.front().verdict != Verdict::JE) result.score = result.groups.front().score;
    } catch (const Error& error) {
        result.verdict = Verdict::JE;
        result.message = error.what();
    }
}

}  // namespace

ProblemResult judge_problem(Problem& problem, const JudgeOptions& options, const ProgramLoader& loader,
                            Executor& executor, Progress& progress) {
    Tools tools(loader, executor);
    const TestJobs jobs(problem, tools, options.line_ends);
    const ProgramPtr grader =
        problem.scoring && problem.scoring->grader ? tools.add(*problem.scoring->grader, "grader") : nullptr;
    prepare_tests(problem, jobs, tools, executor, progress);

    std::vector<Contender> contenders =
        load_contenders(problem.solutions, problem.tests.size(), loader, options.sanitize);
    build_contenders(contenders, executor, progress);
    if (problem.time_limit_is_inferred)
        settle_time_limit(problem, contenders, jobs, options, loader, executor, progress);
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        Limits& limits = contenders[i].result.limits = limits_for(contenders[i], problem.limits);
        if (problem.time_rule && problem.solutions[i].timing == TimingRole::beyond)
            limits.overrun = std::max(limits.overrun, problem.time_rule->margin);
    }
    run_tests(contenders, problem, jobs, filter_for(problem, options.stop_early), executor, progress, options.first);
    for (Contender& contender : contenders) {
        SolutionResult& result = contender.result;
        const bool ran = contender.can_run();
        summarise(result);
        if (problem.scoring && ran) give_score(result, problem, grader, executor);
        const auto broken = broken_promise(contender.promise, result, problem);
        result.as_expected = !broken;
        if (broken && !broken->empty()) result.message += (result.message.empty() ? "" : "\n") + *broken;
    }
    diagnose_failures(contenders, problem, jobs, executor, progress);

    if (options.assess_strength) assess_strength(problem, contenders, options.probe_strength, jobs, executor, progress);
    const auto margin = time_margin(problem, contenders, problem.diagnostics);
    ProblemResult result = problem_result(problem, std::move(contenders));
    result.time_margin = margin;
    result.time_limit_is_inferred = problem.time_limit_is_inferred;
    for (std::size_t group = 0; problem.scoring && group < problem.scoring->groups.size(); ++group) {
        const Group& each = problem.scoring->groups[group];
        const bool has_tests = std::any_of(each.members.begin(), each.members.end(),
                                           [](const Group::Member& member) { return !member.is_group; });
        result.groups.push_back({each.name, best_score(problem, group), has_tests});
    }
    return result;
}

}  // namespace gavel

#include "judge/judge.hpp"

#include <algorithm>

#include "base/cancellation.hpp"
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

/// The passes of the solutions that set the time limit stand for any that are being judged anyway.
void reuse_passes(const std::vector<Contender>& timed, std::vector<Contender>& contenders, const Problem& problem) {
    for (const Contender& setter : timed) {
        for (Contender& contender : contenders) {
            if (!setter.can_run() || !contender.can_run() || contender.result.path != setter.result.path ||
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
        const Verdict overall = result.groups.front().verdict;
        const bool has_score =
            problem.scoring->rejection_has_no_score ? overall == Verdict::AC : overall != Verdict::JE;
        if (has_score) result.score = result.groups.front().score;
    } catch (const Error& error) {
        result.verdict = Verdict::JE;
        result.message = error.what();
    }
}

void set_limits(const Problem& problem, std::vector<Contender>& contenders) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        Limits& limits = contenders[i].result.limits = limits_for(contenders[i], problem.limits);
        if (problem.time_rule && problem.solutions[i].timing == TimingRole::beyond)
            limits.overrun = std::max(limits.overrun, problem.time_rule->margin);
    }
}

/// Gives a solution that has been judged in full its verdict and its score, and checks its promise.
void conclude(Contender& contender, const Problem& problem, const ProgramPtr& grader, Executor& executor) {
    SolutionResult& result = contender.result;
    const bool ran = contender.can_run();
    summarise(result);
    if (problem.scoring && ran) give_score(result, problem, grader, executor);
    const auto broken = broken_promise(contender.promise, result, problem);
    result.as_expected = !broken;
    if (broken && !broken->empty()) result.message += (result.message.empty() ? "" : "\n") + *broken;
}

void conclude_if_finished(Contender& contender, const TestFilter& wanted, const Problem& problem,
                          const ProgramPtr& grader, Executor& executor) {
    try {
        if (is_judged_in_full(contender, wanted)) return conclude(contender, problem, grader, executor);
    } catch (const Cancelled&) {
        // Its score needs a grader, which cannot run now.
    }
    mark_unfinished(contender.result);
}

ProblemResult result_with_groups(const Problem& problem, std::vector<Contender> contenders) {
    ProblemResult result = problem_result(problem, std::move(contenders));
    for (std::size_t group = 0; problem.scoring && group < problem.scoring->groups.size(); ++group) {
        const Group& each = problem.scoring->groups[group];
        const bool has_tests = std::any_of(each.members.begin(), each.members.end(),
                                           [](const Group::Member& member) { return !member.is_group; });
        result.groups.push_back({each.name, best_score(problem, group), has_tests});
    }
    return result;
}

}  // namespace

void judge_problem(Problem& problem, const JudgeOptions& options, const ProgramLoader& loader, Executor& executor,
                   Progress& progress, std::vector<ProblemResult>& results) {
    Tools tools(loader, executor);
    const TestJobs jobs(problem, tools, options.line_ends);
    const ProgramPtr grader =
        problem.scoring && problem.scoring->grader ? tools.add(*problem.scoring->grader, "grader") : nullptr;
    prepare_tests(problem, jobs, tools, executor, progress);
    const std::vector<Contender> timed = infer_time_limit(problem, options.line_ends, loader, executor, progress);

    std::vector<Contender> contenders =
        load_contenders(problem.solutions, problem.tests.size(), loader, options.sanitize);
    set_limits(problem, contenders);
    const TestFilter wanted = filter_for(problem, options.stop_early);
    std::exception_ptr interruption;
    try {
        build_contenders(contenders, executor, progress);
        reuse_passes(timed, contenders, problem);
        run_tests(contenders, problem, jobs, wanted, executor, progress, options.first);
    } catch (...) {
        interruption = std::current_exception();
    }
    for (Contender& contender : contenders) conclude_if_finished(contender, wanted, problem, grader, executor);
    std::optional<TimeMargin> margin;
    try {
        if (interruption) std::rethrow_exception(interruption);
        margin = time_margin(problem, contenders, problem.diagnostics);
        diagnose_failures(contenders, problem, jobs, executor, progress);
        if (options.assess_strength)
            assess_strength(problem, contenders, options.probe_strength, jobs, executor, progress);
    } catch (...) {
        interruption = std::current_exception();
    }
    results.push_back(result_with_groups(problem, std::move(contenders)));
    results.back().time_margin = margin;
    if (interruption) std::rethrow_exception(interruption);
}

}  // namespace gavel

#include "judge/judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/excerpt.hpp"
#include "judge/diagnose.hpp"
#include "judge/evaluate.hpp"
#include "judge/promises.hpp"
#include "judge/scoring.hpp"
#include "judge/time_limit.hpp"
#include "judge/tools.hpp"

namespace gavel {
namespace {

TestFilter filter_for(const PreparedProblem& problem, bool stop_early) {
    if (!stop_early) return [](const Judgement&, std::size_t) { return true; };
    const auto relevance =
        problem.scoring ? std::make_shared<ScoreRelevance>(*problem.scoring, problem.tests.size()) : nullptr;
    return [&problem, relevance](const Judgement& judgement, std::size_t test) {
        return nothing_failed_before(judgement, test) || (relevance && relevance->can_matter(judgement, test)) ||
               promise_needs(judgement, test, problem);
    };
}

/// The passes of a solution that set the time limit need not be run again.
void reuse_timed_runs(const PreparedProblem& problem, Judgement& judgement) {
    if (!judgement.can_run() || judgement.is_verbose) return;
    const auto timed = problem.timed_runs.find({judgement.built.id, judgement.built.program->digest});
    if (timed == problem.timed_runs.end()) return;
    const Limits& limits = judgement.built.limits;
    for (std::size_t test = 0; test < problem.tests.size(); ++test) {
        const TestResult& result = timed->second[test];
        // The run had other limits, so anything but a pass within the final ones is judged again.
        if (result.verdict == Verdict::AC && result.cpu <= limits.time && result.wall <= limits.wall_time())
            judgement.result.tests[test] = result;
    }
}

void give_score(SolutionResult& result, const PreparedProblem& problem, const Context& context) {
    const Scorer run_scorer = [&](const Strings& arguments, const std::string& input) {
        const Outcome outcome =
            context.run_one(ToolJob{.run = ProgramRun{problem.scorer, arguments}, .input = Blob::from_bytes(input)});
        if (const auto failure = tool_failure(outcome, {"", problem.scorer}))
            throw ProblemError("the scorer failed: " + *failure);
        return outcome.output.read(1000);
    };
    try {
        result.groups = score_groups(*problem.scoring, result.tests, run_scorer);
        const Verdict overall = result.groups.front().verdict;
        const bool has_score =
            problem.scoring->rejection_has_no_score ? overall == Verdict::AC : overall != Verdict::JE;
        if (has_score) result.score = result.groups.front().score;
    } catch (const Error& error) {
        result.verdict = Verdict::JE;
        result.message = error.what();
    }
}

/// Gives a solution its verdict and its score, and checks its promise, if it has been judged in full.
void conclude(Judgement& judgement, const TestFilter& wanted, const PreparedProblem& problem, const Context& context) {
    SolutionResult& result = judgement.result;
    if (!is_judged_in_full(judgement, wanted)) return mark_unfinished(result);
    summarise(judgement);
    try {
        if (problem.scoring && judgement.can_run()) give_score(result, problem, context);
    } catch (const Cancelled&) {
        return mark_unfinished(result);
    }
    const auto broken = broken_promise(judgement.promise, result, problem);
    result.as_expected = !broken;
    if (broken && !broken->empty()) result.message += (result.message.empty() ? "" : "\n") + *broken;
}

std::vector<GroupSummary> group_summaries(const PreparedProblem& problem) {
    std::vector<GroupSummary> summaries;
    if (!problem.scoring) return summaries;
    for (const Group& group : problem.scoring->groups) {
        GroupSummary summary{group.name, best_score(problem, summaries.size()), {}, group.prerequisites};
        for (const Group::Member& member : group.members)
            if (!member.is_group) summary.tests.push_back(member.index);
        summaries.push_back(std::move(summary));
    }
    return summaries;
}

void add_solution_diagnostics(const ProblemResult& problem, const SolutionResult& solution, Diagnostics& diagnostics) {
    const auto& tests = solution.tests;
    const auto name_of = [&](auto test) { return problem.test_names[test - tests.begin()]; };
    if (const auto broken = std::ranges::find(tests, Verdict::JE, &TestResult::verdict); broken != tests.end())
        diagnostics.push_back({fmt::format("cannot be judged on test {}: {}", name_of(broken), broken->message),
                               "this is not the solution's fault: fix the checker, the test or the machine",
                               solution.source});
    else if (solution.verdict == Verdict::JE)
        diagnostics.push_back({"cannot be judged: " + solution.message, "", solution.source});
    if (const auto test = std::ranges::find_if(tests, &TestResult::tolerated_an_integer); test != tests.end())
        diagnostics.push_back(
            tolerated_integer_warning(fmt::format("on test {}, {}", name_of(test), test->message), solution.source));
}

}  // namespace

void add_verdict_diagnostics(const PreparedProblem& problem, const ProblemResult& result, bool requires_answers,
                             Diagnostics& diagnostics) {
    for (const SolutionResult& solution : result.solutions) add_solution_diagnostics(result, solution, diagnostics);
    Strings unchecked;
    for (const Test& test : problem.tests)
        if (!test.answer && !problem.has_referee()) unchecked.push_back(test.name);
    if (unchecked.empty()) return;
    // A crash or a timeout is a verdict even with no answer.
    const bool all_failed = std::ranges::all_of(
        result.solutions, [](const SolutionResult& each) { return each.first_failure.has_value(); });
    const bool is_error = requires_answers || (unchecked.size() == problem.tests.size() && !all_failed);
    diagnostics.push_back({fmt::format("{} cannot be checked, for lack of an answer: {}",
                                       count_of(unchecked.size(), "test"), join_first_few(unchecked, ", ")),
                           "add the answers (1.ans beside 1.in), a checker program or a reference solution",
                           problem.folder, 0, is_error ? Severity::error : Severity::warning});
}

void judge_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                       const JudgeOptions& options, const Context& context, std::vector<ProblemResult>& results) {
    std::vector<Judgement> judgements = begin_judgements(submissions, problem, options.sanitize, context.loader);
    const TestFilter wanted = filter_for(problem, options.stop_early);
    for (Judgement& judgement : judgements) judgement.is_verbose = options.verbose;
    std::exception_ptr interruption;
    try {
        build_programs(judgements, context);
        for (Judgement& judgement : judgements) reuse_timed_runs(problem, judgement);
        run_tests(judgements, problem, wanted, context, options.first);
    } catch (...) {
        interruption = std::current_exception();
    }
    for (Judgement& judgement : judgements) conclude(judgement, wanted, problem, context);

    std::optional<TimeMargin> margin;
    try {
        if (interruption) std::rethrow_exception(interruption);
        margin = time_margin(problem, submissions, judgements, context.diagnostics);
        diagnose_failures(judgements, problem, context);
        if (options.verbose || options.keep_inputs) record_dialogues(judgements, problem, context);
        if (options.find_spec) find_failing_cases(judgements, problem, options.find_spec, context);
        if (options.assess_strength) assess_strength(problem, judgements, options.probe_strength, context);
    } catch (...) {
        interruption = std::current_exception();
    }

    ProblemResult& result = results.emplace_back(problem_result(problem, std::move(judgements)));
    result.groups = group_summaries(problem);
    result.time_margin = margin;
    add_verdict_diagnostics(problem, result, options.requires_answers, context.diagnostics);
    for (std::size_t i = 0; options.keep_inputs && i < problem.tests.size(); ++i) {
        TextSource text(problem.tests[i].input, LineEnds::lf);
        result.test_inputs.push_back(take_excerpt(text));
    }
    if (interruption) std::rethrow_exception(interruption);
}

}  // namespace gavel

#include "judge/promises.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "judge/scoring.hpp"
#include "model/glob.hpp"
#include "model/promise.hpp"

namespace gavel {
namespace {

bool covers(const PromiseRule& rule, const std::string& name) {
    return rule.tests.empty() ||
           std::ranges::any_of(rule.tests, [&](const std::string& glob) { return glob_matches(glob, name); });
}

std::string either_of(const Verdicts& verdicts) {
    Strings names;
    for (const Verdict verdict : verdicts) names.push_back(verdict_name(verdict));
    return join(names, " or ");
}

/// What the results of the first `count` tests say of a rule.
struct RuleFindings {
    std::optional<std::size_t> forbidden;
    bool has_required;
    bool has_message;
};

RuleFindings examine(const PromiseRule& rule, const SolutionResult& result, const PreparedProblem& problem,
                     std::size_t count) {
    RuleFindings findings{std::nullopt, rule.required.empty(), rule.message.empty()};
    for (std::size_t i = 0; i < count && !findings.forbidden; ++i) {
        const TestResult& test = result.tests[i];
        if (test.verdict == Verdict::SKIPPED || test.verdict == Verdict::UNCHECKED ||
            !covers(rule, problem.tests[i].name))
            continue;
        if (!rule.permitted.empty() && !rule.permitted.contains(test.verdict)) findings.forbidden = i;
        findings.has_required |= rule.required.contains(test.verdict);
        findings.has_message |= contains(test.message, rule.message);
    }
    return findings;
}

std::optional<std::string> broken_score(const PromiseRule& rule, const SolutionResult& result,
                                        const PreparedProblem& problem) {
    for (std::size_t i = 0; rule.score && i < result.groups.size(); ++i) {
        const std::string& name = problem.scoring->groups[i].name;
        const bool named =
            rule.tests.empty() ? i == 0 : i > 0 && covers(rule, name) && !covers(rule, fs::path(name).parent_path());
        const double score = result.groups[i].score;
        if (named && (score < rule.score->first - 1e-6 || score > rule.score->second + 1e-6))
            return fmt::format("{} scores {:g}, which is too {}", i ? name : "it", score,
                               score < rule.score->first ? "little" : "much");
    }
    return std::nullopt;
}

std::optional<std::string> broken_rules(const Promise& promise, const SolutionResult& result,
                                        const PreparedProblem& problem) {
    for (const PromiseRule& rule : promise.rules) {
        const RuleFindings findings = examine(rule, result, problem, result.tests.size());
        const std::string tests = rule.tests.empty() ? "test" : "test in " + join_first_few(rule.tests, ", ");
        if (findings.forbidden == result.first_failure && findings.forbidden && rule.tests.empty()) return "";
        if (findings.forbidden)
            return fmt::format("test {} is {}, but only {} is permitted", problem.tests[*findings.forbidden].name,
                               verdict_name(result.tests[*findings.forbidden].verdict), either_of(rule.permitted));
        if (!findings.has_required) return fmt::format("no {} is {}", tests, either_of(rule.required));
        if (!findings.has_message) return fmt::format("no {} has the message \"{}\"", tests, rule.message);
        if (auto broken = broken_score(rule, result, problem)) return broken;
    }
    return std::nullopt;
}

}  // namespace

void mark_unfinished(SolutionResult& result) {
    const auto ran =
        std::ranges::count_if(result.tests, [](const TestResult& test) { return test.verdict != Verdict::SKIPPED; });
    result.verdict = Verdict::SKIPPED;
    result.first_failure.reset();
    result.as_expected = false;
    result.message = fmt::format("the run ended after {} of its {}", ran, count_of(result.tests.size(), "test"));
}

void summarise(Judgement& judgement) {
    SolutionResult& result = judgement.result;
    if (const auto& failure = judgement.built.failure) {
        result.verdict = failure->verdict;
        result.message = failure->message;
        return;
    }
    const auto& tests = result.tests;
    const auto failed = std::ranges::find_if(tests, [](const TestResult& test) { return is_failure(test.verdict); });
    if (failed != tests.end()) {
        result.first_failure = failed - tests.begin();
        result.verdict = failed->verdict;
        result.message = failed->message;
        return;
    }
    const bool unchecked =
        std::ranges::any_of(tests, [](const TestResult& test) { return test.verdict == Verdict::UNCHECKED; });
    result.verdict = unchecked ? Verdict::UNCHECKED : Verdict::AC;
}

std::optional<std::string> broken_promise(const Promise& promise, const SolutionResult& result,
                                          const PreparedProblem& problem) {
    if (result.verdict == Verdict::CE && promise.overall.contains(Verdict::CE)) return std::nullopt;
    if (result.verdict == Verdict::CE || result.verdict == Verdict::JE) return "";
    const bool graded = promise.overall_is_graded && !result.groups.empty();
    const Verdict overall = graded                                 ? result.groups.front().verdict
                            : result.verdict == Verdict::UNCHECKED ? Verdict::AC
                                                                   : result.verdict;
    const bool is_partial =
        promise.partial_score_suffices && !result.groups.empty() && result.groups.front().has_partial_test;
    const bool overall_holds = promise.overall.empty() || promise.overall.contains(overall) || is_partial;
    if (promise.overall_suffices) return overall_holds ? std::nullopt : broken_rules(promise, result, problem);
    if (!overall_holds) return overall == result.verdict ? "" : "its groups add up to " + verdict_name(overall);
    if (const auto best = result.score && promise.best_score ? best_score(problem, 0) : std::nullopt;
        best && (std::abs(*result.score - *best) < 1e-6) != *promise.best_score)
        return fmt::format("it scores {:g}, and the best score is {:g}", *result.score, *best);
    return broken_rules(promise, result, problem);
}

bool promise_needs(const Judgement& judgement, std::size_t test, const PreparedProblem& problem) {
    const Promise& promise = judgement.promise;
    const bool has_failed = !judgement.failed.empty() && *judgement.failed.begin() < test;
    if (promise.overall_suffices && has_failed &&
        promise.overall.contains(judgement.result.tests[*judgement.failed.begin()].verdict))
        return false;
    bool needed = false;
    for (const PromiseRule& rule : promise.rules) {
        const RuleFindings findings = examine(rule, judgement.result, problem, test);
        if (findings.forbidden) return false;
        const bool forbids_any = !rule.permitted.empty() && rule.permitted.size() <= run_failures().size();
        needed |=
            covers(rule, problem.tests[test].name) && (forbids_any || !findings.has_required || !findings.has_message);
    }
    return needed;
}

}  // namespace gavel

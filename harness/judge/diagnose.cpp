#include "judge/diagnose.hpp"

#include "judge/sanitizer.hpp"

namespace gavel {
namespace {

std::optional<Job> rerun_for(const TestResult& result, Job job, const Language& language) {
    job.record_dialogue = job.interactor.has_value();
    if (auto sanitized = result.verdict == Verdict::RE ? sanitized_job(job, language) : std::nullopt) return sanitized;
    return job.record_dialogue ? std::optional(job) : std::nullopt;
}

void absorb(const Job& rerun, const Outcome& outcome, TestResult& result, std::string& message) {
    if (const auto finding = sanitizer_finding(outcome.errors, *rerun.program); finding && !contains(message, *finding))
        message += "\nwith sanitizers: " + *finding;
    if (!rerun.record_dialogue || !outcome.evidence || !result.evidence) return;
    Evidence evidence = *result.evidence;
    evidence.dialogue = outcome.evidence->dialogue;
    result.evidence = std::make_shared<const Evidence>(std::move(evidence));
}

}  // namespace

void diagnose_failures(std::vector<Contender>& contenders, const Problem& problem, const TestJobs& jobs,
                       Executor& executor, Progress& progress) {
    std::vector<std::pair<SolutionResult*, Job>> reruns;
    for (Contender& contender : contenders) {
        SolutionResult& result = contender.result;
        if (!result.first_failure || result.as_expected) continue;
        const std::size_t test = *result.first_failure;
        if (auto job =
                rerun_for(result.tests[test], jobs.checked(contender.program, problem.tests[test], result.limits),
                          *contender.language))
            reruns.emplace_back(&result, std::move(*job));
    }
    progress.begin("looking into the failures", reruns.size());
    executor.run_each(
        reruns.size(), [&](std::size_t i) { return reruns[i].second; },
        [&](std::size_t i, const Outcome& outcome) {
            progress.advance();
            SolutionResult& result = *reruns[i].first;
            absorb(reruns[i].second, outcome, result.tests[*result.first_failure], result.message);
        });
}

void diagnose_failure(TestResult& result, const Job& job, const Language& language, Executor& executor) {
    if (const auto rerun = rerun_for(result, job, language))
        absorb(*rerun, executor.run_one(*rerun), result, result.message);
}

}  // namespace gavel

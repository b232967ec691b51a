#include "judge/diagnose.hpp"

#include <fmt/core.h>

#include "base/display.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_failed_dialogues = 5;

std::optional<TestJob> diagnosing_job(const TestResult& result, TestJob job, const Context& context) {
    const Language& language = context.language_of(*job.run.program);
    if (job.interactor) job.keep = TestJob::Keep::dialogue;
    if (result.verdict != Verdict::RE || language.sanitize_flags.empty() || job.run.program->sanitize)
        return job.interactor ? std::optional(job) : std::nullopt;
    job.run.program = with_sanitizers(job.run.program, language);
    job.run.limits = sanitizer_limits(job.run.limits);
    return job;
}

void add_diagnosis(const TestJob& rerun, const Outcome& outcome, TestResult& result, std::string& message) {
    const auto finding = sanitizer_finding(outcome.errors, *rerun.run.program);
    if (finding && !contains(message, *finding)) message += "\nwith sanitizers: " + *finding;
    if (!rerun.interactor || !outcome.evidence || !result.evidence) return;
    Evidence evidence = *result.evidence;
    evidence.dialogue = outcome.evidence->dialogue;
    result.evidence = std::make_shared<const Evidence>(std::move(evidence));
}

}  // namespace

void diagnose_failures(std::vector<Judgement>& judgements, const PreparedProblem& problem, const Context& context) {
    std::vector<std::pair<SolutionResult*, TestJob>> reruns;
    for (Judgement& judgement : judgements) {
        SolutionResult& result = judgement.result;
        if (!result.first_failure || result.as_expected) continue;
        const Test& test = problem.tests[*result.first_failure];
        if (test.static_validator) continue;
        if (auto job =
                diagnosing_job(result.tests[*result.first_failure], test_job(problem, test, judgement.built), context))
            reruns.emplace_back(&result, std::move(*job));
    }
    context.progress.begin("looking into the failures", reruns.size());
    const auto job_for = [&](std::size_t i) { return reruns[i].second; };
    context.run_each(reruns.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
        SolutionResult& result = *reruns[i].first;
        add_diagnosis(reruns[i].second, outcome, result.tests[*result.first_failure], result.message);
    });
}

void record_dialogues(std::vector<Judgement>& judgements, const PreparedProblem& problem, const Context& context) {
    std::vector<std::pair<TestResult*, TestJob>> reruns;
    for (Judgement& judgement : judgements) {
        std::size_t left = judgement.is_verbose ? problem.tests.size() : most_failed_dialogues;
        for (std::size_t i = 0; i < problem.tests.size() && left > 0 && problem.interactor; ++i) {
            TestResult& result = judgement.result.tests[i];
            if (!result.evidence || !result.evidence->dialogue.empty()) continue;
            if (!judgement.is_verbose && !is_failure(result.verdict)) continue;
            --left;
            TestJob& job = reruns.emplace_back(&result, test_job(problem, problem.tests[i], judgement.built)).second;
            job.keep = TestJob::Keep::dialogue;
            job.shows_in_full = judgement.is_verbose;
        }
    }
    context.run_each(
        reruns.size(), [&](std::size_t i) { return reruns[i].second; },
        [&](std::size_t i, const Outcome& outcome) {
            add_diagnosis(reruns[i].second, outcome, *reruns[i].first, reruns[i].first->message);
        });
}

void diagnose_failure(TestResult& result, const TestJob& job, const Context& context) {
    if (const auto rerun = diagnosing_job(result, job, context))
        add_diagnosis(*rerun, context.run_one(*rerun), result, result.message);
}

namespace {

/// The rest of the line after the first `mark`.
std::optional<std::string> after(const std::string& text, std::string_view mark) {
    const std::size_t at = text.find(mark);
    if (at == std::string::npos) return std::nullopt;
    return text.substr(at + mark.size(), text.find('\n', at) - at - mark.size());
}

std::optional<std::string> what_went_wrong(const std::string& errors) {
    if (const auto undefined = after(errors, "runtime error: "))
        return undefined->substr(0, undefined->find(" for type '"));
    const auto report = after(errors, "ERROR: AddressSanitizer: ");
    if (!report || trim(*report).empty()) return std::nullopt;
    const std::string kind = split_words(*report).front();
    if (const auto assertion = after(errors, "Assertion "))
        return contains(*assertion, "< this->size()") || contains(*assertion, "<= size()")
                   ? "index out of bounds of a container"
                   : "assertion " + assertion->substr(0, assertion->rfind('.'));
    if (const auto thrown = after(errors, "throwing an instance of ")) return "uncaught " + *thrown;
    if (kind == "SEGV" || kind == "ABRT") return kind == "SEGV" ? "invalid memory access" : "abort";
    if (kind == "FPE") return "division by zero";
    return replace_all(kind, "-", " ");
}

/// The first mention of a line in the program's own files, which is the innermost frame of theirs.
std::string first_place(const std::string& errors, const Program& program) {
    std::size_t first = std::string::npos;
    std::string place;
    for (const SourceFile& file : program.files) {
        const std::string mark = "src/" + file.name + ":";
        const std::size_t at = errors.find(mark);
        if (at >= first) continue;
        first = at;
        const std::size_t digits = at + mark.size();
        place = fmt::format(" at {}:{}", file.origin.text(),
                            errors.substr(digits, errors.find_first_not_of("0123456789", digits) - digits));
    }
    return place;
}

}  // namespace

std::optional<std::string> sanitizer_finding(const std::string& errors, const Program& program) {
    const auto what = what_went_wrong(errors);
    return what ? std::optional(cut_to_width(printable(*what), 200) + first_place(errors, program)) : std::nullopt;
}

}  // namespace gavel

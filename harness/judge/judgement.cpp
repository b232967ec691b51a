#include "judge/judgement.hpp"

#include "check/protocol.hpp"
#include "judge/diagnose.hpp"

namespace gavel {

Judgement::Judgement(BuiltProgram program, Promise expected, std::size_t tests)
    : built(std::move(program)), promise(std::move(expected)), result{built.id, built.language} {
    result.expected = promise.name;
    result.limits = built.limits;
    result.source = built.source;
    result.tests.resize(tests);
}

std::vector<BuiltProgram> load_submissions(const std::vector<Submission>& submissions, const Limits& limits,
                                           bool sanitize, const ProgramLoader& loader) {
    SourceAccess access = access_among(submissions);
    std::vector<BuiltProgram> programs;
    for (const Submission& submission : submissions) {
        BuiltProgram& built = programs.emplace_back();
        built.source = submission.source.files.empty() ? submission.source.path : Location::labelled(submission.id);
        built.id = submission.id.empty() ? built.source.text() : submission.id;
        built.limits = limits;
        try {
            const Language* language = loader.language_of(submission.source);
            if (language) built.language = language->name;
            if (language) built.limits = language->allowance.applied_to(limits);
            built.program = submission.loaded ? submission.loaded : loader.load(submission.source, access);
            if (sanitize) built.program = with_sanitizers(built.program, *language);
            if (built.program->sanitize) built.limits = sanitizer_limits(built.limits);
        } catch (const Error& error) {
            built.failure = {error.blame() == Blame::submission ? Verdict::CE : Verdict::JE,
                             one_line(error.faults().front())};
        }
    }
    return programs;
}

void build_programs(const std::vector<BuiltProgram*>& programs, const Context& context) {
    std::vector<BuiltProgram*> loaded = programs;
    std::erase_if(loaded, [](const BuiltProgram* built) { return !built->program; });
    const auto job_for = [&](std::size_t i) { return BuildJob{loaded[i]->program}; };
    context.run_each(loaded.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
        loaded[i]->warnings = with_user_paths(outcome.warnings, *loaded[i]->program);
        if (!outcome.judge_error && !outcome.compile_error) return;
        loaded[i]->failure = {verdict_of(outcome, {}), with_user_paths(explain(outcome, {}), *loaded[i]->program)};
    });
}

std::vector<BuiltProgram> build_submissions(const std::vector<Submission>& submissions, const Limits& limits,
                                            bool sanitize, const Context& context) {
    std::vector<BuiltProgram> programs = load_submissions(submissions, limits, sanitize, context.loader);
    std::vector<BuiltProgram*> pointers;
    pointers.reserve(programs.size());
    for (BuiltProgram& built : programs) pointers.push_back(&built);
    context.progress.begin("building", programs.size());
    build_programs(pointers, context);
    return programs;
}

std::vector<Judgement> begin_judgements(const std::vector<Submission>& submissions, const PreparedProblem& problem,
                                        bool sanitize, const ProgramLoader& loader) {
    std::vector<BuiltProgram> programs = load_submissions(submissions, problem.limits, sanitize, loader);
    std::vector<Judgement> judgements;
    for (std::size_t i = 0; i < programs.size(); ++i) {
        Limits& limits = programs[i].limits;
        if (problem.time_rule && submissions[i].timing == Submission::Timing::beyond)
            limits.overrun = std::max(limits.overrun, problem.time_rule->margin);
        judgements.emplace_back(std::move(programs[i]), submissions[i].promise, problem.tests.size());
    }
    return judgements;
}

void build_programs(std::vector<Judgement>& judgements, const Context& context) {
    std::vector<BuiltProgram*> programs;
    programs.reserve(judgements.size());
    for (Judgement& judgement : judgements) programs.push_back(&judgement.built);
    context.progress.begin("building", programs.size());
    build_programs(programs, context);
    for (Judgement& judgement : judgements) judgement.result.warnings = judgement.built.warnings;
}

Limits sanitizer_limits(Limits limits) {
    limits.time *= 4;
    limits.memory_bytes = 4 * limits.memory_bytes + 128 * mib;
    return limits;
}

TestJob test_job(const PreparedProblem& problem, const Test& test, const BuiltProgram& solution) {
    TestJob job{.run = {solution.program, test.arguments, solution.limits, test.files, problem.solutions_see_own_files},
                .data = {test.input, problem.line_ends, test.answer, problem.raw_answers},
                .input_file = problem.input_file,
                .output_file = problem.output_file,
                .comparator = test.comparator.value_or(problem.comparator),
                .checkers = problem.checkers,
                .interactor = problem.interactor,
                .max_passes = problem.max_passes};
    // Only a person can judge an output that nothing checks.
    if (!test.answer && !problem.has_referee()) job.keep = TestJob::Keep::evidence;
    if (!test.referee_arguments) return job;
    for (Referee& checker : job.checkers) checker.arguments = *test.referee_arguments;
    if (job.interactor) job.interactor->arguments = *test.referee_arguments;
    return job;
}

Job judging_job(const PreparedProblem& problem, const Test& test, const BuiltProgram& solution) {
    if (test.static_validator) return static_check_job(*test.static_validator, *solution.program);
    return test_job(problem, test, solution);
}

TestJob answer_job(const PreparedProblem& problem, const Test& test, const BuiltProgram& reference) {
    TestJob job = test_job(problem, test, reference);
    if (job.data.line_ends == LineEnds::crlf) job.data.line_ends = LineEnds::lf;
    job.data.answer.reset();
    // In a problem with passes, only the checker knows the next input.
    if (job.max_passes == 1) job.checkers.clear();
    job.keep = TestJob::Keep::output;
    return job;
}

TestResult test_result(const Outcome& outcome, const Limits& limits, const Program& program) {
    const ProcessFacts& run = outcome.run;
    TestResult result{verdict_of(outcome, limits), run.cpu, run.wall, run.memory_bytes, explain(outcome, limits)};
    result.close = run.stopped_for == StopReason::none && run.cpu > limits.time * 9 / 10 &&
                   to_seconds(run.cpu) <= to_seconds(limits.time) * close_factor;
    result.tolerated_an_integer = result.verdict == Verdict::AC && outcome.check->tolerated_an_integer;
    if (!outcome.cause.empty()) result.message = with_user_paths(result.message, program);
    result.evidence = outcome.evidence;
    result.worker = outcome.worker;
    if (outcome.evidence && !outcome.evidence->errors.empty()) {
        Evidence renamed = *outcome.evidence;
        renamed.errors = with_user_paths(renamed.errors, program);
        result.evidence = std::make_shared<const Evidence>(std::move(renamed));
    }
    if (result.verdict == Verdict::RE && program.sanitize)
        result.message = sanitizer_finding(outcome.errors, program).value_or(result.message);
    return result;
}

ProblemResult problem_result(const PreparedProblem& problem, std::vector<Judgement> judgements) {
    ProblemResult result{.name = problem.name,
                         .limits = problem.limits,
                         .time_limit_is_inferred = problem.time_limit_is_inferred,
                         .folder = problem.folder,
                         .has_checker = !problem.checkers.empty()};
    for (const Test& test : problem.tests) result.test_names.push_back(test.name);
    for (Judgement& judgement : judgements) result.solutions.push_back(std::move(judgement.result));
    return result;
}

}  // namespace gavel

#include "stress/trial.hpp"

#include <fmt/core.h>

namespace gavel {
namespace {

using Stage = Trial::Stage;
using End = Trial::End;

Job with_program(Job job, const Participant& participant, const Trial& trial) {
    job.warm = trial.warm && participant.server;
    job.program = job.warm ? participant.server : participant.program;
    return job;
}

void finish(Trial& trial, End end, std::string complaint) {
    trial.stage = Stage::done;
    trial.end = end;
    trial.complaint = std::move(complaint);
}

void check_against_spec(Trial& trial, const Spec& spec) {
    MemoryReader text(trial.draw.text);
    if (const auto read = read_input(spec, text); !read)
        finish(trial, End::illegal,
               fmt::format("line {} breaks the spec: {}", read.error().line, read.error().message));
}

}  // namespace

std::optional<Job> TrialRules::next_job(Trial& trial) const {
    if (trial.stage == Stage::generate && !trial.draw.generator) trial.stage = Stage::validate;
    if (trial.stage == Stage::validate && trial.validated == validators.size()) trial.stage = Stage::answer;
    if (trial.stage == Stage::answer && !reference) trial.stage = Stage::solve;
    if (trial.stage == Stage::solve && trial.outcomes.size() == trial.solutions.size()) trial.stage = Stage::done;
    if (trial.stage == Stage::done) return std::nullopt;

    if (trial.stage == Stage::generate) {
        Job job = with_program(tool_job(nullptr, trial.draw.arguments), generators[*trial.draw.generator], trial);
        job.keep_output = true;
        return job;
    }
    const Test test{.name = "",
                    .input = Blob::from_bytes(trial.draw.text),
                    .answer = trial.answer,
                    .validator_arguments = trial.draw.validator_arguments};
    if (trial.stage == Stage::validate) {
        Job job = validation_job(validators[trial.validated].loaded, test);
        job.limits.time = trial.validator_limit;
        return with_program(std::move(job), validators[trial.validated], trial);
    }
    if (trial.stage == Stage::answer)
        return with_program(jobs.answering(nullptr, test, reference->limits), *reference, trial);
    const Participant& solution = solutions[trial.solutions[trial.outcomes.size()]];
    Job job = with_program(jobs.checked(nullptr, test, solution.limits), solution, trial);
    job.show_always = false;
    if (trial.fresh_solutions) {
        job.warm = false;
        job.program = solution.program;
    }
    return job;
}

void TrialRules::absorb(Trial& trial, Outcome outcome) const {
    const auto failure_of = [&](const Participant& who) {
        return tool_failure(outcome, {.program = who.program, .limits = who.limits});
    };
    if (trial.stage == Stage::generate) {
        trial.generator_time = outcome.run.cpu;
        if (const auto failure = failure_of(generators[*trial.draw.generator]))
            return finish(trial, End::generator_failed, *failure);
        trial.draw.text = decode_text(outcome.output.read());
        trial.stage = Stage::validate;
        if (trial.worth_running && !trial.worth_running(trial.draw)) return finish(trial, End::passed, "");
        if (spec) check_against_spec(trial, *spec);
    } else if (trial.stage == Stage::validate) {
        trial.validator_time = std::max(trial.validator_time, outcome.run.cpu);
        if (auto rejection = validator_rejection(validators[trial.validated++].loaded, outcome))
            finish(trial, End::illegal, std::move(*rejection));
    } else if (trial.stage == Stage::answer) {
        trial.reference_time = outcome.run.cpu;
        const bool slow = verdict_of(outcome, reference->limits) == Verdict::TLE;
        if (const auto failure = failure_of(*reference))
            return finish(trial, slow ? End::reference_slow : End::reference_failed, *failure);
        trial.answer = std::move(outcome.output);
        trial.stage = Stage::solve;
    } else {
        trial.outcomes.push_back(std::move(outcome));
        if (is_failure(verdict(trial, trial.outcomes.size() - 1))) trial.end = End::failed;
    }
}

Verdict TrialRules::verdict(const Trial& trial, std::size_t position) const {
    return verdict_of(trial.outcomes[position], solutions[trial.solutions[position]].limits);
}

Trial TrialRules::confirm(const Trial& trial, Executor& executor, bool warm) const {
    Trial fresh{trial.draw, trial.solutions, warm};
    // A generator that ignores its seed would not print the same input again.
    if (trial.end == End::failed || trial.end == End::reference_failed || trial.end == End::reference_slow)
        fresh.stage = Stage::validate;
    while (auto job = next_job(fresh)) absorb(fresh, executor.run_one(std::move(*job), Executor::Pace::alone));
    return fresh;
}

}  // namespace gavel

#include "stress/trial.hpp"

#include <fmt/core.h>
#include "judge/diagnose.hpp"

namespace gavel {
namespace {

using Stage = Trial::Stage;
using End = Trial::End;

template <class AnyJob>
AnyJob in_fork_server_if(bool wanted, AnyJob job, const BuiltProgram& built) {
    if (wanted && built.fork_server) job.run.program = built.fork_server;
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

Trial Trial::only(std::size_t position) const {
    Trial own = *this;
    own.solutions = {solutions[position]};
    own.outcomes = {outcomes[position]};
    return own;
}

const BuiltProgram& TrialRules::build_of(const Trial& trial, std::size_t position) const {
    const auto& [plain, sanitized, traced] = solutions[trial.solutions[position]];
    if (trial.draw.instrument == Instrument::sanitizers && sanitized) return *sanitized;
    return trial.draw.instrument == Instrument::tracing && traced ? *traced : plain;
}

Limits TrialRules::limits_of(const Trial& trial, std::size_t position) const {
    Limits limits = build_of(trial, position).limits;
    if (trial.time_factor == 1) return limits;
    limits.time = from_seconds(to_seconds(limits.time) * trial.time_factor);
    limits.overrun = 1.02;
    return limits;
}

Limits TrialRules::reference_limits(const Trial& trial) const {
    Limits limits = problem.reference->limits;
    if (trial.draw.is_long_shot) limits.time /= 5;
    return limits;
}

TestJob TrialRules::solution_job(const Trial& trial, const Test& test) const {
    const std::size_t position = trial.outcomes.size();
    const BuiltProgram& solution = build_of(trial, position);
    TestJob job = in_fork_server_if(trial.uses_fork_servers && !trial.fresh_solutions,
                                    test_job(problem, test, solution), solution);
    job.run.limits = limits_of(trial, position);
    job.keep = job.run.program->is_fork_server ? TestJob::Keep::nothing : TestJob::Keep::evidence_of_failure;
    // A checker would miss the answer.
    if (trial.draw.is_alone) job.checkers.clear();
    if (!compares_outputs) job.data.answer.reset();
    return job;
}

std::optional<Job> TrialRules::next_job(Trial& trial) const {
    if (trial.stage == Stage::generate && !trial.draw.generator) trial.stage = Stage::validate;
    if (trial.stage == Stage::validate && trial.validated == problem.validators.size()) trial.stage = Stage::answer;
    if (trial.stage == Stage::answer && problem.reference && trial.worth_answering)
        trial.draw.is_alone = trial.draw.is_alone || !trial.worth_answering(trial.draw);
    if (trial.stage == Stage::answer && (!problem.reference || trial.draw.is_alone)) trial.stage = Stage::solve;
    if (trial.stage == Stage::solve && trial.draw.is_alone && !may_run_alone()) trial.stage = Stage::done;
    if (trial.stage == Stage::solve && trial.outcomes.size() == trial.solutions.size()) trial.stage = Stage::done;
    if (trial.stage == Stage::done) return std::nullopt;

    const bool forks = trial.uses_fork_servers;
    if (trial.stage == Stage::generate) {
        const BuiltProgram& generator = problem.generators[*trial.draw.generator].built;
        return in_fork_server_if(forks, ToolJob{ProgramRun{generator.program, trial.draw.arguments}}, generator);
    }
    const Test test{TestSettings{.validator_arguments = trial.draw.validator_arguments},
                    Blob::from_bytes(trial.draw.text), trial.answer};
    if (trial.stage == Stage::validate) {
        const PreparedValidator& validator = problem.validators[trial.validated];
        ToolJob job = validation_job(validator, test, test.input);
        job.run.limits.time = trial.validator_limit;
        return in_fork_server_if(forks, std::move(job), validator.built);
    }
    if (trial.stage == Stage::solve) return solution_job(trial, test);
    TestJob job = answer_job(problem, test, *problem.reference);
    job.run.limits = reference_limits(trial);
    return in_fork_server_if(forks, std::move(job), *problem.reference);
}

void TrialRules::absorb(Trial& trial, Outcome outcome) const {
    if (trial.stage == Stage::generate) {
        trial.generator_time = outcome.run.cpu;
        if (const auto failure = tool_failure(outcome, problem.generators[*trial.draw.generator].built))
            return finish(trial, End::generator_failed, *failure);
        trial.draw.text = decode_text(outcome.output.read());
        trial.stage = Stage::validate;
        if (trial.worth_running && !trial.worth_running(trial.draw)) return finish(trial, End::passed, "");
        if (spec) check_against_spec(trial, *spec);
    } else if (trial.stage == Stage::validate) {
        trial.validator_time = std::max(trial.validator_time, outcome.run.cpu);
        const PreparedValidator& validator = problem.validators[trial.validated++];
        if (auto rejection = validator_rejection(validator, outcome))
            finish(trial, End::illegal, std::move(*rejection));
    } else if (trial.stage == Stage::answer) {
        trial.reference_time = outcome.run.cpu;
        const Verdict verdict = verdict_of(outcome, reference_limits(trial));
        trial.reference_gave_out = verdict == Verdict::TLE || verdict == Verdict::MLE;
        auto failure = tool_failure(outcome, *problem.reference);
        if (!failure && trial.reference_gave_out) failure = "it took too long";
        if (failure && !trial.reference_gave_out) return finish(trial, End::reference_failed, *failure);
        trial.complaint = failure.value_or("");
        trial.draw.is_alone = failure.has_value();
        if (!failure) trial.answer = std::move(outcome.output);
        trial.stage = Stage::solve;
    } else {
        trial.outcomes.push_back(std::move(outcome));
        if (is_failure(verdict(trial, trial.outcomes.size() - 1))) trial.end = End::failed;
    }
}

Verdict TrialRules::verdict(const Trial& trial, std::size_t position) const {
    return verdict_of(trial.outcomes[position], limits_of(trial, position));
}

std::optional<std::string> TrialRules::sanitizer_fault(const Trial& trial, std::size_t position) const {
    const BuiltProgram& build = build_of(trial, position);
    const std::string& errors = trial.outcomes[position].errors;
    if (&build == &solutions[trial.solutions[position]].plain || verdict(trial, position) != Verdict::RE)
        return std::nullopt;
    const Strings own_needs{"stack-overflow",          "out-of-memory", "out of memory",
                            "allocation-size-too-big", "bad_alloc",     "failed to allocate"};
    return contains_any(errors, own_needs) ? std::nullopt : sanitizer_finding(errors, *build.program);
}

Trial TrialRules::confirm(const Trial& trial, const Context& context, bool uses_fork_servers) const {
    Trial fresh{trial.draw, trial.solutions, uses_fork_servers};
    // A generator that ignores its seed would not print the same input again.
    if (trial.end != End::generator_failed && trial.end != End::illegal && trial.stage != Stage::generate)
        fresh.stage = Stage::validate;
    while (auto job = next_job(fresh)) absorb(fresh, context.run_one(std::move(*job), Scheduling::exclusive));
    return fresh;
}

void TrialQueue::run(const Feed& feed, const Take& take) {
    stopped_ = false;
    context_.run([&] { return next_task(feed, take); });
}

std::optional<Task> TrialQueue::task_for(Entry& entry) {
    auto job = entry.under_way ? std::nullopt : rules_.next_job(entry.trial);
    if (!job) return std::nullopt;
    entry.under_way = true;
    return Task{std::move(*job), [this, &entry](Outcome outcome) {
                    entry.under_way = false;
                    rules_.absorb(entry.trial, std::move(outcome));
                }};
}

std::optional<Task> TrialQueue::next_task(const Feed& feed, const Take& take) {
    while (!stopped_) {
        if (!entries_.empty()) {
            if (auto task = task_for(entries_.front())) return task;
            if (!entries_.front().under_way) {
                stopped_ = !take(entries_.front().trial);
                entries_.pop_front();
                continue;
            }
        }
        for (Entry& entry : entries_)
            if (auto task = task_for(entry)) return task;
        // Trials may run ahead of a slow one, but only so far.
        auto trial = entries_.size() < 16 * context_.executor.capacity() ? feed() : std::nullopt;
        if (!trial) break;
        entries_.push_back({std::move(*trial)});
    }
    return std::nullopt;
}

}  // namespace gavel

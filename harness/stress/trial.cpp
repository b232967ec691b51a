#include "stress/trial.hpp"

#include <fmt/core.h>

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

std::optional<Job> TrialRules::next_job(Trial& trial) const {
    if (trial.stage == Stage::generate && !trial.draw.generator) trial.stage = Stage::validate;
    if (trial.stage == Stage::validate && trial.validated == problem.validators.size()) trial.stage = Stage::answer;
    if (trial.stage == Stage::answer && !problem.reference) trial.stage = Stage::solve;
    if (trial.stage == Stage::solve && trial.outcomes.size() == trial.solutions.size()) trial.stage = Stage::done;
    if (trial.stage == Stage::done) return std::nullopt;

    const bool forks = trial.uses_fork_servers;
    if (trial.stage == Stage::generate) {
        const BuiltProgram& generator = problem.generators[*trial.draw.generator].built;
        return in_fork_server_if(forks, ToolJob{{generator.program, trial.draw.arguments}}, generator);
    }
    const Test test{
        {.validator_arguments = trial.draw.validator_arguments}, Blob::from_bytes(trial.draw.text), trial.answer};
    if (trial.stage == Stage::validate) {
        const PreparedValidator& validator = problem.validators[trial.validated];
        ToolJob job = validation_job(validator, test, test.input);
        job.run.limits.time = trial.validator_limit;
        return in_fork_server_if(forks, std::move(job), validator.built);
    }
    if (trial.stage == Stage::answer)
        return in_fork_server_if(forks, answer_job(problem, test, *problem.reference), *problem.reference);
    const BuiltProgram& solution = solutions[trial.solutions[trial.outcomes.size()]];
    TestJob job = in_fork_server_if(forks && !trial.fresh_solutions, test_job(problem, test, solution), solution);
    job.keep = job.run.program->is_fork_server ? TestJob::Keep::nothing : TestJob::Keep::evidence_of_failure;
    return job;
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
        const bool slow = verdict_of(outcome, problem.reference->limits) == Verdict::TLE;
        if (const auto failure = tool_failure(outcome, *problem.reference))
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

Trial TrialRules::confirm(const Trial& trial, const Context& context, bool uses_fork_servers) const {
    Trial fresh{trial.draw, trial.solutions, uses_fork_servers};
    // A generator that ignores its seed would not print the same input again.
    if (trial.end == End::failed || trial.end == End::reference_failed || trial.end == End::reference_slow)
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
        auto trial = entries_.size() < 8 * context_.executor.capacity() ? feed() : std::nullopt;
        if (!trial) break;
        entries_.push_back({std::move(*trial)});
    }
    return std::nullopt;
}

}  // namespace gavel

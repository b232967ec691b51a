#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "judge/contender.hpp"
#include "judge/test_jobs.hpp"
#include "judge/validation.hpp"
#include "stress/input_source.hpp"

namespace gavel {

/// A program in a stress run.
struct Participant {
    std::string path;
    ProgramPtr program;
    /// The same program as a fork server, or null.
    ProgramPtr server{};
    Limits limits = tool_limits;
};

struct ValidatingParticipant : Participant {
    LoadedValidator loaded;
};

/// One input on its way through generator, validator, reference and solutions.
struct Trial {
    enum class Stage { generate, validate, answer, solve, done };
    enum class End { passed, failed, generator_failed, illegal, reference_failed, reference_slow };

    Draw draw;
    /// Indices of the solutions to run.
    std::vector<std::size_t> solutions;
    /// Whether fork servers may be used.
    bool warm = true;

    /// If set, a generated input that it turns down ends the trial.
    std::function<bool(const Draw&)> worth_running{};

    Stage stage = Stage::generate;
    std::size_t validated = 0;
    End end = End::passed;
    /// What went wrong, for an end that is not the solutions' doing.
    std::string complaint{};
    std::optional<Blob> answer{};
    Duration reference_time{};
    /// The most that a validator took, and the most that one may take.
    Duration validator_time{};
    Duration validator_limit = tool_limits.time;
    /// One for each solution that has run.
    std::vector<Outcome> outcomes{};
    /// The solutions run as fresh processes even if the others are `warm`.
    bool fresh_solutions = false;
    /// Its failure did not come every time that it was run.
    bool is_flaky = false;
    Duration generator_time{};
};

/// Who takes part in a trial, and so which job comes next.
struct TrialRules {
    const TestJobs& jobs;
    const Spec* spec = nullptr;
    std::vector<Participant> generators{};
    std::vector<ValidatingParticipant> validators{};
    std::optional<Participant> reference{};
    std::vector<Participant> solutions{};

    /// Nothing once the trial is done.
    std::optional<Job> next_job(Trial& trial) const;
    /// Takes the outcome of the job that `next_job` gave.
    void absorb(Trial& trial, Outcome outcome) const;
    Verdict verdict(const Trial& trial, std::size_t position) const;

    /// Runs the trial anew with nothing else running, in fresh processes unless `warm`.
    Trial confirm(const Trial& trial, Executor& executor, bool warm = false) const;
};

}  // namespace gavel

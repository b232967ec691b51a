#pragma once

#include <deque>

#include "judge/judgement.hpp"
#include "judge/validation.hpp"
#include "stress/draw.hpp"

namespace gavel {

/// A count of tries usually ends shrinking, which keeps the result the same on any machine. This is for slow failures.
constexpr std::chrono::seconds usual_shrinking_time(40);

/// One input on its way through generator, validator, reference and solutions.
struct Trial {
    enum class Stage { generate, validate, answer, solve, done };
    enum class End { passed, failed, generator_failed, illegal, reference_failed };

    Draw draw;
    /// Indices of the solutions to run.
    std::vector<std::size_t> solutions;
    /// Whether fork servers may be used.
    bool uses_fork_servers = true;
    /// If set, a generated input that it turns down ends the trial.
    std::function<bool(const Draw&)> worth_running{};
    /// If set, an input that it turns down is run alone.
    std::function<bool(const Draw&)> worth_answering{};

    Stage stage = Stage::generate;
    std::size_t validated = 0;
    End end = End::passed;
    /// What went wrong, for an end that is not the solutions' doing.
    std::string complaint{};
    std::optional<Blob> answer{};
    Duration reference_time{};
    /// The reference ran out of time or memory, as `complaint` says, so the solutions ran alone.
    bool reference_gave_out = false;
    /// The most that a validator took, and the most that one may take.
    Duration validator_time{};
    Duration validator_limit = tool_limits.time;
    /// One for each solution that has run.
    std::vector<Outcome> outcomes{};
    /// The solutions run as fresh processes even if the others are `uses_fork_servers`.
    bool fresh_solutions = false;
    /// The solutions get this multiple of their time.
    double time_factor = 1;
    /// Its failure did not come every time that it was run.
    bool is_flaky = false;
    Duration generator_time{};

    /// The same trial for one of its solutions.
    Trial only(std::size_t position) const;
};

/// A solution in each of its builds. The instrumented ones are compiled when first run.
struct StressedSolution {
    BuiltProgram plain;
    std::optional<BuiltProgram> sanitized{};
    std::optional<BuiltProgram> traced{};
};

/// Who takes part in a trial, and so which job comes next.
struct TrialRules {
    /// With fork servers for the programs that can have them.
    PreparedProblem problem;
    const Spec* spec = nullptr;
    std::vector<StressedSolution> solutions{};
    /// Under an inferred spec, an input on which the reference fails may well be illegal. Under one with guesses, so
    /// may any that the reference has not answered.
    enum class Trust { given, inferred, guessed } trust = Trust::given;
    Strings examples{};
    bool compares_outputs = true;
    Duration shrinking_time = usual_shrinking_time;

    /// Whether the solutions may run on an input without the reference. A dialogue may depend on the answer.
    bool may_run_alone() const { return !problem.interactor && problem.max_passes == 1 && trust != Trust::guessed; }

    /// Nothing once the trial is done.
    std::optional<Job> next_job(Trial& trial) const;
    /// Takes the outcome of the job that `next_job` gave.
    void absorb(Trial& trial, Outcome outcome) const;
    /// The build that runs for the solution at that position of the trial.
    const BuiltProgram& build_of(const Trial& trial, std::size_t position) const;
    Verdict verdict(const Trial& trial, std::size_t position) const;
    /// What the sanitizers of the search found wrong with the program itself, and not with their own needs.
    std::optional<std::string> sanitizer_fault(const Trial& trial, std::size_t position) const;

    /// Runs the trial anew with nothing else running, in fresh processes unless `uses_fork_servers`. No result of a
    /// fork server is reported without this.
    Trial confirm(const Trial& trial, const Context& context, bool uses_fork_servers = false) const;

private:
    Limits limits_of(const Trial& trial, std::size_t position) const;
    Limits reference_limits(const Trial& trial) const;
    TestJob solution_job(const Trial& trial, const Test& test) const;
};

/// Runs trials side by side but hands them back in order, so that no result depends on the number of jobs.
class TrialQueue {
public:
    /// Gives the next trial, or nothing if there is none until more have been taken.
    using Feed = std::function<std::optional<Trial>()>;
    /// Takes a finished trial. Returns whether to go on.
    using Take = std::function<bool(Trial&)>;

    TrialQueue(const TrialRules& rules, const Context& context) : rules_(rules), context_(context) {}

    /// Returns when `take` says so or the trials run out. Trials that were begun stay queued for the next call.
    void run(const Feed& feed, const Take& take);
    std::size_t queued() const { return entries_.size(); }

private:
    struct Entry {
        Trial trial;
        bool under_way = false;
    };

    std::optional<Task> next_task(const Feed& feed, const Take& take);
    std::optional<Task> task_for(Entry& entry);

    const TrialRules& rules_;
    const Context& context_;
    std::deque<Entry> entries_;
    bool stopped_ = false;
};

}  // namespace gavel

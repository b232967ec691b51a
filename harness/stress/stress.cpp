#include "stress/stress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "judge/diagnose.hpp"

namespace gavel {
namespace {

using End = Trial::End;

/// Gives a fork server to each program whose language has one that builds.
void add_fork_servers(TrialRules& rules, const Context& context) {
    std::vector<BuiltProgram*> served;
    const auto add = [&](BuiltProgram& built) {
        built.fork_server = with_fork_server(*built.program, context.language_of(*built.program));
        if (built.fork_server) served.push_back(&built);
    };
    for (SeededGenerator& generator : rules.problem.generators) add(generator.built);
    for (PreparedValidator& validator : rules.problem.validators) add(validator.built);
    for (BuiltProgram& solution : rules.solutions) add(solution);
    if (rules.problem.reference) add(*rules.problem.reference);
    const auto job_for = [&](std::size_t i) { return BuildJob{served[i]->fork_server}; };
    context.run_each(served.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
        if (outcome.compile_error || outcome.judge_error) served[i]->fork_server = nullptr;
    });
}

[[noreturn]] void throw_fault(const Trial& trial, const TrialRules& rules, const fs::path& out) {
    const Location generator =
        trial.draw.generator ? rules.problem.generators[*trial.draw.generator].built.source : Location();
    const std::string arguments = join(trial.draw.arguments, " ");
    if (trial.end == End::generator_failed)
        throw ProblemError("the generator failed: " + trial.complaint, "run it with the arguments: " + arguments,
                           generator);
    // Hidden, so that `gavel test` on the failures does not judge a solution on it.
    const std::string saved =
        "the input is saved as " + save_case(out / ".faults", "fault", trial.draw.text, std::nullopt).first;
    if (trial.end == End::illegal)
        throw ProblemError(fmt::format("an input{} is not legal: {}",
                                       arguments.empty() ? "" : " from the arguments " + arguments, trial.complaint),
                           saved, generator);
    if (trial.end != End::failed)
        throw ProblemError("the reference failed: " + trial.complaint, saved, rules.problem.reference->source);
    std::size_t broken = 0;
    while (rules.verdict(trial, broken) != Verdict::JE) ++broken;
    throw ProblemError("cannot judge a try: " + explain(trial.outcomes[broken], {}), saved);
}

StressFailure describe_failure(const Trial& trial, const TrialRules& rules) {
    const BuiltProgram& solution = rules.solutions[trial.solutions.front()];
    TestResult result = test_result(trial.outcomes.front(), solution.limits, *solution.program);
    if (trial.is_flaky)
        result.message +=
            "\nit does not fail every time on this input: look for uninitialised memory or a random seed, and try "
            "--sanitize";
    return {solution.id, std::move(result), trial.draw.text, trial.answer};
}

/// So that fresh processes take about a twentieth of the time.
std::uint64_t fresh_interval(const TrialRules& rules, const Context& context) {
    constexpr std::uint64_t least = 28, per_millisecond = 4;
    Duration slowest{};
    for (const BuiltProgram& solution : rules.solutions)
        slowest = std::max(slowest, context.language_of(*solution.program).startup_time);
    return least + per_millisecond * static_cast<std::uint64_t>(to_milliseconds(slowest));
}

/// A solution that does not compile fails without any input.
TrialRules trial_rules(const PreparedProblem& problem, std::vector<BuiltProgram> solutions, const Context& context,
                       StressResult& result) {
    TrialRules rules{problem};
    for (BuiltProgram& built : solutions) {
        result.solutions.push_back(built.id);
        if (!built.failure)
            rules.solutions.push_back(std::move(built));
        else if (built.failure->verdict == Verdict::CE)
            result.failures.push_back({built.id, {.verdict = Verdict::CE, .message = built.failure->message}, ""});
        else
            throw MachineError(built.failure->message, "", built.source);
    }
    // A reference that is too slow costs this much each time that is found out.
    if (rules.problem.reference)
        rules.problem.reference->limits.time = std::max<Duration>(problem.limits.time, std::chrono::seconds(2));
    if (!problem.interactor && problem.max_passes == 1) add_fork_servers(rules, context);
    return rules;
}

/// Shrinks, diagnoses and saves a trial in which one solution ran, and failed.
void add_failure(const Trial& found, const TrialRules& rules, bool uses_fork_servers, const StressOptions& options,
                 const Context& context, StressResult& result) {
    StressFailure failure = describe_failure(found, rules);
    // An interruption or a fault must not lose what was found.
    std::exception_ptr interruption;
    try {
        // Its own sequence, since how far the search has drawn ahead depends on the number of jobs.
        InputSource further(nullptr, rules.problem.generators, options.seed + 1, std::nullopt);
        // A smaller input that passes once would prove nothing.
        if (!found.is_flaky)
            failure = describe_failure(reduce(found, rules, further, uses_fork_servers, context), rules);
        const Test test{{}, Blob::from_bytes(failure.input), failure.answer};
        diagnose_failure(failure.result, test_job(rules.problem, test, rules.solutions[found.solutions.front()]),
                         context);
    } catch (...) {
        interruption = std::current_exception();
    }
    failure.found_bytes = found.draw.text.size();
    std::tie(failure.input_file, failure.answer_file) =
        save_case(options.out, failure.path, failure.input, failure.answer);
    result.failures.push_back(std::move(failure));
    if (interruption) std::rethrow_exception(interruption);
}

}  // namespace

std::pair<std::string, std::string> save_case(const fs::path& folder, const std::string& solution_path,
                                              const std::string& input, const std::optional<Blob>& answer) {
    std::string stem = fs::path(solution_path).stem();
    if (is_litter(stem)) stem = "case";
    const std::string base = shown_path(folder / (stem + "-" + sha256(input).substr(0, 8)));
    if (answer) write_file_atomically(base + ".ans", *answer->open());
    write_file_atomically(base + ".in", input);
    return {base + ".in", answer ? base + ".ans" : ""};
}

void stress_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                        const StressOptions& options, const Context& context, StressResult& result) {
    const std::optional<Spec> spec = problem.input_spec ? std::optional(parse_spec(*problem.input_spec)) : std::nullopt;
    result.has_reference = problem.reference.has_value();
    result.has_referee = problem.has_referee();
    result.seed = options.seed;
    TrialRules rules = trial_rules(problem, build_submissions(submissions, problem.limits, options.sanitize, context),
                                   context, result);
    rules.spec = spec ? &*spec : nullptr;

    const auto start = Clock::now();
    InputSource inputs(rules.spec, problem.generators, options.seed, options.budget.iterations);
    Search search(rules, inputs, options.budget, fresh_interval(rules, context), context);
    const auto note_counts = [&] {
        result.iterations = search.iterations();
        result.distinct_inputs = search.distinct_inputs();
        result.exhausted = search.exhausted();
        result.seconds = to_seconds(Clock::now() - start);
    };
    std::vector<std::size_t> unbroken(rules.solutions.size());
    std::iota(unbroken.begin(), unbroken.end(), 0);
    while (!unbroken.empty()) {
        std::optional<Trial> trial;
        try {
            trial = search.next_failure(unbroken);
        } catch (...) {
            note_counts();
            throw;
        }
        note_counts();
        if (!trial) break;
        if (trial->end != End::failed) throw_fault(*trial, rules, options.out);
        for (std::size_t i = 0; i < trial->solutions.size(); ++i) {
            if (rules.verdict(*trial, i) == Verdict::JE) throw_fault(*trial, rules, options.out);
            if (!is_failure(rules.verdict(*trial, i))) continue;
            Trial own = *trial;
            own.solutions = {trial->solutions[i]};
            own.outcomes = {trial->outcomes[i]};
            add_failure(own, rules, search.uses_fork_servers(), options, context, result);
            std::erase(unbroken, trial->solutions[i]);
        }
    }
    result.is_complete = true;
    if (!unbroken.empty()) append(context.diagnostics, search.weaknesses());
    append(context.diagnostics, search.remarks());
}

}  // namespace gavel

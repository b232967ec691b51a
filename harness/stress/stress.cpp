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
    for (StressedSolution& solution : rules.solutions) add(solution.plain);
    if (rules.problem.reference) add(*rules.problem.reference);
    const auto job_for = [&](std::size_t i) { return BuildJob{served[i]->fork_server}; };
    context.run_each(served.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
        if (outcome.compile_error || outcome.judge_error) served[i]->fork_server = nullptr;
    });
}

void add_instrumented_builds(StressedSolution& solution, const Context& context) {
    constexpr int tracing_slowdown = 4;
    const BuiltProgram& plain = solution.plain;
    const Language& language = context.language_of(*plain.program);
    if (plain.program->sanitize) return;
    if (!language.sanitize_flags.empty())
        solution.sanitized = {plain.id, with_sanitizers(plain.program, language), sanitizer_limits(plain.limits),
                              plain.language, plain.source};
    if (!plain.fork_server) return;
    solution.traced = plain;
    solution.traced->fork_server = with_fork_server(*plain.program, language, true);
    solution.traced->limits.time *= tracing_slowdown;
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
    const BuiltProgram& solution = rules.build_of(trial, 0);
    const bool needs_sanitizers = &solution != &rules.solutions[trial.solutions.front()].plain;
    TestResult result = test_result(trial.outcomes.front(), solution.limits, *solution.program);
    if (trial.is_flaky)
        result.message +=
            "\nit does not fail every time on this input: look for uninitialised memory or a random seed, and try "
            "--sanitize";
    if (needs_sanitizers) result.message += "\nonly the build with sanitizers shows it";
    return {.path = solution.id,
            .result = std::move(result),
            .input = trial.draw.text,
            .answer = trial.answer,
            .needs_sanitizers = needs_sanitizers,
            .is_flaky = trial.is_flaky};
}

/// A solution that does not compile fails without any input.
TrialRules trial_rules(const PreparedProblem& problem, const Spec* spec, std::vector<BuiltProgram> solutions,
                       bool seeks_slowest, const Context& context, StressResult& result) {
    TrialRules rules{problem, spec};
    // A dialogue may need the answer.
    if (seeks_slowest && problem.reference && !problem.interactor && problem.max_passes == 1) {
        rules.problem.reference.reset();
        rules.problem.checkers.clear();
    }
    for (BuiltProgram& built : solutions) {
        result.solutions.push_back(built.id);
        if (!built.failure)
            rules.solutions.push_back({std::move(built)});
        else if (built.failure->verdict == Verdict::CE)
            result.failures.push_back({built.id, {.verdict = Verdict::CE, .message = built.failure->message}, ""});
        else
            throw MachineError(built.failure->message, "", built.source);
    }
    // A reference that is too slow costs this much each time that is found out.
    if (rules.problem.reference)
        rules.problem.reference->limits.time = std::max<Duration>(problem.limits.time, std::chrono::seconds(2));
    if (!problem.interactor && problem.max_passes == 1) add_fork_servers(rules, context);
    for (StressedSolution& solution : rules.solutions) add_instrumented_builds(solution, context);
    return rules;
}

std::string stem_of(const std::string& solution_path) {
    const std::string stem = fs::path(solution_path).stem();
    return is_litter(stem) ? "case" : stem;
}

/// One search, from the built solutions to the saved inputs.
class StressRun {
public:
    /// It adds to the counts that `result` has, and takes each solution that fails out of `unbroken`.
    StressRun(const TrialRules& rules, const StressOptions& options, SearchBudget budget,
              std::vector<std::size_t>& unbroken, const Context& context, StressResult& result)
        : rules_(rules),
          options_(options),
          context_(context),
          result_(result),
          earlier_(result),
          earlier_seconds_(result.seconds),
          search_(rules, options.seed, budget, options.slowest, context),
          unbroken_(unbroken) {}

    /// A search that is not the last only looks for failures.
    void run(bool is_last) {
        while (!unbroken_.empty()) {
            const std::optional<Trial> trial = next_failure();
            if (!trial) break;
            add_failures(*trial);
        }
        if (!is_last && !unbroken_.empty()) return;
        if (result_.iterations == 0 && result_.rejected > 0)
            throw ProblemError(fmt::format("all {} of the spec's inputs were rejected: {}", result_.rejected,
                                           search_.tally().first_rejection()),
                               "make the spec and the validator agree");
        append(context_.diagnostics, search_.remarks());
        if (result_.iterations == 0 && !unbroken_.empty())
            throw ProblemError("no input could be tried", "check the spec's bounds and conditions, and the reference");
        if (search_.tally().counts().slowest) keep_slowest(*(result_.slowest = search_.tally().counts().slowest));
        result_.is_complete = true;
        if (!unbroken_.empty()) append(context_.diagnostics, search_.weaknesses());
    }

private:
    std::optional<Trial> next_failure() {
        const auto note_counts = [&] {
            static_cast<SearchCounts&>(result_) = earlier_;
            result_.add(search_.tally().counts());
            result_.exhausted = search_.exhausted();
            result_.seconds = earlier_seconds_ + to_seconds(Clock::now() - start_);
        };
        try {
            std::optional<Trial> trial = search_.next_failure(unbroken_);
            note_counts();
            return trial;
        } catch (...) {
            note_counts();
            throw;
        }
    }

    void add_failures(const Trial& trial) {
        if (trial.end != End::failed) throw_fault(trial, rules_, options_.out);
        for (std::size_t i = 0; i < trial.solutions.size(); ++i) {
            if (rules_.verdict(trial, i) == Verdict::JE) throw_fault(trial, rules_, options_.out);
            if (is_failure(rules_.verdict(trial, i))) add_failure(trial.only(i));
        }
    }

    /// Shrinks, diagnoses and saves a trial in which one solution ran, and failed.
    void add_failure(const Trial& found) {
        StressFailure failure = describe_failure(found, rules_);
        // An interruption or a fault must not lose what was found.
        std::exception_ptr interruption;
        try {
            // A smaller input that passes once would prove nothing. The seed is another, since how far the search has
            // drawn ahead depends on the number of jobs.
            const auto smallest = found.is_flaky ? found : reduce(found, rules_, search_, options_.seed + 1, context_);
            if (!smallest) return;
            failure = describe_failure(*smallest, rules_);
            TestJob job = test_job(rules_.problem, {TestSettings(), Blob::from_bytes(failure.input), failure.answer},
                                   rules_.build_of(*smallest, 0));
            if (smallest->draw.is_alone) job.checkers.clear();
            diagnose_failure(failure.result, job, context_);
        } catch (...) {
            interruption = std::current_exception();
        }
        failure.found_bytes = found.draw.text.size();
        std::tie(failure.input_file, failure.answer_file) =
            save_case(options_.out, failure.path, failure.input, failure.answer);
        result_.failures.push_back(std::move(failure));
        std::erase(unbroken_, found.solutions.front());
        if (interruption) std::rethrow_exception(interruption);
    }

    void keep_slowest(SlowestTry& slowest) {
        Trial trial = *search_.tally().slowest_trial();
        if (trial.uses_fork_servers && !trial.fresh_solutions &&
            std::ranges::count(unbroken_, trial.solutions.front()) > 0) {
            // A fork's time is rough.
            trial.draw.is_alone = rules_.problem.reference.has_value();
            trial = rules_.confirm(trial, context_);
            if (!trial.outcomes.empty()) slowest.cpu = trial.outcomes.front().run.cpu;
            if (trial.end == End::failed) trial = search_.confirm(trial);
            if (trial.end == End::failed) add_failures(trial);
        }
        // Unless it was asked for, it is hidden from `gavel test` on the failures.
        const fs::path file =
            (options_.slowest ? options_.out : options_.out / ".slowest") / (stem_of(slowest.path) + "-slowest.in");
        try {
            write_file_atomically(file, slowest.input);
            slowest.input_file = shown_path(file);
        } catch (const Error& error) {
            if (options_.slowest) throw;
            context_.warn("the slowest input is not saved: " + error.faults().front().message,
                          "give --out a folder that can be written", file);
        }
    }

    const TrialRules& rules_;
    const StressOptions& options_;
    const Context& context_;
    StressResult& result_;
    SearchCounts earlier_;
    double earlier_seconds_;
    Clock::time_point start_ = Clock::now();
    Search search_;
    std::vector<std::size_t>& unbroken_;
};

/// One of so many parts of what is left of a budget.
SearchBudget share_of(SearchBudget budget, const StressResult& spent, int parts) {
    if (budget.iterations) budget.iterations = (*budget.iterations - spent.iterations) / parts;
    if (budget.time) budget.time = std::max(*budget.time - from_seconds(spent.seconds), Duration()) / parts;
    return budget;
}

std::optional<Spec> spec_of(const PreparedProblem& problem) {
    return problem.input_spec ? std::optional(parse_spec(*problem.input_spec)) : std::nullopt;
}

}  // namespace

std::pair<std::string, std::string> save_case(const fs::path& folder, const std::string& solution_path,
                                              const std::string& input, const std::optional<Blob>& answer) {
    const std::string base = shown_path(folder / (stem_of(solution_path) + "-" + sha256(input).substr(0, 8)));
    if (answer) write_file_atomically(base + ".ans", *answer->open());
    write_file_atomically(base + ".in", input);
    return {base + ".in", answer ? base + ".ans" : ""};
}

void stress_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                        const StressOptions& options, const Context& context, StressResult& result) {
    const std::optional<Spec> spec = spec_of(problem);
    result.seed = options.seed;
    result.sought_slowest = options.slowest;
    TrialRules rules = trial_rules(problem, spec ? &*spec : nullptr,
                                   build_submissions(submissions, problem.limits, options.sanitize, context),
                                   options.slowest, context, result);
    result.has_reference = rules.problem.reference && options.compares_outputs;
    result.has_referee = rules.problem.has_referee();
    for (StressedSolution& solution : rules.solutions)
        if (!options.uses_instruments) solution = {solution.plain};
    rules.shrinking_time = options.shrinking_time;
    rules.examples = options.examples;
    rules.compares_outputs = options.compares_outputs;
    std::vector<std::size_t> unbroken(rules.solutions.size());
    std::iota(unbroken.begin(), unbroken.end(), 0);
    result.spec = options.inferred;
    if (options.inferred)
        rules.trust = options.inferred->guesses.empty() ? TrialRules::Trust::inferred : TrialRules::Trust::guessed;
    // A failure near the samples rests on fewer guesses.
    const Strings narrower = options.inferred && !options.slowest ? options.inferred->narrower : Strings();
    for (std::size_t i = 0; i < narrower.size() && !result.is_complete; ++i) {
        const Spec near = parse_spec(narrower[i]);
        TrialRules near_rules = rules;
        near_rules.spec = &near;
        result.spec->text = narrower[i];
        StressRun(near_rules, options, share_of(options.budget, result, i + 1 < narrower.size() ? 5 : 2), unbroken,
                  context, result)
            .run(false);
    }
    if (result.is_complete) return;
    result.spec = options.inferred;
    StressRun(rules, options, share_of(options.budget, result, 1), unbroken, context, result).run(true);
}

std::optional<SlowestTry> find_slowest_input(const PreparedProblem& problem, const Submission& submission,
                                             const Context& context) {
    constexpr std::uint64_t seed = 1;
    constexpr std::chrono::seconds time(8);
    const std::optional<Spec> spec = spec_of(problem);
    StressResult unused;
    const TrialRules rules =
        trial_rules(problem, spec ? &*spec : nullptr, build_submissions({submission}, problem.limits, false, context),
                    true, context, unused);
    if (rules.solutions.empty()) return std::nullopt;
    Search search(rules, seed, {std::nullopt, time}, true, context);
    const std::optional<Trial> failure = search.next_failure({0});
    if (failure && failure->end != End::failed) throw_fault(*failure, rules, StressOptions().out);
    std::optional<SlowestTry> slowest = search.tally().counts().slowest;
    if (!slowest)
        throw ProblemError("no input could be tried", "check the spec's bounds and conditions, and the validators");
    if (failure)
        slowest = {slowest->path, failure->outcomes.front().run.cpu, failure->draw.text,
                   failure->draw.recipe ? failure->draw.recipe : slowest->recipe};
    slowest->has_failed = failure.has_value();
    slowest->hints = search.hints();
    return slowest;
}

}  // namespace gavel

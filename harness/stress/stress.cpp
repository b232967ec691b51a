#include "stress/stress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "judge/diagnose.hpp"
#include "judge/evaluate.hpp"
#include "judge/prepare.hpp"
#include "judge/time_limit.hpp"
#include "stress/reduce.hpp"

namespace gavel {
namespace {

using End = Trial::End;

/// One for each different command that the problem's tests are made with.
std::vector<Generator> generators_of(const Problem& problem, Tools& tools) {
    std::vector<Generator> generators;
    std::set<std::pair<fs::path, Strings>> seen;
    for (const Test& test : problem.tests) {
        if (!test.generation || !test.generation->is_repeatable()) continue;
        const Generation& generation = *test.generation;
        if (seen.emplace(generation.generator.path, generation.arguments).second)
            generators.push_back({tools.add(generation.generator, "generator"), generation.arguments,
                                  shown_path(generation.generator.path), test.validator_arguments});
    }
    return generators;
}

/// Gives a fork server to each participant whose language has one that builds.
void add_fork_servers(TrialRules& rules, const Languages& languages, Executor& executor) {
    std::vector<Participant*> served;
    const auto add = [&](Participant& participant) {
        participant.server = with_fork_server(*participant.program, languages.named(participant.program->language));
        if (participant.server) served.push_back(&participant);
    };
    std::for_each(rules.generators.begin(), rules.generators.end(), add);
    std::for_each(rules.validators.begin(), rules.validators.end(), add);
    std::for_each(rules.solutions.begin(), rules.solutions.end(), add);
    if (rules.reference) add(*rules.reference);
    executor.run_each(
        served.size(), [&](std::size_t i) { return Job{.program = served[i]->server, .build_only = true}; },
        [&](std::size_t i, const Outcome& outcome) {
            if (outcome.compile_error || outcome.judge_error) served[i]->server = nullptr;
        });
}

[[noreturn]] void throw_fault(const Trial& trial, const TrialRules& rules, const fs::path& out) {
    const std::string generator = trial.draw.generator ? rules.generators[*trial.draw.generator].path : "";
    const std::string arguments = join(trial.draw.arguments, " ");
    if (trial.end == End::generator_failed)
        throw Error("the generator failed: " + trial.complaint, "run it with the arguments: " + arguments, generator);
    // Hidden, so that `gavel test` on the failures does not judge a solution on it.
    const std::string saved =
        "the input is saved as " + save_case(out / ".faults", "fault", trial.draw.text, std::nullopt).first;
    if (trial.end == End::illegal)
        throw Error(fmt::format("an input{} is not legal: {}",
                                arguments.empty() ? "" : " from the arguments " + arguments, trial.complaint),
                    saved, generator);
    if (trial.end != End::failed) throw Error("the reference failed: " + trial.complaint, saved, rules.reference->path);
    std::size_t broken = 0;
    while (rules.verdict(trial, broken) != Verdict::JE) ++broken;
    throw Error("cannot judge a try: " + explain(trial.outcomes[broken], {}), saved);
}

StressFailure describe_failure(const Trial& trial, const TrialRules& rules) {
    const Participant& solution = rules.solutions[trial.solutions.front()];
    TestResult result = test_result(trial.outcomes.front(), solution.limits, *solution.program);
    if (trial.is_flaky)
        result.message +=
            "\nit does not fail every time on this input: look for uninitialised memory or a random seed, and try "
            "--sanitize";
    return {solution.path, std::move(result), trial.draw.text, trial.answer};
}

/// So that fresh processes take about a twentieth of the time.
std::uint64_t fresh_interval(const TrialRules& rules, const Languages& languages) {
    constexpr std::uint64_t least = 28, per_millisecond = 4;
    Duration slowest{};
    for (const Participant& solution : rules.solutions)
        slowest = std::max(slowest, languages.named(solution.program->language).startup_time);
    return least + per_millisecond * static_cast<std::uint64_t>(to_milliseconds(slowest));
}

void diagnose(StressFailure& failure, const Participant& solution, const TestJobs& jobs, const Languages& languages,
              Executor& executor) {
    const Test test{.name = "", .input = Blob::from_bytes(failure.input), .answer = failure.answer};
    diagnose_failure(failure.result, jobs.checked(solution.program, test, solution.limits),
                     languages.named(solution.program->language), executor);
}

void save_failure(StressFailure failure, const Trial& found, const fs::path& out, StressResult& result) {
    failure.found_bytes = found.draw.text.size();
    std::tie(failure.input_file, failure.answer_file) = save_case(out, failure.path, failure.input, failure.answer);
    result.failures.push_back(std::move(failure));
}

/// A solution that does not compile fails without any input.
std::vector<Participant> build_solutions(const Problem& problem, const StressOptions& options,
                                         const ProgramLoader& loader, Executor& executor, Progress& progress,
                                         StressResult& result) {
    std::vector<Contender> contenders =
        load_contenders(problem.solutions, problem.tests.size(), loader, options.sanitize);
    build_contenders(contenders, executor, progress);
    std::vector<Participant> solutions;
    for (const Contender& contender : contenders) {
        const SolutionResult& built = contender.result;
        result.solutions.push_back(built.path);
        if (built.verdict == Verdict::JE) throw Error(built.message, "", built.path);
        if (built.verdict == Verdict::CE)
            result.failures.push_back({built.path, {.verdict = Verdict::CE, .message = built.message}, ""});
        else
            solutions.push_back({built.path, contender.program, nullptr, limits_for(contender, problem.limits)});
    }
    return solutions;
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

void stress_problem(Problem& problem, const StressOptions& options, const ProgramLoader& loader, Executor& executor,
                    Progress& progress, StressResult& result, Diagnostics& diagnostics) {
    Tools tools(loader, executor);
    const TestJobs jobs(problem, tools, options.line_ends);
    const std::optional<Spec> spec = problem.input_spec ? std::optional(parse_spec(*problem.input_spec)) : std::nullopt;
    const std::vector<Generator> generators = generators_of(problem, tools);
    if (!spec && generators.empty())
        throw Error("there is nothing to make inputs with",
                    "give --spec or --gen, or a problem with 'input' or a seeded generator");
    infer_time_limit(problem, options.line_ends, loader, executor, progress);
    if (jobs.needs_answers()) choose_working_reference(problem, tools);
    TrialRules rules{jobs, spec ? &*spec : nullptr};
    for (const Generator& generator : generators) rules.generators.push_back({generator.path, generator.program});
    for (const LoadedValidator& loaded : load_validators(problem, tools, diagnostics))
        rules.validators.push_back({{shown_path(loaded.validator.source.path), loaded.program}, loaded});
    if (problem.reference && jobs.needs_answers())
        rules.reference = {shown_path(problem.reference->path), tools.add(*problem.reference, "reference"), nullptr,
                           reference_limits(problem.limits)};
    // A reference that is too slow costs this much each time that is found out.
    if (rules.reference)
        rules.reference->limits.time = std::max<Duration>(problem.limits.time, std::chrono::seconds(2));
    result.has_reference = rules.reference.has_value();
    result.has_referee = jobs.has_referee();
    result.seed = options.seed;
    progress.begin("building", 0);
    tools.build();
    rules.solutions = build_solutions(problem, options, loader, executor, progress, result);
    if (jobs.allows_fork_servers()) add_fork_servers(rules, loader.languages(), executor);

    const auto start = Clock::now();
    InputSource inputs(rules.spec, generators, options.seed, options.budget.iterations);
    Search search(rules, inputs, options.budget, fresh_interval(rules, loader.languages()), executor, progress);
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
            // Its own sequence, since how far the search has drawn ahead depends on the number of jobs.
            InputSource further(nullptr, generators, options.seed + 1, std::nullopt);
            StressFailure failure = describe_failure(own, rules);
            try {
                // A smaller input that passes once would prove nothing.
                if (!own.is_flaky)
                    failure = describe_failure(
                        reduce(own, rules, further, search.warm(), executor, progress, diagnostics), rules);
                diagnose(failure, rules.solutions[own.solutions.front()], jobs, loader.languages(), executor);
            } catch (...) {
                // An interruption or a fault must not lose what was found.
                save_failure(std::move(failure), own, options.out, result);
                throw;
            }
            save_failure(std::move(failure), own, options.out, result);
            std::erase(unbroken, trial->solutions[i]);
        }
    }
    result.is_complete = true;
    if (!unbroken.empty()) append(diagnostics, search.doubts());
    append(diagnostics, search.remarks());
}

}  // namespace gavel

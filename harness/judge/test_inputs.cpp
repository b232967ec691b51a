
#include <fmt/core.h>

#include "base/digest.hpp"
#include "judge/validation.hpp"

namespace gavel {
namespace {

void warn_of_unclean_inputs(const std::vector<TestDefinition>& tests, const Context& context) {
    const TestDefinition* first = nullptr;
    Strings others;
    for (const TestDefinition& test : tests) {
        if (!test.input || test.input->path().empty()) continue;
        TextSource cleaned(*test.input, LineEnds::lf);
        if (sha256(cleaned) == test.input->digest()) continue;
        if (first)
            others.push_back(test.origin.text());
        else
            first = &test;
    }
    if (!first) return;
    context.warn("this input has CR line ends, a byte-order mark or no final newline, which the format forbids" +
                     (others.empty() ? "" : "; so do " + join_first_few(others, ", ")),
                 "save it as UTF-8 with LF: gavel repairs it as it reads, but other judges do not", first->origin);
}

std::optional<Blob> generated_input(const Generation& generation, const Outcome& outcome) {
    if (generation.output_files.empty()) return outcome.output;
    for (const NamedBlob& file : outcome.files)
        if (contains(generation.output_files, file.name)) return file.content;
    return std::nullopt;
}

/// One run of a generator, and the tests that it makes.
struct GeneratorRun {
    const BuiltProgram& generator;
    ToolJob job;
    std::vector<TestDefinition*> tests{};
};

std::vector<GeneratorRun> plan_generator_runs(std::vector<TestDefinition>& tests, Tools& tools) {
    std::vector<GeneratorRun> runs;
    std::map<std::pair<fs::path, Strings>, std::size_t> shared_runs;
    for (TestDefinition& test : tests) {
        if (test.input) continue;
        const Generation& generation = *test.generation;
        const BuiltProgram& generator = tools.add(generation.generator, "generator");
        if (generator.failure) continue;
        const bool writes_files = !generation.output_files.empty();
        std::size_t run = runs.size();
        if (writes_files)
            run = shared_runs
                      .try_emplace({generation.generator.path, with_seed(generation.arguments, generation.seed)}, run)
                      .first->second;
        if (run == runs.size())
            runs.push_back({generator,
                            {{generator.program, with_seed(generation.arguments, generation.seed)},
                             writes_files ? ToolJob::Keep::files : ToolJob::Keep::output}});
        runs[run].tests.push_back(&test);
    }
    return runs;
}

/// Returns the outcome of the last try.
Outcome retry_with_later_seeds(const GeneratorRun& run, Outcome outcome, const Context& context) {
    const Generation& generation = *run.tests.front()->generation;
    ToolJob job = run.job;
    for (int retry = 1; retry <= generation.retries && tool_failure(outcome, run.generator); ++retry) {
        job.run.arguments = with_seed(generation.arguments, (generation.seed + retry) & INT32_MAX);
        outcome = context.run_one(job);
    }
    return outcome;
}

void run_generators(const std::vector<GeneratorRun>& runs, const Context& context, StageFaults& faults) {
    std::vector<Outcome> outcomes(runs.size());
    const auto job_for = [&](std::size_t i) { return runs[i].job; };
    context.run_each(runs.size(), job_for, [&](std::size_t i, Outcome outcome) { outcomes[i] = std::move(outcome); });
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const Outcome outcome = retry_with_later_seeds(runs[i], std::move(outcomes[i]), context);
        const auto failure = tool_failure(outcome, runs[i].generator);
        for (TestDefinition* test : runs[i].tests) {
            if (!failure) test->input = generated_input(*test->generation, outcome);
            const auto answer = std::ranges::find(outcome.files, test->generation->answer_file, &NamedBlob::name);
            if (answer != outcome.files.end() && !test->answer) test->answer = answer->content;
            if (test->input) continue;
            const std::string reason =
                failure ? *failure : "it wrote no file " + test->generation->output_files.front();
            faults.add(i, {fmt::format("the generator failed on test {}: {}", test->name, reason),
                           "fix the generator, or its arguments: " + join(runs[i].job.run.arguments, " "),
                           runs[i].generator.source});
        }
    }
}

Diagnostic illegal_input(const TestDefinition& test, const Diagnostic& rejection) {
    const bool generated = test.generation.has_value();
    const std::string where = generated && rejection.line ? fmt::format(" at its line {}", rejection.line) : "";
    return {fmt::format("the input of test {} is not legal{}: {}", test.name, where, rejection.message),
            generated ? "fix its generator, or the rules for inputs" : "fix the input, or the rules for inputs",
            test.origin, generated ? test.origin_line : rejection.line};
}

}  // namespace

void draw_inputs(std::vector<TestDefinition>& tests, Tools& tools, const Context& context) {
    constexpr std::uint64_t max_bytes_in_memory = 16 * mib;
    std::uint64_t total_bytes = 0;
    for (TestDefinition& test : tests) {
        if (test.input) continue;
        const Generation& generation = *test.generation;
        if (!generation.spec) {
            tools.add(generation.generator, "generator");
            continue;
        }
        try {
            const InputSize size = value_or_throw(parse_input_size(generation.size));
            test.input = Blob::from_bytes(generate_input(parse_spec(*generation.spec), generation.seed, size));
        } catch (const Error& error) {
            throw ProblemError("cannot make test " + test.name + ": " + error.what(), error.faults().front().help,
                               test.origin, test.origin_line);
        }
        total_bytes += test.input->size();
        if (total_bytes > max_bytes_in_memory) test.input = context.cache.spill(*test.input);
    }
}

void generate_and_check_inputs(const ProblemDefinition& problem, std::vector<TestDefinition>& tests, Tools& tools,
                               const Context& context, StageFaults& faults) {
    if (problem.requires_clean_inputs) warn_of_unclean_inputs(tests, context);
    const std::vector<GeneratorRun> runs = plan_generator_runs(tests, tools);
    context.progress.begin(problem.name + ": generating", runs.size());
    run_generators(runs, context, faults);
    for (std::size_t i = 0; i < tests.size(); ++i) {
        if (!tests[i].input) continue;
        if (auto mismatch = digest_mismatch(tests[i], "input", *tests[i].input, tests[i].input_digest))
            faults.add(i, std::move(*mismatch));
    }
    for (const auto& [index, rejection] : validate_inputs(problem, tests, context))
        faults.add(index, illegal_input(tests[index], rejection));
}

std::optional<Diagnostic> digest_mismatch(const TestSettings& test, const char* part, const Blob& content,
                                          const std::string& wanted) {
    if (wanted.empty() || content.digest() == wanted) return std::nullopt;
    return Diagnostic{fmt::format("the {} of test {} does not have its recorded hash", part, test.name),
                      "update the hash if the change is meant; if not, the generator or the reference is not portable",
                      test.origin};
}

}  // namespace gavel

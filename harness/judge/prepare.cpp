#include "judge/prepare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "exec/test_files.hpp"
#include "judge/faults.hpp"
#include "judge/validation.hpp"

namespace gavel {
namespace {

void draw_inputs_from_specs(Problem& problem, Executor& executor) {
    constexpr std::uint64_t max_bytes_in_memory = 16 * mib;
    std::uint64_t total_bytes = 0;
    for (Test& test : problem.tests) {
        if (test.input || !test.generation->spec) continue;
        const Generation& generation = *test.generation;
        try {
            std::string text = generate_input(parse_spec(*generation.spec), generation.seed,
                                              value_or_throw(parse_input_size(generation.size)));
            total_bytes += text.size();
            test.input = total_bytes <= max_bytes_in_memory ? Blob::from_bytes(std::move(text))
                                                            : executor.store(std::move(text));
        } catch (const Error& error) {
            throw Error("cannot make test " + test.name + ": " + error.what(), error.faults().front().help, test.origin,
                        test.origin_line);
        }
    }
}

void warn_of_unclean_inputs(Problem& problem) {
    Strings files;
    for (const Test& test : problem.tests) {
        if (!test.input || test.input->path().empty()) continue;
        TextSource cleaned(*test.input, LineEnds::lf);
        if (sha256(cleaned) != test.input->digest()) files.push_back(shown_path(test.origin));
    }
    if (files.empty()) return;
    const std::string others =
        files.size() > 1 ? "; so do " + join_first_few({files.begin() + 1, files.end()}, ", ") : "";
    problem.diagnostics.push_back(
        warning("this input has CR line ends, a byte-order mark or no final newline, which the format forbids" + others,
                "save it as UTF-8 with LF: gavel repairs it as it reads, but other judges do not", files.front()));
}

void check_digests(const Problem& problem, bool answers, Faults& faults) {
    for (std::size_t i = 0; i < problem.tests.size(); ++i) {
        const Test& test = problem.tests[i];
        const std::optional<Blob>& content = answers ? test.answer : test.input;
        const std::string& wanted = answers ? test.answer_digest : test.input_digest;
        if (content && !wanted.empty() && content->digest() != wanted)
            faults.add(
                i, {fmt::format("the {} of test {} does not have its recorded hash", answers ? "answer" : "input",
                                test.name),
                    "update the hash if the change is meant; if not, the generator or the reference is not portable",
                    shown_path(test.origin)});
    }
}

void find_illegal_inputs(Problem& problem, Tools& tools, Executor& executor, Progress& progress, Faults& faults) {
    for (const auto& [index, rejection] : validate_inputs(problem, tools, executor, progress)) {
        const Test& test = problem.tests[index];
        const bool generated = test.generation.has_value();
        const std::string where = generated && rejection.line ? fmt::format(" at its line {}", rejection.line) : "";
        faults.add(index,
                   {fmt::format("the input of test {} is not legal{}: {}", test.name, where, rejection.message),
                    generated ? "fix its generator, or the rules for inputs" : "fix the input, or the rules for inputs",
                    shown_path(test.origin), generated ? test.origin_line : rejection.line});
    }
}

std::optional<Blob> generated_input(const Generation& generation, const Outcome& outcome) {
    if (generation.output_files.empty()) return outcome.output;
    for (const NamedBlob& file : outcome.files)
        if (contains(generation.output_files, file.name)) return file.content;
    return std::nullopt;
}

void generate_inputs(Problem& problem, Tools& tools, Executor& executor, Progress& progress, Faults& faults) {
    // The tests that each run of a generator makes.
    std::vector<std::vector<Test*>> runs;
    std::map<std::pair<fs::path, Strings>, std::size_t> shared_runs;
    for (Test& test : problem.tests) {
        if (test.input || tools.is_broken(tools.add(test.generation->generator, "generator"))) continue;
        const Generation& generation = *test.generation;
        const std::size_t run =
            generation.output_files.empty()
                ? runs.size()
                : shared_runs.try_emplace({generation.generator.path, generation.arguments}, runs.size()).first->second;
        runs.resize(std::max(runs.size(), run + 1));
        runs[run].push_back(&test);
    }
    const auto job_for = [&](std::size_t i) {
        const Generation& generation = *runs[i].front()->generation;
        Job job =
            tool_job(tools.add(generation.generator, "generator"), with_seed(generation.arguments, generation.seed));
        job.keep_files = !generation.output_files.empty();
        job.keep_output = !job.keep_files;
        return job;
    };
    progress.begin(problem.name + ": generating", runs.size());
    executor.run_each(runs.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
        progress.advance();
        const Job job = job_for(i);
        const auto failure = tool_failure(outcome, job);
        for (Test* test : runs[i]) {
            if (!failure) test->input = generated_input(*test->generation, outcome);
            if (test->input) continue;
            faults.add(i,
                       {fmt::format("the generator failed on test {}: {}", test->name,
                                    failure ? *failure : "it wrote no file " + test->generation->output_files.front()),
                        "fix the generator, or its arguments: " + join(job.arguments, " "),
                        shown_path(test->generation->generator.path)});
        }
    });
}

void write_answers(Problem& problem, const ProgramPtr& reference, const TestJobs& jobs, Executor& executor,
                   Progress& progress) {
    const Limits limits = reference_limits(problem.limits);

    const auto job_for = [&](std::size_t i) {
        const Test& test = problem.tests[i];
        if (!test.answer) return jobs.answering(reference, test, limits);
        Job job = jobs.checked(reference, test, limits);
        if (job.line_ends == LineEnds::crlf) job.line_ends = LineEnds::lf;
        return job;
    };
    Faults faults;
    progress.begin(problem.name + ": writing answers", problem.tests.size());
    executor.run_each(problem.tests.size(), job_for, [&](std::size_t i, Outcome outcome) {
        progress.advance();
        Test& test = problem.tests[i];
        const auto failure = tool_failure(outcome, job_for(i));
        if (failure && verdict_of(outcome, limits) == Verdict::JE)
            faults.add(i,
                       {fmt::format("cannot judge the reference on test {}: {}", test.name, *failure), "",
                        shown_path(problem.checkers.empty() ? problem.folder : problem.checkers.front().source.path)});
        else if (failure)
            faults.add(
                i, {fmt::format("the reference fails test {}: {}", test.name, *failure),
                    test.answer ? "fix the reference, or the test's answer" : "fix the reference, or the test's input",
                    shown_path(problem.reference->path)});
        if (!test.answer) test.answer = std::move(outcome.output);
    });
    faults.throw_if_any();
}

}  // namespace

void settle_solutions(Problem& problem, const ProgramLoader& loader) {
    std::erase_if(problem.solutions, [&](const Solution& solution) {
        const fs::path& path = solution.source.path;
        const Language* language = loader.language_of(solution.source);
        if ((language && language->for_solutions) || !fs::exists(path)) return false;
        if (!is_header(path) && ascii_lower(path.extension().native()) != ".md")
            problem.diagnostics.push_back(loader.languages().not_judged(path));
        return true;
    });
    loader.drop_modules(problem.solutions);
    for (const Solution& solution : problem.solutions) {
        if (solution.timing == TimingRole::within || !solution.tests_within_limit.empty())
            problem.time_setters.push_back(solution);
        if (solution.promise.is_accepted()) problem.spare_references.push_back(solution.source);
    }
    const auto accepted = std::find_if(problem.solutions.begin(), problem.solutions.end(),
                                       [](const Solution& each) { return each.promise.is_accepted(); });
    if (!problem.reference && problem.first_accepted_is_reference && accepted != problem.solutions.end())
        problem.reference = accepted->source;
}

ProgramSource submitted_source(const Problem& problem, const fs::path& path) {
    ProgramSource source = problem.solution_template;
    source.path = path;
    const fs::path real = fs::weakly_canonical(full_path(path));
    const auto holds_it = [&](const fs::path& place) {
        return is_within(real, fs::weakly_canonical(full_path(place)));
    };
    // The jury's own solution may share code with the jury's other programs.
    if (std::any_of(problem.jury_paths.begin(), problem.jury_paths.end(), holds_it)) return source;
    std::vector<fs::path>& forbidden = source.forbidden_paths = problem.jury_paths;
    for (const RefereeSource& checker : problem.checkers) forbidden.push_back(checker.source.path);
    if (problem.interactor) forbidden.push_back(problem.interactor->source.path);
    if (problem.reference) forbidden.push_back(problem.reference->path);
    for (const Validator& validator : problem.validators) forbidden.push_back(validator.source.path);
    if (!problem.tests.empty() && problem.tests.front().generation && !problem.tests.front().generation->spec)
        forbidden.push_back(problem.tests.front().generation->generator.path);
    return source;
}

void choose_working_reference(Problem& problem, const Tools& tools) {
    if (!problem.reference || problem.reference_is_named || problem.spare_references.size() < 2) return;
    const auto error = tools.compile_error_of(*problem.reference);
    if (!error) return;
    for (const ProgramSource& spare : problem.spare_references) {
        if (spare.path == problem.reference->path || tools.compile_error_of(spare)) continue;
        problem.diagnostics.push_back({fmt::format("the reference does not compile, so {} writes the answers:\n{}",
                                                   shown_path(spare.path), trim(*error)),
                                       "fix the reference", shown_path(problem.reference->path)});
        problem.reference = spare;
        return;
    }
}

Limits reference_limits(const Limits& problem) {
    return {std::max<Duration>(10 * problem.time, std::chrono::seconds(10)), std::max(problem.memory_bytes, 2 * gib),
            tool_limits.output_bytes};
}

void prepare_tests(Problem& problem, const TestJobs& jobs, Tools& tools, Executor& executor, Progress& progress) {
    if (problem.tests.empty())
        throw Error("this problem has no tests", "add samples/1.in and samples/1.ans, or a 'generate' entry",
                    shown_path(problem.folder));
    draw_inputs_from_specs(problem, executor);
    if (problem.requires_clean_inputs) warn_of_unclean_inputs(problem);
    bool lacks_answers = false;
    for (const Test& test : problem.tests) {
        if (!test.input) tools.add(test.generation->generator, "generator");
        lacks_answers |= !test.answer;
    }
    const bool runs_reference =
        problem.reference && jobs.needs_answers() && (lacks_answers || problem.reference_is_named);
    if (runs_reference) choose_working_reference(problem, tools);
    const ProgramPtr reference = runs_reference ? tools.add(*problem.reference, "reference") : nullptr;
    progress.begin(problem.name + ": building", 0);
    Faults faults;
    tools.build(faults);
    generate_inputs(problem, tools, executor, progress, faults);
    check_digests(problem, false, faults);
    find_illegal_inputs(problem, tools, executor, progress, faults);
    faults.throw_if_any();
    if (reference) write_answers(problem, reference, jobs, executor, progress);
    check_digests(problem, true, faults);
    faults.throw_if_any();
}

}  // namespace gavel

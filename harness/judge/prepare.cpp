#include "judge/prepare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "judge/faults.hpp"
#include "judge/validation.hpp"

namespace gavel {
namespace {

void draw_inputs_from_specs(Problem& problem) {
    for (Test& test : problem.tests) {
        if (test.input || !test.generation->spec) continue;
        const Generation& generation = *test.generation;
        try {
            test.input = Blob::from_bytes(generate_input(parse_spec(*generation.spec), generation.seed,
                                                         value_or_throw(parse_input_size(generation.size))));
        } catch (const Error& error) {
            throw Error("cannot make test " + test.name + ": " + error.what(), error.faults().front().help, test.origin,
                        test.origin_line);
        }
    }
}

void refuse_illegal_inputs(Problem& problem, Tools& tools, Executor& executor, Progress& progress) {
    Faults faults;
    for (const auto& [index, rejection] : validate_inputs(problem, tools, executor, progress)) {
        const Test& test = problem.tests[index];
        const bool generated = test.generation.has_value();
        const std::string where = generated && rejection.line ? fmt::format(" at its line {}", rejection.line) : "";
        faults.add(index,
                   {fmt::format("the input of test {} is not legal{}: {}", test.name, where, rejection.message),
                    generated ? "fix its generator, or the rules for inputs" : "fix the input, or the rules for inputs",
                    shown_path(test.origin), generated ? test.origin_line : rejection.line});
    }
    faults.throw_if_any();
}

void generate_inputs(Problem& problem, Tools& tools, Executor& executor, Progress& progress) {
    std::vector<Test*> tests;
    for (Test& test : problem.tests)
        if (!test.input) tests.push_back(&test);
    const auto job_for = [&](std::size_t i) {
        const Generation& generation = *tests[i]->generation;
        Job job =
            tool_job(tools.add(generation.generator, "generator"), with_seed(generation.arguments, generation.seed));
        job.keep_output = true;
        return job;
    };
    Faults faults;
    progress.begin(problem.name + ": generating", tests.size());
    executor.run_each(tests.size(), job_for, [&](std::size_t i, Outcome outcome) {
        progress.advance();
        Test& test = *tests[i];
        test.input = std::move(outcome.output);
        const Job job = job_for(i);
        if (const auto failure = tool_failure(outcome, job))
            faults.add(i, {fmt::format("the generator failed on test {}: {}", test.name, *failure),
                           "fix the generator, or its arguments: " + join(job.arguments, " "),
                           shown_path(test.generation->generator.path)});
    });
    faults.throw_if_any();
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
        if (!contains(split_words(".h .hh .hpp .hxx .inc .md"), ascii_lower(path.extension().native())))
            problem.warnings.push_back(warning("this is in no known language, so it is not judged",
                                               "the known extensions are " + loader.languages().known_extensions(),
                                               shown_path(path)));
        return true;
    });
    const auto accepted = std::find_if(problem.solutions.begin(), problem.solutions.end(),
                                       [](const Solution& each) { return each.promise.is_accepted(); });
    if (!problem.reference && problem.first_accepted_is_reference && accepted != problem.solutions.end())
        problem.reference = accepted->source;
}

Limits reference_limits(const Limits& problem) {
    return {std::max<Duration>(10 * problem.time, std::chrono::seconds(10)), std::max(problem.memory_bytes, 2 * gib),
            tool_limits.output_bytes};
}

void prepare_tests(Problem& problem, const TestJobs& jobs, Tools& tools, Executor& executor, Progress& progress) {
    if (problem.tests.empty())
        throw Error("this problem has no tests", "add samples/1.in and samples/1.ans, or a 'generate' entry",
                    shown_path(problem.folder));
    draw_inputs_from_specs(problem);
    bool lacks_answers = false;
    for (const Test& test : problem.tests) {
        if (!test.input) tools.add(test.generation->generator, "generator");
        lacks_answers |= !test.answer;
    }
    const bool runs_reference = problem.reference && (lacks_answers || problem.reference_is_named);
    const ProgramPtr reference = runs_reference ? tools.add(*problem.reference, "reference") : nullptr;
    progress.begin(problem.name + ": building", 0);
    tools.build();
    generate_inputs(problem, tools, executor, progress);
    refuse_illegal_inputs(problem, tools, executor, progress);
    if (reference) write_answers(problem, reference, jobs, executor, progress);
}

}  // namespace gavel

#include <fmt/core.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "cli/judging.hpp"
#include "cli/problem_options.hpp"
#include "cli/publish.hpp"
#include "cli/spec_option.hpp"
#include "cli/terminal.hpp"
#include "exec/test_files.hpp"
#include "formats/load.hpp"
#include "judge/prepare.hpp"

namespace gavel {
namespace {

void write_problem_tests(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    if (!arguments.has("--out")) throw Error("there is no place for the tests", "add --out DIR");
    Engine engine(invocation, report);
    Problem problem = load_single_problem(arguments.text("PROBLEM"), engine.cache());
    settle_solutions(problem, engine.loader());
    Tools tools(engine.loader(), engine.executor());
    std::erase_if(problem.tests, [](const Test& test) { return test.static_check.has_value(); });
    const TestJobs jobs(problem, tools, LineEnds::lf);
    with_diagnostics_of(problem, report,
                        [&] { prepare_tests(problem, jobs, tools, engine.executor(), invocation.progress); });

    const fs::path out = arguments.text("--out");
    for (const Test& test : problem.tests) {
        TextSource input(*test.input, LineEnds::lf), answer(test.answer.value_or(Blob()), LineEnds::lf);
        write_file_atomically(out / (test.name + ".in"), input);
        if (test.answer) write_file_atomically(out / (test.name + ".ans"), answer);
    }
    if (jobs.needs_answers() &&
        std::any_of(problem.tests.begin(), problem.tests.end(), [](const Test& test) { return !test.answer; }))
        report.diagnostics.push_back(
            warning("some tests have no answer", "add an accepted solution to write them", shown_path(problem.folder)));
    report.remarks.push_back(fmt::format("Wrote {} to {}.", count_of(problem.tests.size(), "test"), out.native()));
}

void write_spec_inputs(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    const Spec spec = spec_option(arguments);
    const InputSize size = arguments.parsed("--size", parse_input_size).value_or(InputSize::random);
    const std::int64_t seed = arguments.integer("--seed", 0, INT64_MAX).value_or(1);
    const std::int64_t count = arguments.integer("--count", 1, 1'000'000).value_or(1);
    if (!arguments.has("--out")) {
        if (count > 1 || standard_output_is_taken(arguments))
            throw Error("standard output has room for just one input", "add --out DIR");
        return print(STDOUT_FILENO, generate_input(spec, seed, size));
    }
    const fs::path out = arguments.text("--out");
    invocation.progress.begin("generating", count);
    for (std::int64_t number = 1; number <= count; ++number) {
        invocation.cancellation.throw_if_requested();
        const std::uint64_t own_seed = number == 1 ? seed : sha256_prefix(fmt::format("{} {}", seed, number));
        write_file_atomically(out / fmt::format("{}.in", number), generate_input(spec, own_seed, size));
        invocation.progress.advance();
    }
    report.remarks.push_back(fmt::format("Wrote {} to {}.", count_of(count, "input"), out.native()));
}

void run(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    for (const char* option : {"--spec", "--seed", "--size", "--count"}) arguments.allow_one_of({"PROBLEM", option});
    if (!arguments.has("PROBLEM") && !arguments.has("--spec"))
        throw Error("there is nothing to make inputs from", "name a problem, or give --spec");
    arguments.has("--spec") ? write_spec_inputs(invocation, report) : write_problem_tests(invocation, report);
}

}  // namespace

Command gen_command() {
    return {
        "gen", "Write a problem's tests out, or make inputs from a spec",
        "gavel gen --spec 'n:2..1e5; tree(n)' --size max",
        Options{{"PROBLEM", "", "A problem of a set, or a contest package"},
                spec_option_declaration(),
                {"--seed", "N", "Decides the inputs (default: 1)"},
                {.name = "--size", .value = "SIZE", .help = "Default: random", .choices = {"small", "random", "max"}},
                {"--count", "N", "How many inputs to make"},
                {"--out", "DIR", "Where to write NAME.in and NAME.ans"}} +
            engine_options(),
        run};
}

}  // namespace gavel

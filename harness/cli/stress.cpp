#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "cli/judging.hpp"
#include "cli/problem_options.hpp"
#include "cli/spec_option.hpp"
#include "cli/submissions.hpp"
#include "stress/stress.hpp"

namespace gavel {
namespace {

constexpr std::chrono::seconds default_time(30);

Problem describe_problem(const Arguments& arguments, Engine& engine) {
    arguments.allow_one_of({"--spec", "--gen"});
    if (!arguments.has("--spec") && !arguments.has("--gen") && !arguments.has("--problem"))
        throw Error("there is nothing to make inputs with",
                    "give --spec, --gen or --problem, as in --spec 'n:1..100; a[n]:1..1e9'");
    if (arguments.has("--keep") && !arguments.has("--problem"))
        throw Error("--keep needs a problem to keep the failures in", "add --problem");
    Problem problem;
    if (arguments.has("--problem"))
        problem = load_chosen_problem(arguments, {}, engine);
    else
        apply_problem_options(arguments, problem);
    if (arguments.has("--keep") && problem.regressions_folder.empty())
        throw Error("--keep writes only into a problem set, never into a package",
                    "use --out, and copy the test yourself", arguments.text("--problem"));

    if (arguments.has("--spec")) {
        problem.input_spec = spec_option(arguments).text;
        problem.replace_tests({});
    }
    if (arguments.has("--gen")) {
        // The last test stands for the whole problem: earlier groups tend to have narrower limits.
        const ValidatorArguments widest =
            problem.tests.empty() ? ValidatorArguments{} : problem.tests.back().validator_arguments;
        problem.replace_tests({{.name = "", .generation = generator_option(arguments), .validator_arguments = widest}});
    }
    if (arguments.has("--gen") && !problem.tests.front().generation->is_repeatable())
        throw Error("--gen-args has no {seed}, so every run would be the same", "write it as --gen-args '{seed} 100'");
    if (arguments.has("--validator"))
        problem.validators = {
            {.source = user_source(arguments, arguments.text("--validator")), .takes_arguments = false}};
    if (arguments.has("--ref")) {
        problem.reference = user_source(arguments, arguments.text("--ref"));
        problem.reference_is_named = true;
    }
    Submissions submissions = collect_submissions(arguments, problem, engine.loader());
    problem.solutions = std::move(submissions.solutions);
    append(problem.diagnostics, submissions.warnings);
    return problem;
}

StressOptions read_options(const Arguments& arguments) {
    StressOptions options{
        .seed = static_cast<std::uint64_t>(
            arguments.integer("--seed", 0, INT64_MAX).value_or(sha256_prefix(random_name()) % 1'000'000)),
        .budget = {arguments.integer("--iterations", 1, INT64_MAX), arguments.parsed("--seconds", parse_duration)},
        .line_ends = line_ends_option(arguments),
        .sanitize = arguments.has("--sanitize"),
        .out = arguments.text("--out", ".gavel/failures")};
    if (!options.budget.iterations && !options.budget.time) options.budget.time = default_time;
    return options;
}

void run(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    require_sources(arguments.all("SOURCE"));
    const StressOptions options = read_options(arguments);
    Engine engine(invocation, report);
    Problem problem = describe_problem(arguments, engine);
    Executor& executor = engine.executor();
    StressResult& result = report.stress.emplace();
    with_diagnostics_of(problem, report, [&] {
        engine.require_hidden(problem);
        stress_problem(problem, options, engine.loader(), executor, invocation.progress, result, report.diagnostics);
    });

    report.exit_status = !result.failures.empty();
    const std::string tests = arguments.has("--problem")
                                  ? "--problem " + shell_quote(arguments.text("--problem")) + " --with-tests"
                                  : "--tests";
    for (StressFailure& failure : result.failures) {
        if (failure.input_file.empty()) continue;
        failure.rerun_command = fmt::format("gavel test {} {} {}{}", shell_quote(failure.path), tests,
                                            shell_quote(options.out.native()), repeated_options(arguments));
        if (arguments.has("--keep"))
            report.remarks.push_back(
                "Kept as " + save_case(problem.regressions_folder, failure.path, failure.input, failure.answer).first +
                ".");
    }
}

}  // namespace

Command stress_command() {
    return {
        "stress", "Find the smallest input on which a solution fails",
        "gavel stress sol.cpp --ref brute.py --spec 'n:1..1e5; a[n]:-1e9..1e9'",
        Options{{"SOURCE", "", "The solutions to try", Option::Count::at_least_one},
                {"--ref", "SOURCE", "A solution that is trusted (default: the problem's reference, else none)"},
                spec_option_declaration(),
                generator_option_declaration(),
                {"--gen-args", "TEXT", "Its arguments, with {seed} filled in (default: the seed alone)"},
                {"--validator", "SOURCE", "Reads an input and exits 0 or 42 if it is legal, which allows shrinking"},
                {"--problem", "PATH", "Use this problem's spec, generators, checker, limits and reference"},
                {"--seed", "N", "The same seed gives the same failure (default: a random one)"},
                {"--iterations", "N", "Stop after this many inputs"},
                {"--seconds", "S", "Stop after this long (default: 30, unless --iterations is given)"},
                {"--out", "DIR", "Where failing inputs are saved as tests (default: .gavel/failures)"},
                {"--keep", "", "Also save them among the problem's regressions"},
                sanitize_option_declaration()} +
            problem_options() + engine_options(),
        run};
}

}  // namespace gavel

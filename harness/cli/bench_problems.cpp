#include "cli/bench_problems.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "cli/problem_options.hpp"
#include "cli/spec_option.hpp"
#include "cli/submissions.hpp"
#include "formats/load.hpp"
#include "judge/prepare.hpp"

namespace gavel {
namespace {

constexpr int generated_tests = 3;

void use_generated_tests(const Arguments& arguments, Problem& problem) {
    Generation generation{{}, {}, 0, std::nullopt, "max"};
    if (arguments.has("--spec"))
        problem.input_spec = generation.spec = spec_option(arguments).text;
    else
        generation = generator_option(arguments);
    problem.replace_tests({});
    for (generation.seed = 1; generation.seed <= generated_tests; ++generation.seed)
        problem.tests.push_back({.name = fmt::format("generated/{}", generation.seed), .generation = generation});
}

void keep_accepted_solutions(const Arguments& arguments, Problem& problem) {
    std::erase_if(problem.solutions, [](const Solution& solution) { return !solution.promise.is_accepted(); });
    for (Solution& solution : problem.solutions) add_user_flags(arguments, solution.source);
    if (problem.solutions.empty())
        problem.diagnostics.push_back(warning("this problem has no accepted solution to time", "", problem.folder));
}

}  // namespace

std::vector<Problem> bench_problems(const Arguments& arguments, Engine& engine) {
    arguments.allow_one_of({"--tests", "--spec", "--gen"});
    require_sources(arguments.all("SOURCE"));
    const bool generated = arguments.has("--spec") || arguments.has("--gen");
    std::vector<Problem> problems;
    if (!arguments.has("SOURCE")) {
        if (arguments.has("--tests") || (generated && !arguments.has("--problem")))
            throw Error("there is nothing to time", "name a source");
        for (const auto& folder : find_problems(arguments.text("--problem", "."), engine.cache())) {
            Problem& problem = problems.emplace_back(load_problem(folder));
            settle_solutions(problem, engine.loader());
            apply_problem_options(arguments, problem);
            keep_accepted_solutions(arguments, problem);
            if (generated) use_generated_tests(arguments, problem);
        }
        return problems;
    }
    Problem& problem = problems.emplace_back(Problem{"generated", "."});
    if (generated && !arguments.has("--problem"))
        apply_problem_options(arguments, problem);
    else
        problem = load_chosen_problem(arguments, arguments.all("SOURCE").front(), engine);
    problem.solutions = collect_submissions(arguments, problem, engine.loader()).solutions;
    if (generated) use_generated_tests(arguments, problem);
    // With no answers of their own, the sources must at least agree with the first.
    if (generated && !problem.reference) problem.reference = problem.solutions.front().source;
    return problems;
}

}  // namespace gavel

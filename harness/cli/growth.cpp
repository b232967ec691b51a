#include "cli/growth.hpp"

#include "cli/bench_problems.hpp"
#include "cli/problem_options.hpp"
#include "judge/time_limit.hpp"
#include "perf/growth.hpp"

namespace gavel {
namespace {

constexpr std::int64_t most_size = 1'000'000'000'000'000'000;

Generation sized_generator(const Arguments& arguments) {
    return generator_option(arguments, "{seed} {size}");
}

void check_options(const Arguments& arguments) {
    if (!arguments.has("--growth")) throw Error("--max-size is only for --growth", "add --growth");
    for (const char* other : {"--tests", "--save", "--baseline", "--metric", "--threshold", "--seconds"})
        arguments.allow_one_of({"--growth", other});
    if (!arguments.has("--gen")) {
        if (arguments.has("SOURCE") && !arguments.has("--spec") && !arguments.has("--problem"))
            throw Error("--growth has nothing to make inputs with",
                        "give --spec, --gen or --problem, as in --spec 'n:1..2e5; a[n]:1..1e9'");
        return;
    }
    if (!contains(join(sized_generator(arguments).arguments, " "), "{size}"))
        throw Error("--gen-args has no {size}, so the inputs would not grow", "write it as --gen-args '{seed} {size}'");
    if (!arguments.has("--max-size"))
        throw Error("--growth does not know the generator's largest legal size", "give it, as in --max-size 200000");
}

}  // namespace

Options growth_options() {
    return {{"--growth", "", "Time ever larger inputs, and predict the time of the largest"},
            {"--max-size", "N", "The largest legal size, for --growth (default: the spec's)"}};
}

void run_growth(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    check_options(arguments);
    const auto most = arguments.integer("--max-size", 1, most_size);
    Engine engine(invocation, report);
    std::vector<Problem> problems = bench_problems(arguments, engine);
    std::vector<Growth>& results = report.bench.emplace().growth;
    for (Problem& problem : problems) {
        engine.require_hidden(problem);
        infer_time_limit(problem, line_ends_option(arguments), engine.loader(), engine.executor(), invocation.progress);
        append(report.diagnostics, problem.diagnostics);
        std::optional<Spec> spec;
        std::optional<ScalableInput> input;
        if (arguments.has("--gen"))
            input = scalable_input(sized_generator(arguments), *most, engine.loader(), engine.executor());
        else if (problem.input_spec)
            input = scalable_input(spec.emplace(parse_spec(*problem.input_spec)), most);
        if (input)
            measure_growth(problem, *input, line_ends_option(arguments), engine.loader(), engine.executor(),
                           invocation.progress, results);
        else
            report.diagnostics.push_back(warning(
                spec ? "the spec has no size variable, such as the n of a[n]" : "this problem has no input spec",
                "use --gen with --max-size", arguments.has("--spec") ? "" : problem.folder.native()));
    }
    if (results.empty()) throw Error("no growth could be measured", "see the warnings");
    for (const Growth& growth : results)
        if (growth.stop) report.exit_status = 1;
}

}  // namespace gavel

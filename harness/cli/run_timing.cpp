// The requests of the commands that time solutions.
#include <fmt/core.h>

#include "cli/command.hpp"

namespace gavel {
namespace {

Result<double> parse_percent(std::string_view text) {
    const auto percent = to_number(text.substr(0, text.size() - text.ends_with('%')));
    if (percent && *percent > 0) return *percent / 100;
    return failure(fmt::format("'{}' is not a percentage above 0", text), "write it as 3 or 0.5");
}

Result<std::pair<std::string, std::string>> parse_range(const std::string& text) {
    const std::size_t dots = text.find("..");
    if (dots == std::string::npos || dots == 0 || contains(text, "..."))
        return failure(fmt::format("'{}' is not a range of commits", text), "write it as v1.0..HEAD");
    return std::pair(text.substr(0, dots), dots + 2 == text.size() ? "HEAD" : text.substr(dots + 2));
}

void refuse_cluster(const Invocation& invocation) {
    if (invocation.arguments.has("--server"))
        throw RequestError(
            invocation.report.command +
                " does not run on a cluster: a pair must share one quiet machine, and workers take other jobs",
            "run it on one machine, without --server");
}

TimingOptions timing_options(const Arguments& arguments) {
    TimingOptions timing{.metric = arguments.text("--metric") == "instructions" ? Metric::instructions : Metric::cpu,
                         .budget = arguments.parsed("--seconds", parse_duration)};
    timing.threshold = arguments.parsed("--threshold", parse_percent).value_or(timing.threshold);
    timing.needs_figures = arguments.has("--benchmark-json");
    return timing;
}

Tracking tracking_options(const Arguments& arguments) {
    return {timing_options(arguments), arguments.last("--baseline"), arguments.last("--save"),
            arguments.last("--history"), arguments.has("--profile")};
}

TimedPrograms timed_programs(const Invocation& invocation, const std::string& generator_arguments) {
    const Arguments& arguments = invocation.arguments;
    arguments.allow_one_of({"--tests", "--spec", "--gen"});
    arguments.allow_one_of({"--with-tests", "--spec", "--gen"});
    for (const char* other : {"--tests", "--with-tests", "--only"}) arguments.allow_one_of({other, "--worst"});
    return {submissions_option(arguments),
            problem_choice(arguments),
            input_choice(arguments, generator_arguments),
            run_settings(arguments, invocation.report.diagnostics),
            arguments.has("--worst"),
            arguments.all("--only")};
}

void run_growth(const Invocation& invocation) {
    constexpr std::int64_t largest_size = 1'000'000'000'000'000'000;
    const Arguments& arguments = invocation.arguments;
    if (!arguments.has("--growth")) throw RequestError("--max-size is only for --growth", "add --growth");
    for (const char* other :
         {"--tests", "--save", "--baseline", "--metric", "--threshold", "--seconds", "--over", "--profile", "--only"})
        arguments.allow_one_of({"--growth", other});
    if (arguments.has("SOURCE") && !arguments.has("--gen") && !arguments.has("--spec") && !arguments.has("--problem"))
        throw RequestError("--growth has nothing to make inputs with",
                           "give --spec, --gen or --problem, as in --spec 'n:1..2e5; a[n]:1..1e9'");
    call_app(
        invocation, predict_growth,
        GrowthRequest{timed_programs(invocation, "{seed} {size}"), arguments.integer("--max-size", 1, largest_size)});
}

}  // namespace

void run_bench_command(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    refuse_cluster(invocation);
    if (arguments.has("--growth") || arguments.has("--max-size")) return run_growth(invocation);
    for (const char* other : {"--baseline", "--profile", "--threshold"}) arguments.allow_one_of({"--over", other});
    call_app(invocation, benchmark_solutions,
             BenchRequest{timed_programs(invocation, "{seed}"), tracking_options(arguments),
                          arguments.parsed("--over", parse_range)});
}

void run_bisect(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    refuse_cluster(invocation);
    const BisectOptions options{arguments.text("--good"), arguments.text("--bad", "HEAD"), timing_options(arguments),
                                arguments.has("--profile")};
    call_app(invocation, bisect_solution, BisectRequest{timed_programs(invocation, "{seed}"), options});
}

void run_verify(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    refuse_cluster(invocation);
    arguments.allow_one_of({"--since", "--baseline"});
    for (const char* option : {"--metric", "--threshold", "--profile"})
        arguments.require_one_of(option, {"--baseline"});
    for (const char* option : {"--seconds", "--history"}) arguments.require_one_of(option, {"--baseline", "--save"});
    for (const char* option : {"--baseline", "--save"}) arguments.allow_one_of({"--sanitize", option});
    VerifyRequest request{.problem_folders = arguments.paths("--problems"),
                          .since = arguments.last("--since"),
                          .allows_missing = arguments.has("--allow-missing"),
                          .settings = run_settings(arguments, invocation.report.diagnostics),
                          .only = arguments.all("--only"),
                          .tracking = tracking_options(arguments)};
    if (arguments.has("PATH")) request.paths = arguments.paths("PATH");
    call_app(invocation, verify_library, request);
}

}  // namespace gavel

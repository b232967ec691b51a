#include <fmt/core.h>

#include "base/files.hpp"
#include "cli/bench_problems.hpp"
#include "cli/growth.hpp"
#include "cli/history_option.hpp"
#include "cli/judging.hpp"
#include "cli/problem_options.hpp"
#include "cli/server_option.hpp"
#include "cli/spec_option.hpp"
#include "perf/bench.hpp"
#include "perf/git.hpp"
#include "perf/records.hpp"

namespace gavel {
namespace {

using BaselineFinder = std::function<std::optional<Baseline>(const Solution&)>;

Result<double> parse_percent(std::string_view text) {
    const auto percent = to_number(text.substr(0, text.size() - text.ends_with('%')));
    if (percent && *percent > 0) return *percent / 100;
    return failure(fmt::format("'{}' is not a percentage above 0", text), "write it as 3 or 0.5");
}

BaselineFinder git_baselines(const std::string& name, Engine& engine) {
    return [name, &engine](const Solution& solution) -> std::optional<Baseline> {
        const auto old = source_at_revision(solution.source, name.substr(4), engine.cache());
        if (!old) return std::nullopt;
        return Baseline{name + ":" + shown_path(solution.source.path), engine.loader().load(*old)};
    };
}

BaselineFinder saved_baselines(const std::string& name, const HistoryPlace& place, bool one_solution) {
    const History history(place.file, History::Access::read);
    const std::vector<HistoryRecord> records = history.find(name);
    if (records.empty()) {
        Strings names;
        for (const HistoryRecord& record : history.list()) names.push_back(record.name);
        throw Error(fmt::format("there is no baseline named '{}'", name),
                    names.empty()
                        ? "record one with --save NAME, or use git:REV"
                        : fmt::format("did you mean '{}'? gavel history lists them", nearest_word(name, names)),
                    place.file);
    }
    return [=](const Solution& solution) -> std::optional<Baseline> {
        // A lone solution may have been renamed since.
        for (const HistoryRecord& record : records)
            if (record.path == history_path_of(solution.source.path, place.root) ||
                (one_solution && records.size() == 1))
                return Baseline{name + ":" + shown_path(place.root / record.path), restore_program(record.snapshot)};
        return std::nullopt;
    };
}

Options local_engine_options() {
    Options options = engine_options();
    for (const Option& unsupported : server_options())
        for (Option& option : options)
            if (option.name == unsupported.name) option.help.clear();
    return options;
}

void run(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    if (arguments.has("--server"))
        throw Error("bench does not run on a cluster: a pair must share one quiet machine, and workers take other jobs",
                    "run it on one machine, without --server");
    if (arguments.has("--growth") || arguments.has("--max-size")) return run_growth(invocation, report);
    const std::string save = arguments.text("--save"), baseline = arguments.text("--baseline");
    if (arguments.has("--save") && (save.empty() || save.starts_with("git:")))
        throw Error("--save needs a name that does not start with git:", "choose another");
    Engine engine(invocation, report);
    std::vector<Problem> problems = bench_problems(arguments, engine);
    std::size_t solutions = 0;
    for (const Problem& problem : problems) solutions += problem.solutions.size();

    BenchOptions options{
        {arguments.text("--metric") == "instructions" ? Metric::instructions : Metric::cpu,
         arguments.parsed("--threshold", parse_percent).value_or(0.03), arguments.parsed("--seconds", parse_duration)},
        line_ends_option(arguments)};
    options.first_is_baseline = !arguments.has("--baseline") && arguments.has("SOURCE") && solutions > 1;
    options.timing.comparisons = std::max<std::size_t>(solutions - options.first_is_baseline, 1);
    const HistoryPlace place = history_place(arguments, arguments.text("--problem", "."));
    if (arguments.has("--baseline"))
        options.find_baseline = baseline.starts_with("git:") ? git_baselines(baseline, engine)
                                                             : saved_baselines(baseline, place, solutions == 1);
    // Refuses a foreign file before any time is spent.
    if (arguments.has("--save")) History(place.file, History::Access::read).find(save);
    std::vector<HistoryRecord> records;
    if (arguments.has("--save") || (!options.first_is_baseline && !options.find_baseline))
        options.on_measured = [&](const Contender& contender, const Measurement& measurement) {
            if (arguments.has("--save")) records.push_back(make_record(save, contender, measurement, place.root));
        };

    BenchResult& bench = report.bench.emplace(BenchResult{options.timing.threshold});
    for (Problem& problem : problems) {
        with_diagnostics_of(problem, report, [&] {
            if (problem.solutions.empty()) return;
            engine.require_hidden(problem);
            bench_problem(problem, options, engine.loader(), engine.executor(), invocation.progress, bench,
                          report.problems);
        });
        if (!problem.solutions.empty()) report_verdicts(problem, report.problems.back(), report);
    }
    for (const TimingComparison& comparison : bench.comparisons) {
        if (comparison.change == Change::slower || comparison.memory_regressed()) report.exit_status = 1;
        if (!comparison.estimate.confident)
            report.diagnostics.push_back(
                warning(fmt::format("the time ran out after {}, which is too few pairs to decide anything",
                                    count_of(comparison.pairs, "pair")),
                        "allow more --seconds, or leave that option out", comparison.candidate));
        if (comparison.too_short)
            report.diagnostics.push_back(warning("the tests are too short to measure anything but start-up",
                                                 "add larger tests, or use --metric instructions",
                                                 comparison.candidate));
    }
    if (report.exit_status == 0 && bench.comparisons.empty() && (options.find_baseline || bench.measurements.empty()))
        report.diagnostics.push_back({"nothing could be compared", "see the warnings"});
    if (records.empty()) return;
    History(place.file, History::Access::write).add(records);
    report.remarks.push_back(
        fmt::format("Saved {} as '{}' in {}.", count_of(records.size(), "solution"), save, place.file.native()));
}

}  // namespace

Command bench_command() {
    return {"bench", "Say whether a solution got slower", "gavel bench sol.cpp --tests tests --baseline git:HEAD",
            Options{{"SOURCE", "",
                     "With several and no --baseline, the first is the baseline (default: every accepted solution)",
                     Option::Count::any}} +
                test_source_options() +
                Options{spec_option_declaration(),
                        generator_option_declaration(),
                        {"--gen-args", "TEXT", "Its arguments, with {seed} filled in, and {size} for --growth"},
                        {"--save", "NAME", "Record the solutions as a baseline, and their times in the history"},
                        {"--baseline", "NAME", "Compare with a saved baseline, or with git:REV"},
                        {.name = "--metric",
                         .value = "NAME",
                         .help = "What is measured (default: cpu)",
                         .choices = {"cpu", "instructions"}},
                        {"--threshold", "PERCENT", "The smallest change that counts (default: 3)"},
                        {"--seconds", "S", "The time for each comparison (default: 15, or what 14 pairs need)"},
                        history_option_declaration()} +
                growth_options() + problem_options() + local_engine_options(),
            run};
}

}  // namespace gavel

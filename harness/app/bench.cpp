#include <fmt/core.h>

#include <list>

#include "app/problems.hpp"
#include "app/session.hpp"
#include "formats/load.hpp"
#include "perf/bench.hpp"
#include "perf/git.hpp"
#include "perf/growth.hpp"
#include "perf/records.hpp"

namespace gavel {
namespace {

using BaselineFinder = decltype(BenchOptions::find_baseline);

/// A problem, and the solutions to time on it.
struct TimedProblem {
    ProblemDefinition definition;
    std::vector<Submission> submissions;
    PreparationOptions preparation;
};

/// How the request's own inputs are made, if it has any.
std::optional<Generation> generation_of(const TimedPrograms& programs) {
    if (const auto* spec = std::get_if<Spec>(&programs.inputs))
        return Generation{.generator = {}, .spec = spec->text, .size = "max"};
    const auto* generation = std::get_if<Generation>(&programs.inputs);
    if (!generation) return std::nullopt;
    return Generation{with_flags(generation->generator, programs.settings.flags), generation->arguments};
}

void use_generated_tests(Generation generation, TimedProblem& timed) {
    constexpr std::uint32_t count = 3;
    if (generation.spec) timed.definition.input_spec = generation.spec;
    timed.preparation.tests.emplace();
    for (generation.seed = 1; generation.seed <= count; ++generation.seed)
        timed.preparation.tests->push_back({{fmt::format("generated/{}", generation.seed)}, {}, {}, generation});
}

TimedProblem accepted_solutions_of(const fs::path& folder, const RunSettings& settings, Session& session) {
    TimedProblem timed{
        with_overrides(load_problem(folder), settings.overrides, session.loader()), {}, {settings.line_ends}};
    for (Submission solution : timed.definition.solutions) {
        solution.source = with_flags(solution.source, settings.flags);
        if (solution.promise.is_accepted()) timed.submissions.push_back(std::move(solution));
    }
    if (timed.submissions.empty())
        timed.definition.diagnostics.push_back(warning("this problem has no accepted solution to time", "", folder));
    return timed;
}

TimedProblem given_solutions(const TimedPrograms& programs, bool is_generated, Session& session) {
    const RunSettings& settings = programs.settings;
    TimedProblem timed{{}, {}, {settings.line_ends}};
    if (is_generated && programs.problem.kind != ProblemChoice::Kind::problem) {
        timed.definition = problem_without_tests(programs.submissions.front(), settings.overrides, session.loader());
        timed.definition.name = "generated";
        timed.definition.folder = ".";
    } else {
        timed.definition = load_chosen_problem(programs.problem, programs.submissions.front(), settings.overrides,
                                               session, timed.preparation);
    }
    timed.submissions = collect_submissions(programs.submissions, timed.definition, settings.flags, session.loader(),
                                            session.messages.diagnostics);
    // With no answers of their own, the sources must at least agree with the first.
    if (is_generated && !timed.definition.reference) timed.definition.reference = timed.submissions.front().source;
    return timed;
}

fs::path problem_path_of(const TimedPrograms& programs) {
    return programs.problem.kind == ProblemChoice::Kind::problem ? programs.problem.path : ".";
}

std::vector<TimedProblem> timed_problems(const TimedPrograms& programs, Session& session) {
    require_sources(programs.submissions);
    const std::optional<Generation> generation = generation_of(programs);
    const ProblemChoice::Kind kind = programs.problem.kind;
    std::vector<TimedProblem> problems;
    if (!programs.submissions.empty())
        problems.push_back(given_solutions(programs, generation.has_value(), session));
    else if (kind == ProblemChoice::Kind::folder_of_tests || (generation && kind != ProblemChoice::Kind::problem))
        throw RequestError("there is nothing to time", "name a source");
    else
        for (const fs::path& folder : find_problems(problem_path_of(programs), session.archives()))
            problems.push_back(accepted_solutions_of(folder, programs.settings, session));
    for (TimedProblem& timed : problems)
        if (generation) use_generated_tests(*generation, timed);
    return problems;
}

/// Makes each solution's slowest input a test.
void use_worst_inputs(TimedProblem& timed, const TimedPrograms& programs, Session& session) {
    const std::vector<TestDefinition> models = timed.preparation.tests.value_or(timed.definition.tests);
    const auto is_seeded = [](const TestDefinition& test) {
        return test.generation && !test.generation->spec && test.generation->is_repeatable();
    };
    if (!timed.definition.input_spec && std::ranges::none_of(models, is_seeded))
        throw RequestError("--worst has nothing to make inputs with",
                           "give --spec or --gen, or a problem with a spec or a seeded generator");
    // Its diagnostics are told when it is prepared for timing.
    Messages search_messages;
    Session search(session, search_messages, session.call.progress);
    const PreparedProblem problem =
        prepare_for(timed.submissions, timed.definition,
                    {timed.preparation.line_ends, std::vector<TestDefinition>(), models}, search);
    std::vector<TestDefinition>& tests = timed.preparation.tests.emplace();
    for (const Submission& submission : timed.submissions) {
        const std::optional<SlowestTry> slowest = find_slowest_input(problem, submission, session.context());
        if (slowest) tests.push_back({{fmt::format("worst/{}", tests.size() + 1)}, Blob::from_bytes(slowest->input)});
        // The first source stands in for a reference, which it cannot be on an input that it may fail on.
        if (slowest && slowest->has_failed && programs.problem.kind != ProblemChoice::Kind::problem)
            timed.definition.reference.reset();
    }
    if (tests.empty()) timed.preparation.tests = models;
}

BuiltProgram baseline_of(const std::string& name, const fs::path& path, const ProgramPtr& program) {
    const std::string id = name + ":" + shown_path(path);
    return {.id = id, .program = program, .language = program->language, .source = Location::labelled(id)};
}

BaselineFinder git_baselines(const std::string& name, Runtime& runtime) {
    const auto copies = std::make_shared<std::list<TemporaryFolder>>();
    return [name, copies, &runtime](const Submission& solution) -> std::optional<BuiltProgram> {
        const TemporaryFolder& copy = copies->emplace_back(runtime.cache().make_temporary_folder());
        const auto old = source_at_revision(solution.source, name.substr(name.find(':') + 1), copy.path());
        if (!old) return std::nullopt;
        return baseline_of(name, solution.source.path, runtime.loader().load(*old));
    };
}

BaselineFinder saved_baselines(const std::string& name, const HistoryPlace& place, bool one_solution) {
    const History history(place.file, History::Access::read);
    const std::vector<HistoryRecord> records = history.find(name);
    if (records.empty()) {
        Strings names;
        for (const HistoryRecord& record : history.list()) names.push_back(record.name);
        throw RequestError(fmt::format("there is no baseline named '{}'", name),
                           names.empty()
                               ? "record one with --save NAME, or use git:REV"
                               : fmt::format("did you mean '{}'? gavel history lists them", nearest_word(name, names)),
                           place.file);
    }
    // A lone solution may have been renamed since.
    const bool matches_any = one_solution && records.size() == 1;
    return [=](const Submission& solution) -> std::optional<BuiltProgram> {
        for (const HistoryRecord& record : records)
            if (matches_any || record.path == history_path_of(solution.source.path, place.root))
                return baseline_of(name, place.root / record.path, restore_program(record.snapshot));
        return std::nullopt;
    };
}

BenchOptions bench_options(const BenchRequest& request, std::size_t solutions, const HistoryPlace& place,
                           Runtime& runtime) {
    BenchOptions options{request.timing};
    options.first_is_baseline = !request.baseline && !request.programs.submissions.empty() && solutions > 1;
    options.timing.comparisons = std::max<std::size_t>(solutions - options.first_is_baseline, 1);
    if (const auto& name = request.baseline)
        options.find_baseline =
            name->starts_with("git:") ? git_baselines(*name, runtime) : saved_baselines(*name, place, solutions == 1);
    return options;
}

void warn_of_weak_comparisons(const BenchResult& bench, Diagnostics& diagnostics) {
    for (const TimingComparison& comparison : bench.comparisons) {
        const Location candidate = Location::labelled(comparison.candidate);
        if (!comparison.estimate.confident)
            diagnostics.push_back(
                warning(fmt::format("the time ran out after {}, which is too few pairs to decide anything",
                                    count_of(comparison.pairs, "pair")),
                        "allow more --seconds, or leave that option out", candidate));
        if (comparison.too_short)
            diagnostics.push_back(warning("the tests are too short to measure anything but start-up",
                                          "add larger tests, or use --metric instructions", candidate));
    }
}

void run_bench(const BenchRequest& request, Session& session, Response<BenchResult>& response) {
    const std::optional<std::string>& save = request.save;
    if (save && (save->empty() || save->starts_with("git:")))
        throw RequestError("--save needs a name that does not start with git:", "choose another");
    std::vector<TimedProblem> problems = timed_problems(request.programs, session);
    std::size_t solutions = 0;
    for (const TimedProblem& timed : problems) solutions += timed.submissions.size();
    const HistoryPlace place = history_place(request.history, problem_path_of(request.programs));
    BenchOptions options = bench_options(request, solutions, place, session.call.runtime);
    // Refuses a foreign file before any time is spent.
    if (save) History(place.file, History::Access::read).find(*save);
    for (TimedProblem& timed : problems)
        if (request.programs.on_worst_inputs && !timed.submissions.empty())
            use_worst_inputs(timed, request.programs, session);
    std::vector<HistoryRecord> records;
    if (save || (!options.first_is_baseline && !options.find_baseline))
        options.on_measured = [&](const BuiltProgram& solution, const Measurement& measurement) {
            if (save)
                records.push_back(make_record(*save, solution, session.loader().languages().named(solution.language),
                                              measurement, place.root));
        };

    BenchResult& bench = response.findings.emplace(BenchResult{options.timing.threshold});
    for (const auto& [definition, submissions, preparation] : problems) {
        if (submissions.empty())
            append(response.diagnostics, definition.diagnostics);
        else
            bench_submissions(prepare_for(submissions, definition, preparation, session), submissions, options,
                              session.context(), bench);
    }
    warn_of_weak_comparisons(bench, response.diagnostics);
    if (!has_failure(bench) && bench.comparisons.empty() && (options.find_baseline || bench.measurements.empty()))
        response.diagnostics.push_back({"nothing could be compared", "see the warnings"});
    if (records.empty()) return;
    History(place.file, History::Access::write).add(records);
    response.remarks.push_back(
        fmt::format("Saved {} as '{}' in {}.", count_of(records.size(), "solution"), *save, place.file.native()));
}

void measure_growth_on(const TimedProblem& timed, const GrowthRequest& request, Session& session,
                       std::vector<Growth>& results) {
    const PreparedProblem problem = prepare_for(timed.submissions, timed.definition,
                                                {timed.preparation.line_ends, std::vector<TestDefinition>()}, session);
    const Context context = session.context();
    const std::optional<Generation> generation = generation_of(request.programs);
    if (generation && !generation->spec)
        return measure_growth(problem, timed.submissions, scalable_input(*generation, *request.max_size, context),
                              context, results);
    const Location place = generation ? "" : problem.folder;
    if (!problem.input_spec) return context.warn("this problem has no input spec", "use --gen with --max-size", place);
    const Spec spec = parse_spec(*problem.input_spec);
    const auto random_input =
        scalable_input([&](std::int64_t size) { return input_of_size(spec, 1, size); }, request.max_size);
    if (!random_input)
        return context.warn("the spec has no size variable, such as the n of a[n]", "use --gen with --max-size", place);
    if (!request.programs.on_worst_inputs)
        return measure_growth(problem, timed.submissions, *random_input, context, results);
    for (const Submission& submission : timed.submissions) {
        std::optional<SlowestTry> slowest = find_slowest_input(problem, submission, context);
        const auto draw = [&](std::int64_t size) {
            Recipe recipe = *slowest->recipe;
            recipe.size_cap = size;
            recipe.values_per_size = max_input_values;
            return draw_input(spec, recipe, slowest->hints);
        };
        const auto worst_input = slowest && slowest->recipe ? scalable_input(draw, request.max_size) : std::nullopt;
        measure_growth(problem, {submission}, worst_input.value_or(*random_input), context, results);
    }
}

}  // namespace

Response<BenchResult> benchmark_solutions(const BenchRequest& request, const Call& call) {
    return Session::serve<Response<BenchResult>>(
        call, [&](Session& session, auto& response) { run_bench(request, session, response); });
}

Response<BenchResult> predict_growth(const GrowthRequest& request, const Call& call) {
    return Session::serve<Response<BenchResult>>(call, [&](Session& session, auto& response) {
        const auto* generation = std::get_if<Generation>(&request.programs.inputs);
        if (generation && !contains(join(generation->arguments, " "), "{size}"))
            throw RequestError("--gen-args has no {size}, so the inputs would not grow",
                               "write it as --gen-args '{seed} {size}'");
        if (generation && request.programs.on_worst_inputs)
            throw RequestError("--worst cannot scale a generator's input to other sizes",
                               "give --spec, or leave --growth out");
        if (generation && !request.max_size)
            throw RequestError("--growth does not know the generator's largest legal size",
                               "give it, as in --max-size 200000");
        const std::vector<TimedProblem> problems = timed_problems(request.programs, session);
        std::vector<Growth>& results = response.findings.emplace().growth;
        for (const TimedProblem& timed : problems) measure_growth_on(timed, request, session, results);
        if (results.empty()) throw RequestError("no growth could be measured", "see the warnings");
    });
}

}  // namespace gavel

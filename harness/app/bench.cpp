#include <fmt/core.h>

#include "app/problems.hpp"
#include "app/session.hpp"
#include "app/tracking.hpp"
#include "formats/load.hpp"
#include "library/library.hpp"
#include "perf/baselines.hpp"
#include "perf/bench.hpp"
#include "perf/growth.hpp"
#include "perf/records.hpp"

namespace gavel {
namespace {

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
    for (Submission& submission : timed.submissions)
        submission.source = in_its_library(submission.source, session.loader().languages());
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
    for (TimedProblem& timed : problems) select_tests(programs.only, timed.definition, timed.preparation);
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
        if (slowest)
            tests.push_back(
                {TestSettings{fmt::format("worst/{}", tests.size() + 1)}, Blob::from_bytes(slowest->input)});
        // The first source stands in for a reference, which it cannot be on an input that it may fail on.
        if (slowest && slowest->has_failed && programs.problem.kind != ProblemChoice::Kind::problem)
            timed.definition.reference.reset();
    }
    if (tests.empty()) timed.preparation.tests = models;
}

BaselineFinder git_baselines(const std::string& name, Session& session) {
    const auto baselines = std::make_shared<GitBaselines>(name.substr(git_prefix.size()), session.loader(),
                                                          session.call.runtime.cache(), session.messages.diagnostics);
    return [name, baselines, &session](const Submission& solution) -> std::optional<BuiltProgram> {
        const ProgramPtr old = baselines->find(solution.source, *session.loader().load(solution.source));
        return old ? std::optional(baseline_of(name, solution.source.path, old)) : std::nullopt;
    };
}

BaselineFinder baselines_named(const std::string& name, const HistoryPlace& place, bool one_solution,
                               Session& session) {
    return [find = name.starts_with(git_prefix) ? git_baselines(name, session)
                                                : saved_baselines(name, place, one_solution),
            &session](const Submission& solution) {
        std::optional<BuiltProgram> baseline = find(solution);
        if (!baseline)
            session.messages.diagnostics.push_back(
                warning("the baseline has no version of this, so it is not compared", "", solution.source.path));
        return baseline;
    };
}

/// With the worst inputs in place, if the request asks for them.
std::vector<TimedProblem> problems_to_time(const TimedPrograms& programs, Session& session) {
    std::vector<TimedProblem> problems = timed_problems(programs, session);
    for (TimedProblem& timed : problems)
        if (programs.on_worst_inputs && !timed.submissions.empty()) use_worst_inputs(timed, programs, session);
    return problems;
}

void run_bench(const BenchRequest& request, Session& session, Response<BenchResult>& response) {
    const Tracking& tracking = request.tracking;
    const HistoryPlace place = history_place(tracking.history, problem_path_of(request.programs));
    Saver saver(tracking, place, session);
    const std::vector<TimedProblem> problems = problems_to_time(request.programs, session);
    std::size_t solutions = 0;
    for (const TimedProblem& timed : problems) solutions += timed.submissions.size();
    BenchOptions options{.timing = tracking.timing, .profiles = tracking.profiles};
    options.first_is_baseline = !tracking.baseline && !request.programs.submissions.empty() && solutions > 1;
    options.timing.comparisons = std::max<std::size_t>(solutions - options.first_is_baseline, 1);
    if (tracking.baseline) options.find_baseline = baselines_named(*tracking.baseline, place, solutions == 1, session);
    const bool compares = options.first_is_baseline || options.find_baseline;
    if (!compares && tracking.timing.metric == Metric::instructions)
        throw RequestError("--metric instructions is only for comparing, and a save keeps times",
                           "add --baseline or a second source, or leave it out");
    if (tracking.save || !compares) options.on_measured = saver.on_measured();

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
    saver.finish();
}

/// Each record is stored as soon as it is made. Returns how many versions the history then has.
std::size_t record_versions(const Submission& solution, const PreparedProblem& problem, const BenchRequest& request,
                            Recorder& recorder, Session& session, BenchResult& bench) {
    const Context context = session.context();
    VersionFinder finder(solution.source, context);
    const Repository& repository = finder.repository();
    std::size_t recorded = 0;
    for (const ProgramVersion& version :
         finder.between(repository.commit_named(request.over->first), repository.commit_named(request.over->second))) {
        const std::string hash = version.commit.substr(0, 10);
        const bool is_known = recorder.has(solution.source.path, version.commit, problem);
        recorded += is_known;
        if (is_known || !version.program) continue;
        BenchOptions options{request.tracking.timing};
        options.on_measured = [&](const BuiltProgram& built, const Measurement& measurement,
                                  const RatioMeter& ratio_to) {
            recorder.add(request.tracking.save.value_or(hash), built, repository.state_of(version.commit), measurement,
                         ratio_to);
        };
        BenchResult one;
        bench_submissions(problem,
                          {{.source = solution.source,
                            .id = hash + ":" + shown_path(solution.source.path),
                            .loaded = version.program}},
                          options, context, one);
        append(bench.measurements, one.measurements);
        recorded += recorder.save();
        if (const SolutionResult& result = one.problems.front().solutions.front(); !result.as_expected)
            context.warn(
                fmt::format("at {} it gets {}, so that commit is left out", hash, verdict_name(result.verdict)), "",
                solution.source.path);
    }
    return recorded;
}

void run_over_commits(const BenchRequest& request, Session& session, Response<BenchResult>& response) {
    const HistoryPlace place = history_place(request.tracking.history, problem_path_of(request.programs));
    Recorder recorder(place.file, place.root, session.loader().languages());
    BenchResult& bench = response.findings.emplace();
    std::size_t recorded = 0;
    for (const auto& [definition, submissions, preparation] : problems_to_time(request.programs, session)) {
        const PreparedProblem problem = prepare_for(submissions, definition, preparation, session);
        for (const Submission& solution : submissions)
            recorded += record_versions(solution, problem, request, recorder, session, bench);
    }
    if (recorded == 0)
        throw RequestError("no version in that range could be timed", "check the range, and see any warnings");
    response.remarks.push_back(fmt::format("{} has {} of that range. See them with gavel history.", place.file.native(),
                                           count_of(recorded, "version")));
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
    return Session::serve<Response<BenchResult>>(call, [&](Session& session, auto& response) {
        (request.over ? run_over_commits : run_bench)(request, session, response);
    });
}

Response<BisectResult> bisect_solution(const BisectRequest& request, const Call& call) {
    return Session::serve<Response<BisectResult>>(call, [&](Session& session, auto& response) {
        const TimedProblem timed = problems_to_time(request.programs, session).front();
        if (timed.submissions.size() != 1) throw RequestError("bisect follows one program", "name its main file");
        const PreparedProblem problem = prepare_for(timed.submissions, timed.definition, timed.preparation, session);
        bisect_source(timed.submissions.front().source, problem, request.options, session.context(),
                      response.findings.emplace());
    });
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

#include <algorithm>

#include "app/problems.hpp"
#include "formats/load.hpp"

namespace gavel {
namespace {

ProblemDefinition problem_to_stress(const StressRequest& request, Session& session) {
    const Strings& flags = request.settings.flags;
    ProblemDefinition problem = with_overrides(
        request.problem ? load_single_problem(*request.problem, session.archives()) : ProblemDefinition(),
        request.settings.overrides, session.loader());
    if (request.keep && problem.regressions_folder.empty())
        throw RequestError("--keep writes only into a problem set, never into a package",
                           "use --out, and copy the test yourself", request.problem.value_or(""));
    if (const auto* spec = std::get_if<Spec>(&request.inputs)) problem.input_spec = spec->text;
    if (const auto* generation = std::get_if<Generation>(&request.inputs))
        problem.jury_paths.push_back(generation->generator.path);
    if (request.validator)
        problem.validators = {{.source = with_flags({*request.validator}, flags), .takes_arguments = false}};
    if (request.reference) problem.reference = with_flags({*request.reference}, flags);
    problem.reference_is_named |= request.reference.has_value();
    return problem;
}

/// The tests whose generators make the inputs.
std::vector<TestDefinition> model_tests(const StressRequest& request, const ProblemDefinition& problem) {
    if (std::holds_alternative<Spec>(request.inputs)) return {};
    const auto* generation = std::get_if<Generation>(&request.inputs);
    if (!generation) return problem.tests;
    if (!generation->is_repeatable())
        throw RequestError("--gen-args has no {seed}, so every run would be the same",
                           "write it as --gen-args '{seed} 100'");
    TestDefinition test;
    test.generation = {with_flags(generation->generator, request.settings.flags), generation->arguments};
    // The last test stands for the whole problem: earlier groups tend to have narrower limits.
    if (!problem.tests.empty()) test.validator_arguments = problem.tests.back().validator_arguments;
    return {test};
}

}  // namespace

Response<StressResult> stress_test(const StressRequest& request, const Call& call) {
    return Session::serve<Response<StressResult>>(call, [&](Session& session, auto& response) {
        require_sources(request.submissions);
        const ProblemDefinition definition = problem_to_stress(request, session);
        const PreparationOptions preparation{request.settings.line_ends, std::vector<TestDefinition>(),
                                             model_tests(request, definition)};
        const auto is_seeded = [](const TestDefinition& test) {
            return test.generation && test.generation->is_repeatable();
        };
        if (!definition.input_spec && std::ranges::none_of(*preparation.new_inputs_like, is_seeded))
            throw RequestError("there is nothing to make inputs with",
                               "give --spec or --gen, or a problem with a spec or a seeded generator");
        const std::vector<Submission> submissions = collect_submissions(
            request.submissions, definition, request.settings.flags, session.loader(), response.diagnostics);
        const Context context = session.context();
        StressResult& result = response.findings.emplace();
        StressOptions options = request.options;
        options.sanitize = request.settings.sanitize;
        stress_submissions(prepare_for(submissions, definition, preparation, session), submissions, options, context,
                           result);
        for (const StressFailure& failure : result.failures)
            if (request.keep && !failure.input_file.empty())
                response.remarks.push_back(
                    "Kept as " +
                    save_case(definition.regressions_folder, failure.path, failure.input, failure.answer).first + ".");
    });
}

}  // namespace gavel

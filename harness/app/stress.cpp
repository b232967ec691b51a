#include <algorithm>

#include "app/keep.hpp"
#include "app/problems.hpp"
#include "formats/load.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t longest_example = 4096;

ProblemDefinition problem_to_stress(const StressRequest& request, Session& session) {
    const Strings& flags = request.settings.flags;
    const bool has_problem = request.problem.kind != ProblemChoice::Kind::beside_source ||
                             std::holds_alternative<std::monostate>(request.inputs);
    PreparationOptions unused;
    ProblemDefinition problem =
        has_problem ? load_chosen_problem(request.problem, request.submissions.front(), request.settings.overrides,
                                          session, unused)
                    : problem_without_tests(request.submissions.front(), request.settings.overrides, session.loader());
    if (request.keep && problem.regressions_folder.empty())
        throw RequestError("--keep writes only into a problem set, never into a package",
                           "use --out, and copy the test yourself", request.problem.path);
    if (const auto* spec = std::get_if<Spec>(&request.inputs)) problem.input_spec = spec->text;
    if (const auto* generation = std::get_if<Generation>(&request.inputs))
        problem.jury_paths.push_back(generation->generator.path);
    if (request.validator)
        problem.validators = {{.source = with_flags({*request.validator}, flags), .takes_arguments = false}};
    if (request.reference) problem.reference = with_flags_of(problem, {*request.reference}, flags);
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

/// Compares outputs as the statement says, where nothing else says how.
void follow_output_rules(const InferredSpec& spec, const StressRequest& request, ProblemDefinition& problem,
                         StressOptions& options, Diagnostics& diagnostics) {
    static const Comparator default_comparator;
    const bool is_stated = request.settings.overrides.checker || request.problem.kind == ProblemChoice::Kind::problem ||
                           !problem.checkers.empty() || problem.interactor || problem.comparator != default_comparator;
    if (is_stated) return;
    if (!spec.comparator.empty()) {
        problem.comparator = value_or_throw(parse_comparator(spec.comparator));
        diagnostics.push_back(
            warning("outputs are compared with --checker " + spec.comparator + ", as the statement seems to ask",
                    "give --checker to choose another"));
    }
    if (spec.several_answers.empty() || !problem.reference) return;
    options.compares_outputs = false;
    diagnostics.push_back(
        warning("outputs are not compared, since the statement allows several: " + spec.several_answers,
                "give a checker program with --checker, or --checker tokens if the two programs must agree"));
}

}  // namespace

Response<StressResult> stress_test(const StressRequest& request, const Call& call) {
    return Session::serve<Response<StressResult>>(call, [&](Session& session, auto& response) {
        require_sources(request.submissions);
        ProblemDefinition definition = problem_to_stress(request, session);
        const PreparationOptions preparation{request.settings.line_ends, std::vector<TestDefinition>(),
                                             model_tests(request, definition)};
        const auto is_seeded = [](const TestDefinition& test) {
            return test.generation && test.generation->is_repeatable();
        };
        StressOptions options = request.options;
        if (!definition.input_spec && std::ranges::none_of(*preparation.new_inputs_like, is_seeded)) {
            options.inferred = infer_spec_of(definition, request.statement, request.submissions);
            definition.input_spec = options.inferred->text;
            follow_output_rules(*options.inferred, request, definition, options, response.diagnostics);
            for (const TestDefinition& test : definition.tests)
                if (test.input && test.input->size() <= longest_example)
                    options.examples.push_back(decode_text(test.input->read()));
        } else if (!std::holds_alternative<std::monostate>(request.statement)) {
            throw RequestError("--statement is only for inferring a spec, and there is a way to make inputs already",
                               "leave it out");
        }
        const std::vector<Submission> submissions = collect_submissions(
            request.submissions, definition, request.settings.flags, session.loader(), response.diagnostics);
        const Context context = session.context();
        StressResult& result = response.findings.emplace();
        options.sanitize = request.settings.sanitize;
        stress_submissions(prepare_for(submissions, definition, preparation, session), submissions, options, context,
                           result);
        for (const StressFailure& failure : result.failures)
            if (request.keep && !failure.input_file.empty())
                keep_as_test(definition, failure.path, failure.input, failure.answer, session);
    });
}

}  // namespace gavel

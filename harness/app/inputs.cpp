// Writing and validating inputs, with no solution to judge.

#include <fmt/core.h>

#include "app/problems.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "formats/load.hpp"
#include "formats/test_folder.hpp"
#include "judge/validation.hpp"

namespace gavel {
namespace {

std::vector<TestDefinition> inputs_at(const std::vector<fs::path>& paths) {
    require_existing(paths);
    std::vector<TestDefinition> tests;
    for (const fs::path& path : paths) {
        const std::vector<TestDefinition> found =
            is_folder(path) ? find_tests(path) : std::vector{TestDefinition{{path, path}, Blob::from_file(path)}};
        if (found.empty()) throw RequestError("there are no inputs here", "name the files", path);
        append(tests, found);
    }
    return tests;
}

Rejections validate_by_problem(const ProblemDefinition& problem, const std::vector<TestDefinition>& tests,
                               Session& session) {
    if (!problem.input_spec && problem.validators.empty())
        throw ProblemError("this problem does not say what a legal input is", problem.advice.add_input_rules,
                           problem.folder);
    const Context context = session.context();
    // A fault elsewhere in the package does not make these inputs illegal.
    for (Diagnostic fault : problem.diagnostics) {
        fault.severity = Severity::warning;
        context.diagnostics.push_back(std::move(fault));
    }
    const std::size_t earlier = context.diagnostics.size();
    Rejections rejections = validate_inputs(problem, tests, context);
    if (!problem.input_spec && context.diagnostics.size() - earlier == problem.validators.size())
        throw ProblemError("no validator could be run", "see the warnings");
    return rejections;
}

}  // namespace

Response<InputChecks> validate_files(const ValidateRequest& request, const Call& call) {
    return Session::serve<Response<InputChecks>>(call, [&](Session& session, auto& response) {
        const std::vector<TestDefinition> tests = inputs_at(request.paths);
        std::optional<Spec> spec;
        Rejections rejections;
        if (const auto* path = std::get_if<fs::path>(&request.rules)) {
            const ProblemDefinition problem = load_single_problem(*path, session.archives());
            rejections = validate_by_problem(problem, tests, session);
            if (problem.input_spec) spec = parse_spec(*problem.input_spec);
        } else {
            rejections = validate_with_spec(spec.emplace(std::get<Spec>(request.rules)), tests);
        }
        for (std::size_t i = 0; i < tests.size() && request.is_strict; ++i) {
            if (rejections.contains(i) || !tests[i].input) continue;
            if (auto fault = loose_white_space(tests[i].input->read(), spec ? &*spec : nullptr))
                rejections[i] = std::move(*fault);
        }
        InputChecks& checks = response.findings.emplace();
        for (const TestDefinition& test : tests) checks.push_back({test.origin.text(), std::nullopt});
        for (const auto& [index, rejection] : rejections) checks[index].rejection = rejection;
    });
}

Messages write_tests(const WriteTestsRequest& request, const Call& call) {
    return Session::serve<Messages>(call, [&](Session& session, auto& messages) {
        const ProblemDefinition definition =
            with_overrides(load_single_problem(request.problem, session.archives()), {}, session.loader());
        PreparationOptions options{.tests = definition.tests, .infers_time_limit = false};
        std::erase_if(*options.tests, [](const TestDefinition& test) { return test.static_check.has_value(); });
        if (options.tests->empty()) options.tests.reset();
        append(messages.diagnostics, definition.diagnostics);
        const PreparedProblem problem = prepare_problem(definition, options, session.context());
        bool lacks_answers = false;
        for (const Test& test : problem.tests) {
            TextSource input(test.input, LineEnds::lf), answer(test.answer.value_or(Blob()), LineEnds::lf);
            write_file_atomically(request.out / (test.name + ".in"), input);
            if (test.answer) write_file_atomically(request.out / (test.name + ".ans"), answer);
            lacks_answers |= !test.answer;
        }
        if (lacks_answers && problem.needs_answers())
            messages.diagnostics.push_back(
                warning("some tests have no answer", "add an accepted solution to write them", problem.folder));
        messages.remarks.push_back(
            fmt::format("Wrote {} to {}.", count_of(problem.tests.size(), "test"), request.out.native()));
    });
}

Messages write_inputs(const WriteInputsRequest& request, const Call& call) {
    Messages messages;
    record_errors(messages, [&] {
        call.progress.begin("generating", request.count);
        for (std::int64_t number = 1; number <= request.count; ++number) {
            call.cancellation.throw_if_requested();
            const std::uint64_t seed =
                number == 1 ? request.seed : sha256_prefix(fmt::format("{} {}", request.seed, number));
            write_file_atomically(request.out / fmt::format("{}.in", number),
                                  generate_input(request.spec, seed, request.size));
            call.progress.advance();
        }
        messages.remarks.push_back(
            fmt::format("Wrote {} to {}.", count_of(request.count, "input"), request.out.native()));
    });
    return messages;
}

}  // namespace gavel

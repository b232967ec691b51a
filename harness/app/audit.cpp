#include <algorithm>

#include "app/keep.hpp"
#include "app/problems.hpp"
#include "formats/load.hpp"

namespace gavel {
namespace {

/// From the samples and the smallest other tests. Nothing if no format fits them.
std::optional<InferredSpec> infer_for_audit(ProblemDefinition definition, const PreparedProblem& problem) {
    constexpr std::uint64_t most_bytes = 2 * mib;
    std::vector<Test> tests = problem.tests;
    std::ranges::stable_sort(tests, {}, [](const Test& test) { return std::pair(!test.is_sample, test.input.size()); });
    definition.tests.clear();
    std::uint64_t bytes = 0;
    for (const Test& test : tests) {
        bytes += test.input.size();
        if (bytes <= most_bytes && !test.static_validator) definition.tests.push_back({test, test.input});
    }
    try {
        return infer_spec_of(definition, {}, {});
    } catch (const Error&) {
        return std::nullopt;
    }
}

void require_place_for_tests(const ProblemDefinition& problem, Session& session) {
    if (!session.archives().unpacked().empty() || (problem.regressions_folder.empty() && problem.secret_folder.empty()))
        throw RequestError(
            "--keep adds tests only to a problem set, or to the folder of an ICPC package that is not scored",
            "leave it out, and copy the inputs from the --out folder", problem.folder);
}

void audit_folder(const fs::path& folder, const AuditRequest& request, Session& session, AuditResult& result) {
    ProblemDefinition loaded = load_problem(folder);
    for (Submission& solution : loaded.solutions) solution.source = with_flags(solution.source, request.settings.flags);
    const ProblemDefinition definition =
        with_overrides(std::move(loaded), request.settings.overrides, session.loader());
    if (request.keep) require_place_for_tests(definition, session);
    const PreparedProblem problem =
        prepare_for(definition.solutions, definition,
                    {.line_ends = request.settings.line_ends, .new_inputs_like = definition.tests}, session);
    std::set<std::string> kept;
    const FindingSink report = [&](AuditFinding finding) {
        finding.problem = problem.name;
        save_finding(request.options.out / problem.name, finding);
        result.findings.push_back(finding);
        if (request.keep && finding.answer && finding.is_surely_legal && kept.insert(finding.input).second)
            keep_as_test(definition, finding.path, finding.input, finding.answer, session);
    };
    ++result.problems;
    audit_problem(definition, problem, problem.input_spec ? std::nullopt : infer_for_audit(definition, problem),
                  request.options, session.context(), result.mutants, report);
}

}  // namespace

Response<AuditResult> audit_problems(const AuditRequest& request, const Call& call) {
    return Session::serve<Response<AuditResult>>(call, [&](Session& session, auto& response) {
        std::vector<fs::path> folders;
        for (const fs::path& path : request.paths) append(folders, find_problems(path, session.archives()));
        AuditResult& result = response.findings.emplace(AuditResult{request.options.seed});
        // One at a time, since each has its own share of time and measures it.
        for (std::size_t i = 0; i < folders.size() && !response.interrupted; ++i)
            record_errors(response, [&] { audit_folder(folders[i], request, session, result); });
    });
}

}  // namespace gavel

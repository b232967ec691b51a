// Inferring a spec from a problem's tests and statement.
#include <fmt/core.h>

#include "app/problems.hpp"
#include "base/files.hpp"
#include "formats/statement.hpp"

namespace gavel {
namespace {

std::vector<SampleInput> samples_of(const ProblemDefinition& problem) {
    std::vector<SampleInput> samples;
    std::uint64_t bytes = 0;
    for (const TestDefinition& test : problem.tests) {
        if (!test.input) continue;
        bytes += test.input->size();
        if (bytes > max_sample_bytes)
            throw RequestError(fmt::format("the tests are larger than the limit of {} for inferring a spec",
                                           format_bytes(max_sample_bytes)),
                               "give the samples alone with --tests, or give --spec", problem.folder);
        samples.push_back({test.origin, decode_text(test.input->read())});
    }
    if (samples.empty())
        throw RequestError("there is no test to infer a spec from", "add a sample, or give --spec", problem.folder);
    return samples;
}

std::string statement_text(const StatementChoice& choice, const ProblemDefinition& problem,
                           const std::vector<fs::path>& sources) {
    if (const auto* text = std::get_if<std::string>(&choice)) return *text;
    const auto* named = std::get_if<fs::path>(&choice);
    const std::optional<fs::path> file = named ? *named : find_statement(problem, sources);
    if (!file) return "";
    std::string text = blaming_the_request([&] { return read_statement_file(*file, max_statement_bytes); });
    if (text.starts_with("%PDF-") || text.find('\0') != std::string::npos)
        throw RequestError("this statement is not text", "copy its text into statement.txt, or save the page as HTML",
                           *file);
    return text;
}

}  // namespace

InferredSpec infer_spec_of(const ProblemDefinition& problem, const StatementChoice& statement,
                           const std::vector<Submission>& submissions, bool wants_bounds) {
    std::vector<fs::path> paths;
    Strings programs;
    for (const Submission& submission : submissions) {
        const ProgramSource& source = submission.source;
        if (!source.files.empty()) programs.push_back(source.files.front().content.read());
        if (source.files.empty()) paths.push_back(source.path);
        if (source.files.empty() && is_file(source.path)) programs.push_back(read_text_file(source.path));
    }
    if (problem.reference && is_file(problem.reference->path))
        programs.push_back(read_text_file(problem.reference->path));
    return infer_spec({samples_of(problem), statement_text(statement, problem, paths), programs, wants_bounds});
}

SpecFinder spec_finder(const ProblemDefinition& problem, const std::vector<Submission>& submissions) {
    return [&problem, &submissions](const Test& test) -> std::optional<std::string> {
        constexpr std::uint64_t most_bytes = 4 * mib, most_other_bytes = 4 * kib;
        constexpr std::size_t most_others = 8;
        if (problem.input_spec || test.input.size() > most_bytes) return problem.input_spec;
        ProblemDefinition near = problem;
        std::erase_if(near.tests, [&](const TestDefinition& other) {
            return !other.input || other.name == test.name || other.input->size() > most_other_bytes;
        });
        near.tests.resize(std::min(near.tests.size(), most_others));
        near.tests.push_back({test, test.input});
        try {
            const InferredSpec format = infer_spec_of(near, {}, submissions, false);
            return format.may_have_cases ? std::optional(format.text) : std::nullopt;
        } catch (const Error&) {
            return std::nullopt;
        }
    };
}

Response<InferredSpec> infer_input_spec(const InferRequest& request, const Call& call) {
    return Session::serve<Response<InferredSpec>>(call, [&](Session& session, auto& response) {
        require_sources(request.submissions);
        const std::vector<Submission> submissions =
            request.submissions.empty() && request.problem.kind == ProblemChoice::Kind::beside_source
                ? std::vector{Submission::at(".")}
                : request.submissions;
        PreparationOptions unused;
        const ProblemDefinition problem = load_chosen_problem(
            request.problem, submissions.empty() ? Submission() : submissions.front(), {}, session, unused);
        response.findings = infer_spec_of(problem, request.statement, submissions);
    });
}

}  // namespace gavel

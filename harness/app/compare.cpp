#include "check/compare.hpp"
#include "app/session.hpp"
#include "base/files.hpp"
#include "check/excerpt.hpp"
#include "judge/tools.hpp"

namespace gavel {
namespace {

/// Drops a byte-order mark and reads UTF-16, but changes and adds nothing else.
TextSource decoded_file(const fs::path& path) {
    return {Blob::from_file(path), Decoding{LineEnds::raw, false}};
}

CheckResult ask_checker(const fs::path& checker, const CompareRequest& request, const Context& context) {
    const auto decoded_copy = [&](const fs::path& path) {
        TextSource file = decoded_file(path);
        const auto copy = std::make_shared<const Fd>(context.cache.make_unnamed_file());
        copy_all(file, copy->get());
        return Blob::from_range(copy, 0, size_of(copy->get()));
    };
    const TestData data{request.input ? decoded_copy(*request.input) : Blob(), LineEnds::raw,
                        decoded_copy(request.answer), true};
    Tools tools(context);
    const Referee referee{tools.add({.path = checker, .scripts_allowed = true}, "checker").program,
                          request.overrides.protocol.value_or(Protocol::testlib)};
    const CheckJob job{referee, data, decoded_copy(request.output)};
    tools.build_or_throw();
    const Outcome outcome = context.run_one(job);
    if (verdict_of(outcome, {}) == Verdict::JE)
        throw ProblemError(explain(outcome, {}), "fix the checker, or give it its --input", checker);
    return *outcome.check;
}

CheckResult check_files(const CompareRequest& request, Session& session) {
    const auto checker = request.overrides.checker.value_or(Comparator());
    if (const auto* program = std::get_if<fs::path>(&checker)) return ask_checker(*program, request, session.context());
    TextSource output = decoded_file(request.output), answer = decoded_file(request.answer);
    return compare(std::get<Comparator>(checker), output, answer);
}

}  // namespace

Response<FileComparison> compare_files(const CompareRequest& request, const Call& call) {
    return Session::serve<Response<FileComparison>>(call, [&](Session& session, auto& response) {
        const CheckResult check = check_files(request, session);
        FileComparison comparison{request.output, request.answer, verdict_of({.check = check}, {}), check.message};
        // A pipe cannot be read again.
        if (check.difference && is_file(request.output) && is_file(request.answer)) {
            TextSource output = decoded_file(request.output), answer = decoded_file(request.answer);
            comparison.evidence = {Excerpt(), take_excerpt(output, check.difference->output_offset),
                                   take_excerpt(answer, check.difference->answer_offset)};
        }
        if (check.tolerated_an_integer)
            response.diagnostics.push_back(tolerated_integer_warning(check.message, request.output));
        response.findings = std::move(comparison);
    });
}

}  // namespace gavel

#include <fmt/core.h>

#include "app/problems.hpp"
#include "formats/export/export.hpp"
#include "formats/load.hpp"
#include "judge/judge.hpp"
#include "toolchain/bundle.hpp"

namespace gavel {
namespace {

ProgramPtr program_to_hand_in(ProgramSource source, const ProgramLoader& loader) {
    source.companions.clear();
    source.grader_script.clear();
    Program program = *loader.load(source);
    const bool has_headers = loader.languages().named(program.language).local_headers && program.files.size() > 1;
    if (has_headers && !is_folder(source.path))
        program.files = {
            {fs::path(program.files.front().name).filename(), Blob::from_bytes(bundle_program(program).text)}};
    return finish_program(std::move(program));
}

/// A solution whose promise has no folder in the format goes into that of its verdict.
std::vector<ExportedSolution> exported_solutions(const ProblemDefinition& definition, const PreparedProblem& problem,
                                                 bool is_legacy, const Context& context) {
    std::vector<ExportedSolution> solutions;
    for (const Submission& solution : definition.solutions) {
        std::optional<std::string> folder = submissions_folder(solution.promise);
        // Such a package tells its solutions apart by their scores alone.
        const bool needs_score = is_legacy && problem.scoring && folder != "accepted";
        if (!folder || needs_score) {
            ProblemResults results;
            judge_submissions(problem, {solution}, {.stop_early = true}, context, results);
            const SolutionResult& result = results.front().solutions.front();
            const Verdict verdict = result.verdict;
            if (verdict == Verdict::JE)
                throw ProblemError("nothing was exported, since this cannot be judged", "", solution.source.path);
            if (run_failures().contains(verdict)) folder = submissions_folder(verdict);
            if (needs_score && result.score >= results.front().groups.front().best) folder.reset();
        }
        if (folder)
            solutions.push_back(
                {program_to_hand_in(solution.source, context.loader), solution.source.path, solution.promise, *folder});
        else
            context.warn("this is left out, since the format has no folder for what it promises and does", "",
                         solution.source.path);
    }
    return solutions;
}

}  // namespace

Messages export_problem(const ExportRequest& request, const Call& call) {
    return Session::serve<Messages>(call, [&](Session& session, auto& messages) {
        require_room_for_package(request.out);
        if (full_path(request.out) == full_path(request.problem))
            throw RequestError("this would replace the problem itself", "give --out another name", request.out);
        const ProblemDefinition definition =
            with_overrides(load_single_problem(request.problem, session.archives()), {}, session.loader());
        const PreparedProblem problem = prepare_for(definition.solutions, definition, {}, session);
        if (exit_status(messages, false) != 0)
            throw ProblemError("nothing was exported", "fix the errors above", definition.folder);
        ProblemExport exported{definition, problem, request.is_legacy,
                               exported_solutions(definition, problem, request.is_legacy, session.context())};
        for (const Validator& validator : definition.validators)
            exported.validators.push_back(session.loader().load(validator.source));
        write_package(icpc_package_files(exported, messages.diagnostics), request.out);
        messages.remarks.push_back(fmt::format("Wrote {} and {} to {}.", count_of(problem.tests.size(), "test"),
                                               count_of(exported.solutions.size(), "solution"), request.out.native()));
    });
}

}  // namespace gavel

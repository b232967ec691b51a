#include <fmt/core.h>

#include <algorithm>

#include "app/problems.hpp"
#include "app/session.hpp"
#include "app/watch.hpp"
#include "base/files.hpp"
#include "formats/load.hpp"
#include "formats/loose.hpp"
#include "judge/judge.hpp"

namespace gavel {
namespace {

std::vector<TestDefinition> tests_named(const Strings& wanted, std::vector<TestDefinition> tests,
                                        const std::string& problem) {
    const auto matches = [](const std::string& test, const std::string& name) {
        return test == name || test.starts_with(name + "/");
    };
    Strings names;
    for (const TestDefinition& test : tests) names.push_back(test.name);
    for (const std::string& name : wanted)
        if (std::ranges::none_of(names, [&](const std::string& test) { return matches(test, name); }))
            throw RequestError(fmt::format("{} has no test named '{}'", problem, name),
                               fmt::format("did you mean '{}'?", nearest_word(name, names)));
    std::erase_if(tests, [&](const TestDefinition& test) {
        return std::ranges::none_of(wanted, [&](const std::string& name) { return matches(test.name, name); });
    });
    return tests;
}

ProblemDefinition load_with_flags(const fs::path& folder, const RunSettings& settings, const ProgramLoader& loader) {
    ProblemDefinition problem = load_problem(folder);
    for (Submission& solution : problem.solutions) solution.source = with_flags(solution.source, settings.flags);
    return with_overrides(std::move(problem), settings.overrides, loader);
}

void judge_folder(const fs::path& folder, const JudgeRequest& request, Session& session, ProblemResults& results) {
    const ProblemDefinition definition = load_with_flags(folder, request.settings, session.loader());
    if (definition.solutions.empty())
        throw ProblemError("this problem has no solutions", definition.advice.add_solution, folder);
    const TestSelection& selection = request.selection;
    PreparationOptions preparation{request.settings.line_ends};
    select_tests(selection.only, definition, preparation);
    const PreparedProblem problem = prepare_for(definition.solutions, definition, preparation, session);
    const JudgeOptions options{.stop_early = selection.stop_early.value_or(true),
                               .sanitize = request.settings.sanitize,
                               .first = selection.first,
                               .assess_strength = selection.only.empty(),
                               .probe_strength = selection.stop_early != true,
                               .keep_inputs = selection.keep_inputs,
                               .requires_answers = true,
                               .find_spec = spec_finder(definition, definition.solutions)};
    judge_submissions(problem, definition.solutions, options, session.context(), results);
}

/// With no problem chosen, sources in different folders each have their own tests, as do those of a contest's folder.
std::vector<std::vector<Submission>> group_by_tests(const TestRequest& request) {
    if (request.problem.kind != ProblemChoice::Kind::beside_source) return {request.submissions};
    std::map<fs::path, std::vector<Submission>> by_folder;
    std::map<fs::path, std::vector<fs::path>> contests;
    for (const Submission& submission : request.submissions) {
        const fs::path source = full_path(submission.source.path);
        const fs::path folder = is_folder(source) ? source : source.parent_path();
        if ((request.submissions.size() > 1 || folder == source) && !contests.contains(folder))
            contests[folder] = sources_of_contest_in(folder);
        const bool is_contest = contests.contains(folder) && !contests[folder].empty();
        if (is_contest && folder == source) {
            for (const fs::path& each : contests[folder])
                by_folder[folder / each.stem()].push_back(Submission::at(shown_path(each)));
        } else {
            by_folder[is_folder(folder / ".cph") ? source
                      : is_contest               ? folder / source.stem()
                                                 : folder]
                .push_back(submission);
        }
    }
    std::vector<std::vector<Submission>> groups;
    groups.reserve(by_folder.size());
    for (auto& [folder, submissions] : by_folder) groups.push_back(std::move(submissions));
    return groups;
}

void test_group(const std::vector<Submission>& group, const TestRequest& request, Session& session,
                ProblemResults& results) {
    const RunSettings& settings = request.settings;
    const TestSelection& selection = request.selection;
    PreparationOptions preparation{settings.line_ends};
    const ProblemDefinition definition =
        load_chosen_problem(request.problem, group.front(), settings.overrides, session, preparation);
    const std::vector<Submission> submissions =
        collect_submissions(group, definition, settings.flags, session.loader(), session.messages.diagnostics);
    if (request.watched)
        request.watched->add(definition, preparation.tests.value_or(definition.tests), submissions, session.loader());
    select_tests(selection.only, definition, preparation);
    const PreparedProblem problem = prepare_for(submissions, definition, preparation, session);
    const JudgeOptions options{.stop_early = selection.stop_early.value_or(false),
                               .sanitize = settings.sanitize,
                               .first = selection.first,
                               .keep_inputs = selection.keep_inputs,
                               .verbose = selection.verbose,
                               .find_spec = spec_finder(definition, submissions)};
    judge_submissions(problem, submissions, options, session.context(), results);
}

}  // namespace

void select_tests(const Strings& only, const ProblemDefinition& problem, PreparationOptions& options) {
    if (!only.empty()) options.tests = tests_named(only, options.tests.value_or(problem.tests), problem.name);
}

Response<ProblemResults> judge_problems(const JudgeRequest& request, const Call& call) {
    return Session::serve<Response<ProblemResults>>(call, [&](Session& session, auto& response) {
        session.loader();
        std::vector<fs::path> folders;
        for (const fs::path& path : request.paths) append(folders, find_problems(path, session.archives()));
        std::vector<ProblemResults> results(folders.size());
        run_side_by_side(folders.size(), session,
                         [&](std::size_t i, Session& part) { judge_folder(folders[i], request, part, results[i]); });
        response.findings.emplace();
        for (ProblemResults& each : results) std::ranges::move(each, std::back_inserter(*response.findings));
    });
}

Response<ProblemResults> test_submissions(const TestRequest& request, const Call& call) {
    return Session::serve<Response<ProblemResults>>(call, [&](Session& session, auto& response) {
        if (request.submissions.empty()) throw RequestError("there is nothing to judge", "name a source");
        require_sources(request.submissions);
        ProblemResults& results = response.findings.emplace();
        for (const std::vector<Submission>& group : group_by_tests(request))
            test_group(group, request, session, results);
    });
}

}  // namespace gavel

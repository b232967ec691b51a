#include <algorithm>

#include "app/problems.hpp"
#include "base/display.hpp"
#include "base/files.hpp"

namespace gavel {
namespace {

void require_answers(const PreparedProblem& problem) {
    for (const Test& test : problem.tests)
        if (!test.answer && !problem.has_referee())
            throw ProblemError("the test " + test.name + " has no answer, so nobody could pass it",
                               "add its answer, or remove it", test.origin);
}

}  // namespace

Response<ClassMarks> mark_class(const MarkRequest& request, const Call& call) {
    return Session::serve<Response<ClassMarks>>(call, [&](Session& session, auto& response) {
        require_existing({request.work});
        PreparationOptions preparation{request.settings.line_ends};
        const ProblemDefinition definition =
            load_chosen_problem(request.problem, Submission(), request.settings.overrides, session, preparation);
        const std::vector<RosterEntry> roster =
            request.roster ? read_roster(*request.roster) : std::vector<RosterEntry>();
        std::vector<fs::path> passed_over{full_path(request.problem.path)};
        for (const fs::path& path : request.own_files) passed_over.push_back(full_path(path));
        ClassMarks marks{find_students(request.work, passed_over, session.archives(), response.diagnostics)};
        if (request.roster) add_roster(roster, *request.roster, marks.students, response.diagnostics);
        std::ranges::stable_sort(marks.students, natural_less,
                                 [](const Student& student) { return folded_name(student.name); });

        const Context context = session.context();
        const ProgramSource pattern = with_flags_of(definition, definition.solution_template, request.settings.flags);
        std::vector<std::optional<Project>> projects;
        std::vector<Submission> submissions;
        context.progress.begin("reading the work", marks.students.size());
        for (Student& student : marks.students) {
            context.cancellation.throw_if_requested();
            if (projects.emplace_back(find_project(student, pattern, context)))
                submissions.push_back(projects.back()->plain);
            context.progress.advance();
        }
        // The work itself must be out of the programs' sight too.
        submissions.push_back(Submission::at(request.work / "student"));
        const PreparedProblem problem = prepare_for(submissions, definition, preparation, session);
        require_answers(problem);
        record_errors(response, [&] { mark_students(problem, projects, request.keeps_inputs, context, marks); });
        if (!marks.problems.empty()) response.findings = std::move(marks);
    });
}

}  // namespace gavel

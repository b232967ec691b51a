#include <algorithm>
#include <numeric>

#include "base/digest.hpp"
#include "base/display.hpp"
#include "course/course.hpp"
#include "judge/judge.hpp"

namespace gavel {
namespace {

std::string first_error_of(const std::string& output) {
    constexpr std::size_t widest = 200;
    const Strings lines = split_lines(output);
    const auto is_error = [](const std::string& line) { return contains_any(line, {"error", "make: ", "***"}); };
    const auto error = std::ranges::find_if(lines, is_error);
    return cut_to_width(printable(error != lines.end() ? *error : trim(output)), widest);
}

/// A makefile that fails here, as one for another compiler may, costs no marks: the sources are then built without it.
std::vector<Submission> submissions_of(const std::vector<std::optional<Project>>& projects, const Context& context,
                                       std::vector<Student>& students) {
    std::vector<Submission> submissions;
    std::vector<std::size_t> with_makefiles;
    for (std::size_t i = 0; i < projects.size(); ++i) {
        if (!projects[i]) continue;
        students[i].solution = submissions.size();
        submissions.push_back(projects[i]->plain);
        if (projects[i]->made) with_makefiles.push_back(i);
    }
    context.progress.begin("running makefiles", with_makefiles.size());
    const auto job_for = [&](std::size_t i) { return BuildJob{projects[with_makefiles[i]]->made}; };
    context.run_each(with_makefiles.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
        Student& student = students[with_makefiles[i]];
        if (outcome.compile_error)
            student.notes.push_back("The makefile failed, so the sources were built without it: " +
                                    first_error_of(*outcome.compile_error));
        else
            submissions[*student.solution].loaded = projects[with_makefiles[i]]->made;
    });
    return submissions;
}

/// Whatever the files' names, their blank lines, and the spaces around each line.
std::string digest_of_code(const Program& program) {
    Strings texts;
    for (const SourceFile& file : program.files) {
        Strings lines;
        for (const std::string& line : split_lines(file.content.read()))
            if (!trim(line).empty()) lines.emplace_back(trim(line));
        texts.push_back(join(lines, "\n"));
    }
    std::ranges::sort(texts);
    return texts.back().empty() ? "" : KeyBuilder().add_all(texts).key();
}

void find_same_code(const std::vector<std::optional<Project>>& projects, std::vector<Student>& students) {
    std::map<std::string, std::vector<Student*>> by_code;
    for (std::size_t i = 0; i < projects.size(); ++i)
        if (projects[i]) by_code[digest_of_code(*projects[i]->plain.loaded)].push_back(&students[i]);
    by_code.erase("");
    for (const auto& [digest, alike] : by_code)
        for (Student* student : alike)
            for (const Student* other : alike)
                if (other != student) student->same_as.push_back(other->name);
}

/// The groups that have tests of their own, by index.
std::vector<std::size_t> marked_groups(const ProblemResult& problem) {
    std::vector<std::size_t> groups;
    for (std::size_t i = 1; i < problem.groups.size(); ++i)
        if (!problem.groups[i].tests.empty()) groups.push_back(i);
    return groups;
}

void give_mark(const ProblemResult& problem, const SolutionResult& result, Student& student) {
    const bool has_judge_error = std::ranges::count(result.tests, Verdict::JE, &TestResult::verdict) > 0;
    const Verdict verdict = has_judge_error ? Verdict::JE : result.verdict;
    student.status = verdict_name(verdict);
    if (verdict == Verdict::JE || verdict == Verdict::SKIPPED) return student.mark.reset();
    if (!problem.groups.empty()) {
        student.part_marks.clear();
        for (const std::size_t group : marked_groups(problem))
            student.part_marks.push_back(result.groups.empty() ? 0 : result.groups[group].score);
        student.mark = result.score.value_or(0);
        return;
    }
    for (std::size_t i = 0; i < result.tests.size(); ++i)
        student.part_marks[i] = result.tests[i].verdict == Verdict::AC;
    student.mark = std::accumulate(student.part_marks.begin(), student.part_marks.end(), 0.0);
}

void give_marks(ClassMarks& marks) {
    const ProblemResult& problem = marks.problems.front();
    marks.out_of = problem.groups.empty() ? static_cast<double>(problem.test_names.size())
                                          : problem.groups.front().best.value_or(0);
    if (problem.groups.empty()) marks.parts = problem.test_names;
    for (const std::size_t group : marked_groups(problem)) marks.parts.push_back(problem.groups[group].name);
    for (Student& student : marks.students) {
        student.part_marks.resize(marks.parts.size());
        if (student.solution) give_mark(problem, problem.solutions[*student.solution], student);
        if (student.judge_error) student.status = verdict_name(Verdict::JE);
        if (student.judge_error) student.mark.reset();
    }
}

}  // namespace

void mark_students(const PreparedProblem& problem, const std::vector<std::optional<Project>>& projects,
                   bool keeps_inputs, const Context& context, ClassMarks& marks) {
    for (const Test& test : problem.tests) marks.is_sample.push_back(test.is_sample);
    for (const Student& student : marks.students)
        if (student.judge_error)
            context.diagnostics.push_back(
                {student.label() + " cannot be marked: " + *student.judge_error, "this is not the student's fault"});
    find_same_code(projects, marks.students);
    const std::vector<Submission> submissions = submissions_of(projects, context, marks.students);
    try {
        judge_submissions(problem, submissions, {.keep_inputs = keeps_inputs}, context, marks.problems);
    } catch (...) {
        if (!marks.problems.empty()) give_marks(marks);
        throw;
    }
    give_marks(marks);
}

}  // namespace gavel

// Students, their work and their marks.
#pragma once

#include "formats/archive.hpp"
#include "judge/context.hpp"
#include "model/prepared_problem.hpp"
#include "model/results.hpp"

namespace gavel {

/// One file of a student's work.
struct HandedFile {
    /// Its path in the work, without a course site's prefix or a mark of its version.
    std::string name;
    fs::path path;
    /// A later version has a greater one.
    std::vector<std::int64_t> recency{};
};

struct Student {
    std::string name;
    std::string id{};
    bool is_late = false;
    /// The latest version of each, with zip files opened and litter left out.
    std::vector<HandedFile> handed{};
    /// What the student and the teacher should both know, in sentences.
    Strings notes{};
    /// Why the judge could not read the work.
    std::optional<std::string> judge_error{};

    /// The names of the files that were judged.
    Strings files{};
    /// A verdict, or MISSING.
    std::string status = "MISSING";
    /// Absent if the judge failed or did not finish.
    std::optional<double> mark = 0;
    /// One for each part of the marks, if there is a mark.
    std::vector<double> part_marks{};
    /// An index into the problem's solutions.
    std::optional<std::size_t> solution{};
    /// The names of the students with the same code.
    Strings same_as{};

    /// With the id, since two may share a name.
    std::string label() const { return id.empty() ? name : name + " (" + id + ")"; }
};

struct ClassMarks {
    std::vector<Student> students{};
    double out_of = 0;
    /// The names of the groups, or else of the tests.
    Strings parts{};
    std::vector<bool> is_sample{};
    /// One, once it has been judged.
    std::vector<ProblemResult> problems{};
};

/// The students in a folder or a zip file. `passed_over` are the teacher's own files, as full paths.
std::vector<Student> find_students(const fs::path& work, const std::vector<fs::path>& passed_over, Archives& archives,
                                   Diagnostics& warnings);

struct RosterEntry {
    std::string name;
    std::string id;
    int line = 0;
};

std::vector<RosterEntry> read_roster(const fs::path& file);
/// Adds those who handed nothing in, and warns of those who are not on the roster.
void add_roster(const std::vector<RosterEntry>& roster, const fs::path& file, std::vector<Student>& students,
                Diagnostics& warnings);

/// The program in a student's work.
struct Project {
    /// Built as gavel builds its language.
    Submission plain;
    /// Built by the student's makefile, if there is one.
    ProgramPtr made{};
};

/// Nothing if there is no program. `pattern` says how the problem builds solutions. It fills in the student's files and
/// notes.
std::optional<Project> find_project(Student& student, const ProgramSource& pattern, const Context& context);

/// Judges the projects, one for each student, and gives the marks. It does so for those that were finished even if it
/// throws.
void mark_students(const PreparedProblem& problem, const std::vector<std::optional<Project>>& projects,
                   bool keeps_inputs, const Context& context, ClassMarks& marks);

}  // namespace gavel

#pragma once

#include "model/problem.hpp"
#include "model/results.hpp"

namespace gavel {

/// Any program that has been read and built: a submission, a generator, a validator or a reference.
struct BuiltProgram {
    struct Failure {
        /// CE or JE.
        Verdict verdict;
        std::string message;
    };

    /// What results call it.
    std::string id;
    /// Null if it could not be read.
    ProgramPtr program{};
    /// What a run of it may use.
    Limits limits = tool_limits;
    std::string language{};
    Location source{};
    std::optional<Failure> failure{};
    /// The same program as a fork server, or null.
    ProgramPtr fork_server{};
    /// The compiler's.
    std::string warnings{};
};

struct Test : TestSettings {
    Blob input{};
    /// Absent if there is none to compare with.
    std::optional<Blob> answer{};
    /// If set, this looks at a solution's source, and the solution is not run.
    std::optional<Referee> static_validator{};
};

struct PreparedValidator {
    BuiltProgram built;
    Validator rules;
};

/// A generator with the arguments that make it print a new input for each seed.
struct SeededGenerator {
    BuiltProgram built;
    /// "{seed}" stands for the seed.
    Strings arguments;
    ValidatorArguments validator_arguments{};
};

/// A problem that is ready to judge with: its programs are built, its tests have their inputs, and its limits are
/// final.
struct PreparedProblem : ProblemRules {
    LineEnds line_ends = LineEnds::lf;
    std::vector<Test> tests{};
    std::vector<Referee> checkers{};
    std::optional<Referee> interactor{};
    ProgramPtr scorer{};
    std::vector<PreparedValidator> validators{};
    std::optional<BuiltProgram> reference{};
    std::vector<SeededGenerator> generators{};
    /// The results on `tests` of the solutions that set the time limit, by id and digest.
    std::map<std::pair<std::string, std::string>, std::vector<TestResult>> timed_runs{};

    /// Whether a test can be checked without an answer.
    bool has_referee() const { return !checkers.empty() || interactor; }
    /// An interactor that decides alone has no use for a reference's output.
    bool needs_answers() const { return !interactor || !checkers.empty(); }
};

}  // namespace gavel

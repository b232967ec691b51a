#pragma once

#include "judge/context.hpp"
#include "model/prepared_problem.hpp"

namespace gavel {

/// A built submission, with what is known so far of how it does on a problem's tests.
struct Judgement {
    Judgement(BuiltProgram program, Promise expected, std::size_t tests);

    bool can_run() const { return !built.failure; }

    BuiltProgram built;
    Promise promise;
    SolutionResult result;
    /// The tests that it has failed.
    std::set<std::size_t> failed;
    /// Every test keeps its evidence, in full.
    bool is_verbose = false;
};

/// Reads the submissions, and gives each the limits with its language's allowance. One that cannot be read gets its
/// failure, and stops no other.
std::vector<BuiltProgram> load_submissions(const std::vector<Submission>& submissions, const Limits& limits,
                                           bool sanitize, const ProgramLoader& loader);
/// One that does not build gets its failure.
void build_programs(const std::vector<BuiltProgram*>& programs, const Context& context);
std::vector<BuiltProgram> build_submissions(const std::vector<Submission>& submissions, const Limits& limits,
                                            bool sanitize, const Context& context);

/// One for each submission, which is read but not yet built.
std::vector<Judgement> begin_judgements(const std::vector<Submission>& submissions, const PreparedProblem& problem,
                                        bool sanitize, const ProgramLoader& loader);
void build_programs(std::vector<Judgement>& judgements, const Context& context);

/// Sanitizers make a program slower and larger, which is not its fault.
Limits sanitizer_limits(Limits limits);

/// Runs the program on the test, and checks it as the problem says.
TestJob test_job(const PreparedProblem& problem, const Test& test, const BuiltProgram& solution);
/// The same, unless the test looks only at the source.
Job judging_job(const PreparedProblem& problem, const Test& test, const BuiltProgram& solution);
/// Keeps the output, to serve as the answer.
TestJob answer_job(const PreparedProblem& problem, const Test& test, const BuiltProgram& reference);

TestResult test_result(const Outcome& outcome, const Limits& limits, const Program& program);
ProblemResult problem_result(const PreparedProblem& problem, std::vector<Judgement> judgements);

}  // namespace gavel

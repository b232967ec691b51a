#pragma once

#include "judge/failing_case.hpp"
#include "judge/judgement.hpp"

namespace gavel {

struct JudgeOptions {
    /// Skips what cannot change a solution's verdict, score or promise.
    bool stop_early = false;
    bool sanitize = false;
    /// The names of tests to run ahead of the others.
    Strings first{};
    /// Says which tests catch the solutions that are wrong on purpose, and warns of weak spots in the tests.
    bool assess_strength = false;
    /// Whether that may run tests that were skipped.
    bool probe_strength = false;
    /// Keeps the start of each test's input in the result, and the dialogues of failures that were promised too.
    bool keep_inputs = false;
    /// Whether one test with nothing to check against is an error. That all have nothing always is.
    bool requires_answers = false;
    /// Keeps the evidence of every test, in full.
    bool verbose = false;
    /// If set, each solution's first failure is cut down to the case that fails.
    SpecFinder find_spec{};
};

/// Judges each submission on the problem's tests, and adds the result to `results`. It does so even if it throws, with
/// the submissions that were not finished as SKIPPED.
void judge_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                       const JudgeOptions& options, const Context& context, std::vector<ProblemResult>& results);

/// Tells of judge errors, of tests that could not be checked, and of integers that passed within a tolerance.
void add_verdict_diagnostics(const PreparedProblem& problem, const ProblemResult& result, bool requires_answers,
                             Diagnostics& diagnostics);

/// Fills in which tests catch each solution that is wrong on purpose, and warns of weak spots in the problem's tests.
/// With `probe`, a solution that was stopped early is run on until a second test catches it. Its verdict and its score
/// stay as they are.
void assess_strength(const PreparedProblem& problem, std::vector<Judgement>& judgements, bool probe,
                     const Context& context);

}  // namespace gavel

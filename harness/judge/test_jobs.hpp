#pragma once

#include "judge/tools.hpp"
#include "model/problem.hpp"

namespace gavel {

/// Makes the job that runs a program on one of a problem's tests and checks it as the problem says.
class TestJobs {
public:
    /// Adds the problem's checkers to the tools, which must be built before a job runs.
    TestJobs(const Problem& problem, Tools& tools, LineEnds line_ends);

    Job checked(ProgramPtr program, const Test& test, const Limits& limits) const;
    /// Keeps the output, to serve as the answer.
    Job answering(ProgramPtr program, const Test& test, const Limits& limits) const;

    /// Whether a test can be checked without an answer.
    bool has_referee() const { return !base_.checkers.empty() || base_.interactor; }

    /// An interactor that decides alone has no use for a reference's output.
    bool needs_answers() const { return !base_.interactor || !base_.checkers.empty(); }
    const Comparator& comparator() const { return base_.comparator; }
    bool allows_fork_servers() const { return !base_.interactor && base_.max_passes == 1; }

private:
    Job static_job(const Program& program, const StaticCheck& check) const;

    Job base_;
    ProgramPtr static_validator_;
};

}  // namespace gavel

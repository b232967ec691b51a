#pragma once

#include "base/progress.hpp"
#include "exec/executor.hpp"
#include "model/problem.hpp"
#include "model/results.hpp"
#include "toolchain/program_loader.hpp"

namespace gavel {

struct JudgeOptions {
    LineEnds line_ends = LineEnds::lf;
    /// Skips what cannot change a solution's verdict, score or promise.
    bool stop_early = false;
    bool sanitize = false;
    /// The names of tests to run ahead of the others.
    Strings first{};
    bool assess_strength = false;
    /// Whether that may run tests that were skipped.
    bool probe_strength = false;
};

/// Prepares the problem's tests, judges each of its solutions on them, and adds the result to `results`. Once the
/// solutions are being built it does so even if it throws, with those that were not finished as SKIPPED.
void judge_problem(Problem& problem, const JudgeOptions& options, const ProgramLoader& loader, Executor& executor,
                   Progress& progress, std::vector<ProblemResult>& results);

}  // namespace gavel

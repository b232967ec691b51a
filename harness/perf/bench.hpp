#pragma once

#include <functional>

#include "judge/judge.hpp"
#include "perf/timing.hpp"

namespace gavel {

/// An earlier version of a solution.
struct Baseline {
    std::string label;
    ProgramPtr program;
};

struct BenchOptions {
    TimingOptions timing{};
    LineEnds line_ends = LineEnds::lf;
    /// If set, finds the baseline of each solution.
    std::function<std::optional<Baseline>(const Solution&)> find_baseline{};
    /// Otherwise, whether the first solution is the baseline of the others.
    bool first_is_baseline = false;
    /// If set, each solution is timed on its own as well, and given to this.
    std::function<void(const Contender&, const Measurement&)> on_measured{};
};

/// Checks the solutions' answers, then times those that are right into `bench`. Returns the verdicts.
/// Once the answers are being checked, it adds to `results` even if it throws.
void bench_problem(Problem& problem, const BenchOptions& options, const ProgramLoader& loader, Executor& executor,
                   Progress& progress, BenchResult& bench, std::vector<ProblemResult>& results);

}  // namespace gavel

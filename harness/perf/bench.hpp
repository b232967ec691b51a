#pragma once

#include "judge/judge.hpp"
#include "perf/timing.hpp"

namespace gavel {

struct BenchOptions {
    TimingOptions timing{};
    /// If set, finds an earlier version of each solution, to be its baseline.
    std::function<std::optional<BuiltProgram>(const Submission&)> find_baseline{};
    /// Otherwise, whether the first solution is the baseline of the others.
    bool first_is_baseline = false;
    /// If set, each solution is timed on its own as well, and given to this.
    std::function<void(const BuiltProgram&, const Measurement&)> on_measured{};
};

/// Checks the submissions' answers, then times those that are right. It adds their verdicts to `bench` even if it
/// throws.
void bench_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                       const BenchOptions& options, const Context& context, BenchResult& bench);

}  // namespace gavel

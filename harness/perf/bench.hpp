#pragma once

#include "judge/judge.hpp"
#include "perf/timing.hpp"

namespace gavel {

/// Finds an earlier version of a solution, to be its baseline.
using BaselineFinder = std::function<std::optional<BuiltProgram>(const Submission&)>;
/// The ratio of a solution's cost to that of another program: 1 unless they clearly differ, and nothing if that one is
/// wrong or the time ran out.
using RatioMeter = std::function<std::optional<double>(BuiltProgram)>;

struct BenchOptions {
    TimingOptions timing{};
    BaselineFinder find_baseline{};
    /// Otherwise, whether the first solution is the baseline of the others.
    bool first_is_baseline = false;
    /// If set, each solution is timed on its own as well, and given to this.
    std::function<void(const BuiltProgram&, const Measurement&, const RatioMeter&)> on_measured{};
    bool profiles = false;
};

/// Builds a program and checks its answers. A baseline gets more time, since one that is too slow for the limit is
/// still worth comparing with.
Judgement check_program(BuiltProgram program, bool is_baseline, const PreparedProblem& problem, const Context& context);

/// Profiles the two on the test that moved most.
void add_profile(TimingComparison& comparison, const BuiltProgram& baseline, const BuiltProgram& candidate,
                 const PreparedProblem& problem, const Context& context);

/// Checks the submissions' answers, then times those that are right. It adds their verdicts to `bench` even if it
/// throws.
void bench_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                       const BenchOptions& options, const Context& context, BenchResult& bench);

}  // namespace gavel

#pragma once

#include "base/progress.hpp"
#include "judge/judgement.hpp"
#include "perf/result.hpp"

namespace gavel {

struct TimingOptions {
    Metric metric = Metric::cpu;
    double threshold = 0.03;
    /// For each comparison. If it is not given, a default holds, which stretches to the fewest pairs that can decide.
    std::optional<Duration> budget{};
    /// How many comparisons the run makes.
    std::size_t comparisons = 1;
};

/// A timed run was not accepted, although the same solution passed that test before.
struct FailedWhileTimed {
    const Judgement& judgement;
    std::size_t test;
    TestResult result;
};

/// Times solutions that have passed a problem's tests, one run at a time. Throws FailedWhileTimed.
class Stopwatch {
public:
    Stopwatch(const PreparedProblem& problem, const Context& context) : problem_(problem), context_(context) {}

    Measurement measure(const Judgement& judgement);
    TimingComparison compare(const Judgement& baseline, const Judgement& candidate, const TimingOptions& options);

private:
    struct Samples;
    void run(const Judgement& judgement, std::size_t test, Metric metric, Samples& samples);

    const PreparedProblem& problem_;

    const Context& context_;
};

}  // namespace gavel

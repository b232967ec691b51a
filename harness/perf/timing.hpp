#pragma once

#include "base/progress.hpp"
#include "judge/contender.hpp"
#include "judge/test_jobs.hpp"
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
    const Contender& contender;
    std::size_t test;
    TestResult result;
};

/// Times solutions that have passed a problem's tests, one run at a time. Throws FailedWhileTimed.
class Stopwatch {
public:
    Stopwatch(const Problem& problem, const TestJobs& jobs, Executor& executor, Progress& progress)
        : problem_(problem), jobs_(jobs), executor_(executor), progress_(progress) {}

    Measurement measure(const Contender& contender);
    TimingComparison compare(const Contender& baseline, const Contender& candidate, const TimingOptions& options);

private:
    struct Samples;
    void run(const Contender& contender, std::size_t test, Metric metric, Samples& samples);

    const Problem& problem_;
    const TestJobs& jobs_;
    Executor& executor_;
    Progress& progress_;
};

}  // namespace gavel

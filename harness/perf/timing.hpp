#pragma once

#include "judge/judgement.hpp"
#include "model/results.hpp"
#include "perf/profile.hpp"
#include "stats/growth.hpp"
#include "stats/ratio.hpp"
#include "store/history.hpp"

namespace gavel {

/// The failure that kept larger inputs from being tried.
struct GrowthStop {
    /// Zero if it did not compile.
    std::int64_t size = 0;
    Verdict verdict = Verdict::TLE;
    std::string message{};
};

/// How one solution's time grows with its input. Its outputs were not checked.
struct Growth {
    std::string path;
    std::string size_name;
    std::int64_t largest_size = 0;
    double limit_ms = 0;
    /// In order of size.
    std::vector<GrowthPoint> points{};
    /// Absent if there are no points.
    std::optional<GrowthFit> fit{};
    std::optional<GrowthStop> stop{};

    /// It failed, and not by running out of time.
    bool crashed() const { return stop && stop->verdict != Verdict::TLE; }
    bool reached_largest() const { return !points.empty() && points.back().size >= largest_size; }
    /// Measured if it was reached, and else predicted, if the times grew at all. May be infinite.
    std::optional<double> ms_at_largest() const {
        if (reached_largest()) return points.back().cpu_ms;
        return fit && !fit->flat ? std::optional(fit->ms_at(largest_size)) : std::nullopt;
    }
};

enum class Metric { cpu, instructions };

/// A solution's own times: for each test, the median of a few runs.
struct Measurement {
    std::string problem;
    std::string path;
    std::size_t rounds = 0;
    std::vector<TestFigures> tests{};
    double cpu_ms = 0;
    std::uint64_t memory_kib = 0;
    std::string tests_digest{};
    std::optional<Profile> profile{};
};

/// One test's median cost on each side, in milliseconds or instructions.
struct TestCosts {
    std::string name;
    double baseline = 0;
    double candidate = 0;
};

struct TimingComparison {
    std::string baseline;
    std::string candidate;
    Metric metric = Metric::cpu;
    /// Candidate over baseline.
    RatioEstimate estimate{};
    std::size_t pairs = 0;
    Change change = Change::inconclusive;
    std::uint64_t baseline_memory = 0;
    std::uint64_t candidate_memory = 0;
    /// Every test, the one that moved most first.
    std::vector<TestCosts> tests{};
    /// The tests measure little but the start of a process.
    bool too_short = false;
    /// A test that is clearly slower by itself, if there is one.
    std::string slower_test{};
    std::optional<Profile> profile{};

    double memory_ratio() const {
        return baseline_memory ? static_cast<double>(candidate_memory) / baseline_memory : 1;
    }
    bool has_regressed() const { return change == Change::slower || memory_regressed(); }
    bool memory_regressed() const { return memory_ratio() >= 1.25 && candidate_memory >= baseline_memory + (4 << 20); }
};

struct BenchResult {
    double threshold = 0.03;
    std::vector<Measurement> measurements{};
    std::vector<TimingComparison> comparisons{};
    std::vector<Growth> growth{};
    /// The verdicts from checking the answers.
    std::vector<ProblemResult> problems{};
};

struct TimingOptions {
    Metric metric = Metric::cpu;
    double threshold = 0.03;
    /// For each comparison. If it is not given, a default holds, which stretches to the fewest pairs that can decide.
    std::optional<Duration> budget{};
    /// How many comparisons the run makes.
    std::size_t comparisons = 1;
    /// Whether identical programs, which need no timing to be the same, are timed for the sake of their figures.
    bool needs_figures = false;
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

    Measurement measure(const Judgement& judgement, std::optional<Duration> budget = {});
    /// Programs with the same inputs are the same, and are not run.
    TimingComparison compare(const Judgement& baseline, const Judgement& candidate, const TimingOptions& options);

private:
    struct Samples;
    struct Pairing;

    /// False if the processor's counter ran for only a part of the time.
    bool run(const Judgement& judgement, std::size_t test, TestJob::Measure measure, Samples& samples);
    std::optional<TimingComparison> compare_by(TestJob::Measure measure, const Judgement& baseline,
                                               const Judgement& candidate, const TimingOptions& options);

    const PreparedProblem& problem_;

    const Context& context_;
};

}  // namespace gavel

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "perf/growth_result.hpp"
#include "stats/sequential.hpp"
#include "store/history.hpp"

namespace gavel {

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

    double memory_ratio() const {
        return baseline_memory ? static_cast<double>(candidate_memory) / baseline_memory : 1;
    }
    bool memory_regressed() const { return memory_ratio() >= 1.25 && candidate_memory >= baseline_memory + (4 << 20); }
};

struct BenchResult {
    double threshold = 0.03;
    std::vector<Measurement> measurements{};
    std::vector<TimingComparison> comparisons{};
    std::vector<Growth> growth{};
};

}  // namespace gavel

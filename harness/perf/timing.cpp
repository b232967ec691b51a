#include "perf/timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/digest.hpp"

namespace gavel {
namespace {

constexpr std::chrono::seconds default_budget(15), measuring_time(2);
constexpr std::size_t most_measuring_rounds = 9, most_counting_pairs = 5;

std::uint64_t peak_memory(const Judgement& judgement) {
    std::uint64_t peak = 0;
    for (const TestResult& test : judgement.result.tests) peak = std::max(peak, test.memory_bytes);
    return peak;
}

/// Counts barely vary, so their range is the interval.
RatioEstimate range_of(const std::vector<double>& ratios) {
    return {median(ratios), std::ranges::min(ratios), std::ranges::max(ratios), true};
}

}  // namespace

/// By test, then by round.
struct Stopwatch::Samples {
    explicit Samples(std::size_t tests) : costs(tests), memory(tests) {}

    double last_round() const {
        double total = 0;
        for (const auto& test : costs) total += test.back();
        return std::max(total, 1e-3);
    }

    std::uint64_t peak_memory() const {
        double peak = 0;
        for (const auto& test : memory) peak = std::max(peak, median(test));
        return peak;
    }

    std::vector<std::vector<double>> costs;
    std::vector<std::vector<double>> memory;
};

void Stopwatch::run(const Judgement& judgement, std::size_t test, Metric metric, Samples& samples) {
    TestJob job = test_job(problem_, problem_.tests[test], judgement.built);
    job.count_instructions = metric == Metric::instructions;
    // It has met the limits already. Noise must not make a verdict of a timing, and valgrind is far slower and larger.
    job.run.limits.time *= job.count_instructions ? 200 : 5;
    if (job.count_instructions) job.run.limits.memory_bytes = 2 * job.run.limits.memory_bytes + gib;
    const Limits limits = job.run.limits;
    const Outcome outcome = context_.run_one(std::move(job), Scheduling::exclusive);
    const TestResult result = test_result(outcome, limits, *judgement.built.program);
    if (result.verdict == Verdict::JE) throw MachineError(result.message, "", judgement.built.source);
    if (is_failure(result.verdict) && metric == Metric::instructions)
        throw MachineError("it fails when its instructions are counted: " + result.message, "use --metric cpu",
                           judgement.built.source);
    if (is_failure(result.verdict)) throw FailedWhileTimed{judgement, test, result};
    samples.costs[test].push_back(metric == Metric::cpu ? to_milliseconds(outcome.run.cpu) : outcome.run.instructions);
    samples.memory[test].push_back(outcome.run.memory_bytes);
}

Measurement Stopwatch::measure(const Judgement& judgement) {
    context_.progress.begin("timing " + judgement.result.path, 0);
    Measurement measurement{problem_.name, judgement.result.path};
    Samples samples(problem_.tests.size());
    for (const auto start = Clock::now();
         measurement.rounds < most_measuring_rounds && Clock::now() - start < measuring_time; ++measurement.rounds)
        for (std::size_t test = 0; test < problem_.tests.size(); ++test) run(judgement, test, Metric::cpu, samples);
    for (std::size_t test = 0; test < problem_.tests.size(); ++test) {
        measurement.tests.push_back({problem_.tests[test].name, median(samples.costs[test]),
                                     static_cast<std::uint64_t>(median(samples.memory[test])) / kib});
        measurement.cpu_ms += measurement.tests.back().cpu_ms;
    }
    measurement.memory_kib = samples.peak_memory() / kib;
    KeyBuilder inputs;
    for (const Test& test : problem_.tests) {
        TextSource text(test.input, LineEnds::lf);
        inputs.add(sha256(text)).add_all(test.arguments);
    }
    measurement.tests_digest = inputs.key();
    return measurement;
}

TimingComparison Stopwatch::compare(const Judgement& baseline, const Judgement& candidate,
                                    const TimingOptions& options) {
    context_.progress.begin("comparing " + candidate.result.path, 0);
    const std::size_t tests = problem_.tests.size();
    const bool counting = options.metric == Metric::instructions;
    const Judgement* sides[] = {&baseline, &candidate};
    Samples samples[] = {Samples(tests), Samples(tests)};
    SequentialComparison sequence(options.threshold, options.comparisons);
    std::vector<double> ratios;
    std::mt19937 coin(std::random_device{}());
    const auto deadline = Clock::now() + options.budget.value_or(default_budget);
    const auto is_over = [&] {
        if (!counting)
            return sequence.decided() || (Clock::now() > deadline && (options.budget || sequence.has_enough_pairs()));
        return ratios.size() == most_counting_pairs ||
               (ratios.size() >= 2 && (Clock::now() > deadline || std::abs(ratios[0] / ratios[1] - 1) < 1e-4));
    };
    do {
        for (std::size_t test = 0; test < tests; ++test) {
            const unsigned first = coin() % 2;
            for (const unsigned side : {first, 1 - first}) run(*sides[side], test, options.metric, samples[side]);
        }
        ratios.push_back(samples[1].last_round() / samples[0].last_round());
        sequence.add(ratios.back());
        context_.progress.detail(
            fmt::format("{}, ratio about {:.2f}", count_of(ratios.size(), "pair"), median(ratios)));
    } while (!is_over());

    TimingComparison comparison{baseline.result.path, candidate.result.path, options.metric,
                                counting ? range_of(ratios) : sequence.estimate(), ratios.size()};
    comparison.change = classify(comparison.estimate, options.threshold);
    comparison.baseline_memory = counting ? peak_memory(baseline) : samples[0].peak_memory();
    comparison.candidate_memory = counting ? peak_memory(candidate) : samples[1].peak_memory();
    comparison.too_short = !counting;
    for (std::size_t test = 0; test < tests; ++test) {
        const TestCosts& costs = comparison.tests.emplace_back(
            TestCosts{problem_.tests[test].name, median(samples[0].costs[test]), median(samples[1].costs[test])});
        comparison.too_short &=
            costs.baseline < 2 * to_milliseconds(context_.language_of(*baseline.built.program).startup_time) &&
            costs.candidate < 2 * to_milliseconds(context_.language_of(*candidate.built.program).startup_time);
    }
    std::stable_sort(comparison.tests.begin(), comparison.tests.end(), [](const TestCosts& a, const TestCosts& b) {
        return std::abs(a.candidate - a.baseline) > std::abs(b.candidate - b.baseline);
    });
    // Two copies of one program can start at steadily different speeds, by where their pages happen to lie.
    if (comparison.too_short && comparison.change != Change::same &&
        std::abs(std::log(comparison.estimate.ratio)) < std::log(1.5))
        comparison.change = Change::inconclusive;
    return comparison;
}

}  // namespace gavel

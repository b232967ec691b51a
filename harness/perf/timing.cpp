#include "perf/timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include <csignal>
#include "base/digest.hpp"
#include "perf/revision.hpp"

namespace gavel {
namespace {

constexpr std::chrono::seconds default_budget(15), measuring_time(2);
constexpr std::size_t most_measuring_rounds = 9, most_steady_pairs = 3;
/// A test that grows by this factor is a slowdown by itself, unless it is so short that start-up could explain it.
constexpr double slower_test_factor = 1.5, least_slower_test_ms = 2;

std::uint64_t peak_memory(const Judgement& judgement) {
    std::uint64_t peak = 0;
    for (const TestResult& test : judgement.result.tests) peak = std::max(peak, test.memory_bytes);
    return peak;
}

double spread_of(const std::vector<double>& values) {
    return std::ranges::max(values) / std::ranges::min(values) - 1;
}

/// For counts that barely vary.
RatioEstimate range_of(const std::vector<double>& ratios) {
    return {median(ratios), std::ranges::min(ratios), std::ranges::max(ratios), true};
}

}  // namespace

/// By test, then by round.
struct Stopwatch::Samples {
    explicit Samples(std::size_t tests) : costs(tests), memory(tests) {}

    double end_round() {
        double total = 0;
        for (const auto& test : costs) total += test.back();
        return totals.emplace_back(std::max(total, 1e-3));
    }

    std::uint64_t peak_memory() const {
        double peak = 0;
        for (const auto& test : memory) peak = std::max(peak, median(test));
        return peak;
    }

    std::vector<std::vector<double>> costs;
    std::vector<std::vector<double>> memory;
    /// By round.
    std::vector<double> totals;
};

/// The pairs of one comparison so far, and what they show.
struct Stopwatch::Pairing {
    void end_pair() {
        ratios.push_back(sides[1].end_round() / sides[0].end_round());
        sequence.add(ratios.back());
    }

    /// The counts of a program with threads or a just-in-time compiler vary, and are then treated as times are.
    bool has_steady_counts() const {
        const double most_spread = ratios.size() < most_steady_pairs ? 1e-6 : std::min(options.threshold / 10, 1e-3);
        return options.metric == Metric::instructions && ratios.size() >= 2 && ratios.size() <= most_steady_pairs &&
               std::max(spread_of(sides[0].totals), spread_of(sides[1].totals)) <= most_spread;
    }

    bool looks_slower(std::size_t test) const {
        const double before = median(sides[0].costs[test]), after = median(sides[1].costs[test]);
        const bool is_long_enough =
            options.metric == Metric::instructions || after - before >= std::max(least_slower_test_ms, startup_ms);
        return is_long_enough && after >= before * std::max(slower_test_factor, 1 + options.threshold);
    }

    bool is_clearly_slower(std::size_t test) const {
        if (!looks_slower(test)) return false;
        std::vector<double> own;
        for (std::size_t i = 0; i < ratios.size(); ++i)
            own.push_back(sides[1].costs[test][i] / std::max(sides[0].costs[test][i], 1e-3));
        const RatioEstimate estimate = has_steady_counts() ? range_of(own) : sequence.estimate_of(own);
        return estimate.confident && estimate.low > std::sqrt(slower_test_factor);
    }

    bool is_decided() const {
        if (has_steady_counts()) return true;
        if (!sequence.decided()) return false;
        for (std::size_t test = 0; test < sides[0].costs.size(); ++test) {
            if (looks_slower(test) && !is_clearly_slower(test))
                return classify(sequence.estimate(), options.threshold) == Change::slower || slower_test();
        }
        return true;
    }

    std::optional<std::size_t> slower_test() const {
        for (std::size_t test = 0; test < sides[0].costs.size(); ++test) {
            if (is_clearly_slower(test)) return test;
        }
        return std::nullopt;
    }

    const TimingOptions& options;
    double startup_ms;
    Samples sides[2];
    SequentialComparison sequence{options.threshold, options.comparisons};
    std::vector<double> ratios{};
};

bool Stopwatch::run(const Judgement& judgement, std::size_t test, TestJob::Measure measure, Samples& samples) {
    const bool is_counting = measure != TestJob::Measure::time;
    TestJob job = test_job(problem_, problem_.tests[test], judgement.built);
    job.measure = measure;
    // It has met the limits already. Noise must not make a verdict of a timing, and valgrind is far slower and larger.
    job.run.limits.time *= is_counting ? 200 : 5;
    if (is_counting) job.run.limits.memory_bytes = 2 * job.run.limits.memory_bytes + gib;
    // Its answers have been checked too, and under valgrind a long double has only 64 bits.
    if (is_counting && job.max_passes == 1) job.checkers.clear();
    if (is_counting) job.comparator.kind = Comparator::Kind::anything;
    const Limits limits = job.run.limits;
    const Outcome outcome = context_.run_one(std::move(job), Scheduling::exclusive);
    const TestResult result = test_result(outcome, limits, *judgement.built.program);
    if (result.verdict == Verdict::JE) throw MachineError(result.message, "", judgement.built.source);
    if (is_failure(result.verdict) && is_counting) {
        const std::string cause = outcome.run.signal == SIGILL
                                      ? "valgrind lacks an instruction that it uses, such as those of AVX-512"
                                      : "under valgrind it " + result.message;
        throw MachineError("its instructions cannot be counted, though it is right: " + cause, "use --metric cpu",
                           judgement.built.source);
    }
    if (is_failure(result.verdict)) throw FailedWhileTimed{judgement, test, result};
    samples.costs[test].push_back(is_counting ? outcome.run.instructions : to_milliseconds(outcome.run.cpu));
    samples.memory[test].push_back(outcome.run.memory_bytes);
    return measure != TestJob::Measure::instructions || outcome.run.instructions > 0;
}

Measurement Stopwatch::measure(const Judgement& judgement, std::optional<Duration> budget) {
    context_.progress.begin("timing " + judgement.result.path, 0);
    Measurement measurement{problem_.name, judgement.result.path};
    Samples samples(problem_.tests.size());
    for (const auto start = Clock::now();
         measurement.rounds == 0 ||
         (measurement.rounds < most_measuring_rounds && Clock::now() - start < budget.value_or(measuring_time));
         ++measurement.rounds)
        for (std::size_t test = 0; test < problem_.tests.size(); ++test)
            run(judgement, test, TestJob::Measure::time, samples);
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
    using enum TestJob::Measure;
    const auto timed = [&] {
        context_.progress.begin("comparing " + candidate.result.path, 0);
        auto comparison = compare_by(options.metric == Metric::cpu ? time : instructions, baseline, candidate, options);
        return comparison ? *comparison : compare_by(instructions_by_valgrind, baseline, candidate, options).value();
    };
    if (!have_same_inputs(*baseline.built.program, *candidate.built.program, context_.loader.languages()))
        return timed();
    return {.baseline = baseline.result.path,
            .candidate = candidate.result.path,
            .metric = options.metric,
            .estimate = {1, 1, 1, true},
            .change = Change::same,
            .baseline_memory = peak_memory(candidate),
            .candidate_memory = peak_memory(candidate),
            .tests = options.needs_figures ? timed().tests : std::vector<TestCosts>()};
}

std::optional<TimingComparison> Stopwatch::compare_by(TestJob::Measure measure, const Judgement& baseline,
                                                      const Judgement& candidate, const TimingOptions& options) {
    const std::size_t tests = problem_.tests.size();
    const bool counting = options.metric == Metric::instructions;
    const Judgement* sides[] = {&baseline, &candidate};
    Pairing pairing{options,
                    to_milliseconds(context_.language_of(*candidate.built.program).startup_time),
                    {Samples(tests), Samples(tests)}};
    Samples(&samples)[2] = pairing.sides;
    const std::vector<double>& ratios = pairing.ratios;
    std::mt19937 coin(std::random_device{}());
    const auto deadline = Clock::now() + options.budget.value_or(default_budget);
    const auto is_out_of_time = [&] {
        return Clock::now() > deadline &&
               (options.budget ? !counting || ratios.size() >= most_steady_pairs : pairing.sequence.has_enough_pairs());
    };
    do {
        for (std::size_t test = 0; test < tests; ++test) {
            const unsigned first = coin() % 2;
            for (const unsigned side : {first, 1 - first}) {
                if (!run(*sides[side], test, measure, samples[side])) return std::nullopt;
            }
        }
        pairing.end_pair();
        context_.progress.detail(
            fmt::format("{}, ratio about {:.2f}", count_of(ratios.size(), "pair"), median(ratios)));
    } while (!pairing.is_decided() && !is_out_of_time());

    TimingComparison comparison{baseline.result.path, candidate.result.path, options.metric,
                                pairing.has_steady_counts() ? range_of(ratios) : pairing.sequence.estimate(),
                                ratios.size()};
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
    if (const auto test = pairing.slower_test(); test && comparison.change != Change::slower) {
        comparison.change = Change::slower;
        comparison.slower_test = problem_.tests[*test].name;
    }
    return comparison;
}

}  // namespace gavel

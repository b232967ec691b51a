#include <algorithm>
#include <cmath>

#include "report/html_data.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_moved_tests_in_page = 10;
constexpr int curve_steps = 100;
/// Stands for an infinite time, which JSON cannot hold.
constexpr double endless_ms = 1e30;

Value flame_value(const FlameFrame& frame) {
    return Value::map({{"name", page_text(frame.name)},
                       {"baseline", frame.baseline},
                       {"candidate", frame.candidate},
                       {"children", Value::list(frame.children, flame_value)}});
}

Value profile_value(const std::optional<Profile>& profile) {
    if (!profile) return {};
    const auto function_value = [](const FunctionCost& each) {
        return Value::map({{"name", page_text(each.name)},
                           {"file", page_text(each.file)},
                           {"line", each.line},
                           {"baseline", each.baseline},
                           {"candidate", each.candidate}});
    };
    return Value::map({{"test", page_text(profile->test)},
                       {"counts_instructions", profile->counts_instructions},
                       {"is_difference", profile->is_difference},
                       {"functions", Value::list(profile->functions, function_value)},
                       {"flame", flame_value(profile->flame)}});
}

Value comparison_value(const TimingComparison& comparison) {
    Value tests = Value::list();
    for (std::size_t i = 0; i < std::min(comparison.tests.size(), most_moved_tests_in_page); ++i) {
        const TestCosts& test = comparison.tests[i];
        tests.push(
            Value::map({{"name", page_text(test.name)}, {"baseline", test.baseline}, {"candidate", test.candidate}}));
    }
    return Value::map({{"baseline", page_text(comparison.baseline)},
                       {"candidate", page_text(comparison.candidate)},
                       {"counts_instructions", comparison.metric == Metric::instructions},
                       {"ratio", comparison.estimate.ratio},
                       {"low", comparison.estimate.low},
                       {"high", std::min(comparison.estimate.high, endless_ms)},
                       {"pairs", comparison.pairs},
                       {"change", change_name(comparison.change)},
                       {"memory_ratio", comparison.memory_ratio()},
                       {"memory_regressed", comparison.memory_regressed()},
                       {"too_short", comparison.too_short},
                       {"test_count", comparison.tests.size()},
                       {"profile", profile_value(comparison.profile)},
                       {"tests", tests}});
}

/// Evenly spaced on a logarithmic axis, from the first point to the largest size.
Value curve_value(const Growth& growth, const GrowthFit& fit) {
    Value curve = Value::list();
    const double first = std::max(1.0, static_cast<double>(growth.points.front().size));
    for (int step = 0; step <= curve_steps && !fit.flat; ++step) {
        const double size = first * std::pow(growth.largest_size / first, static_cast<double>(step) / curve_steps);
        curve.push(Value::list({size, std::min(fit.ms_at(size), endless_ms)}));
    }
    return curve;
}

Value growth_page_value(const Growth& growth) {
    Value points = Value::list(), fit, stop;
    for (const GrowthPoint& point : growth.points) points.push(Value::list({point.size, point.cpu_ms}));
    if (growth.fit)
        fit = Value::map({{"name", growth_name(growth.fit->growth)},
                          {"flat", growth.fit->flat},
                          {"poor", growth.fit->poor},
                          {"curve", curve_value(growth, *growth.fit)}});
    if (growth.stop)
        stop = Value::map({{"size", growth.stop->size},
                           {"verdict", verdict_name(growth.stop->verdict)},
                           {"message", page_text(growth.stop->message)}});
    const auto time = growth.ms_at_largest();
    return Value::map({{"path", page_text(growth.path)},
                       {"size_name", page_text(growth.size_name)},
                       {"largest_size", growth.largest_size},
                       {"limit_ms", growth.limit_ms},
                       {"ms_at_largest", time ? Value(std::min(*time, endless_ms)) : Value()},
                       {"reached_largest", growth.reached_largest()},
                       {"points", points},
                       {"fit", fit},
                       {"stop", stop}});
}

}  // namespace

Value page_bench(const BenchResult& bench) {
    Value measurements = Value::list();
    for (const Measurement& each : bench.measurements)
        measurements.push(Value::map({{"path", page_text(each.path)},
                                      {"cpu_ms", each.cpu_ms},
                                      {"memory_kib", each.memory_kib},
                                      {"profile", profile_value(each.profile)}}));

    return Value::map({{"threshold", bench.threshold},
                       {"comparisons", Value::list(bench.comparisons, comparison_value)},
                       {"measurements", measurements},
                       {"growth", Value::list(bench.growth, growth_page_value)}});
}

Value page_history(const HistoryResult& history) {
    Value trends = Value::list();
    for (const Trend& trend : history.trends) {
        Value points = Value::list();
        for (const TrendPoint& point : trend.points) {
            const HistoryRecord& record = history.records[point.record];
            points.push(Value::map({{"name", page_text(record.name)},
                                    {"time", record.time},
                                    {"commit", record.commit.substr(0, 7) + (record.dirty ? "+" : "")},
                                    {"cpu_ms", record.cpu_ms},
                                    {"level_ms", record.level_ms},
                                    {"memory_kib", record.memory_kib},
                                    {"shift", point.shift},
                                    {"changed", point.changed}}));
        }
        trends.push(
            Value::map({{"path", page_text(trend.path)}, {"machine", page_text(trend.machine)}, {"points", points}}));
    }
    return trends;
}

}  // namespace gavel

#include "stats/growth.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace gavel {
namespace {

struct Shape {
    const char* name;
    double power;
    bool times_log;
};

/// In the order of GrowthClass.
constexpr Shape shapes[] = {{"1", 0, false},      {"log n", 0, true},  {"√n", 0.5, false}, {"n", 1, false},
                            {"n log n", 1, true}, {"n√n", 1.5, false}, {"n²", 2, false},   {"n² log n", 2, true},
                            {"n³", 3, false},     {"2^n", 0, false}};

constexpr double clock_noise_ms = 1, poor_error = 0.15;
constexpr std::size_t fewest_rising = 3;
/// No run that ended took 2^n steps for a larger n, and the sums would overflow.
constexpr std::int64_t largest_exponent = 100;

double steps(GrowthClass growth, double size) {
    if (growth == GrowthClass::exponential) return std::exp2(size);
    const Shape& shape = shapes[static_cast<int>(growth)];
    return std::pow(size, shape.power) * (shape.times_log ? std::log2(std::max(size, 1.0)) : 1);
}

/// Least squares on relative errors, since noise grows with the time. Neither term may be negative.
GrowthFit fit_class(GrowthClass growth, const std::vector<GrowthPoint>& points) {
    double weights = 0, sum_f = 0, sum_t = 0, sum_ff = 0, sum_ft = 0;
    for (const auto& [size, time] : points) {
        const double weight = std::pow(time + clock_noise_ms, -2), f = steps(growth, size);
        weights += weight;
        sum_f += weight * f;
        sum_t += weight * time;
        sum_ff += weight * f * f;
        sum_ft += weight * f * time;
    }
    const double spread = weights * sum_ff - sum_f * sum_f;
    const double factor =
        growth != GrowthClass::constant && spread > 0 ? std::max((weights * sum_ft - sum_f * sum_t) / spread, 0.0) : 0;
    const double startup = (sum_t - factor * sum_f) / weights;
    return startup < 0 ? GrowthFit{growth, 0, sum_ft / sum_ff} : GrowthFit{growth, startup, factor};
}

/// The root mean square of the log ratios, over the points that take longer than `least_ms`.
double error_above(double least_ms, const GrowthFit& fit, const std::vector<GrowthPoint>& points) {
    double squares = 0, count = 0;
    for (const auto& [size, time] : points) {
        if (time <= least_ms) continue;
        squares += std::pow(std::log((fit.ms_at(size) + clock_noise_ms) / (time + clock_noise_ms)), 2);
        ++count;
    }
    return count > 0 ? std::sqrt(squares / count) : 0;
}

GrowthFit best_class(const std::vector<GrowthPoint>& points) {
    GrowthFit best = fit_class(GrowthClass::constant, points);
    for (std::size_t i = 1; i < std::size(shapes); ++i) {
        const auto growth = static_cast<GrowthClass>(i);
        if (growth == GrowthClass::exponential && points.back().size > largest_exponent) continue;
        const GrowthFit fit = fit_class(growth, points);
        if (error_above(0, fit, points) < error_above(0, best, points)) best = fit;
    }
    return best;
}

}  // namespace

std::string growth_name(GrowthClass growth) {
    return shapes[static_cast<int>(growth)].name;
}

double GrowthFit::ms_at(double size) const {
    return startup_ms + (factor_ms > 0 ? factor_ms * steps(growth, size) : 0);
}

double startup_ceiling_ms(const std::vector<GrowthPoint>& points) {
    const auto fastest =
        std::ranges::min_element(points, [](const auto& a, const auto& b) { return a.cpu_ms < b.cpu_ms; });
    return 1.5 * fastest->cpu_ms + clock_noise_ms;
}

std::size_t count_rising(const std::vector<GrowthPoint>& points) {
    // A slow run followed by a fast one on a larger input was noise.
    const double ceiling = startup_ceiling_ms(points);
    return std::find_if(points.rbegin(), points.rend(), [&](const auto& point) { return point.cpu_ms <= ceiling; }) -
           points.rbegin();
}

GrowthFit fit_growth(const std::vector<GrowthPoint>& points) {
    const std::size_t rising = count_rising(points);
    GrowthFit fit = rising > 0 ? best_class(points) : fit_class(GrowthClass::constant, points);
    fit.flat = rising == 0;
    if (fit.flat) return fit;
    const double ceiling = startup_ceiling_ms(points);
    const bool scattered = error_above(ceiling, fit, points) > poor_error;
    if (scattered && rising > fewest_rising) {
        // Where the growth changes on the way, the largest sizes say most about what follows.
        std::vector<GrowthPoint> ends = points;
        ends.erase(ends.begin() + 1, ends.end() - fewest_rising);
        fit = best_class(ends);
    }
    fit.error = error_above(ceiling, fit, points);
    fit.poor = scattered || rising < fewest_rising;
    return fit;
}

}  // namespace gavel

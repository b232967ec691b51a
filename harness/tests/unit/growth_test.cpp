#include "stats/growth.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

namespace gavel {
namespace {

using Curve = std::function<double(double)>;

/// Doubling sizes up to 2^16, which takes a second after 2 ms of start-up, with up to 3% of noise either way.
std::vector<GrowthPoint> sample(const Curve& curve, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<GrowthPoint> points;
    for (std::int64_t size = 1; size <= 1 << 16; size *= 2)
        points.push_back({size, (2 + 1000 * curve(size) / curve(1 << 16)) * (0.97 + random() % 601 / 1e4)});
    return points;
}

TEST(Growth, KnownCurvesAreNamedAndExtended) {
    const std::pair<const char*, Curve> curves[] = {{"log n", [](double n) { return std::log(n); }},
                                                    {"√n", [](double n) { return std::sqrt(n); }},
                                                    {"n", [](double n) { return n; }},
                                                    {"n log n", [](double n) { return n * std::log(n); }},
                                                    {"n√n", [](double n) { return n * std::sqrt(n); }},
                                                    {"n²", [](double n) { return n * n; }},
                                                    {"n² log n", [](double n) { return n * n * std::log(n); }},
                                                    {"n³", [](double n) { return n * n * n; }}};
    for (const auto& [name, curve] : curves)
        for (unsigned seed = 0; seed < 20; ++seed) {
            const GrowthFit fit = fit_growth(sample(curve, seed));
            EXPECT_EQ(growth_name(fit.growth), name) << seed;
            EXPECT_FALSE(fit.poor || fit.flat) << name;
            EXPECT_NEAR(fit.ms_at(1e6) / (1000 * curve(1e6) / curve(1 << 16)), 1, 0.05) << name;
        }
}

TEST(Growth, AnExponentialIsFoundUnderALongStartUp) {
    std::vector<GrowthPoint> points;
    for (const int size : {1, 2, 4, 8, 16, 24, 26, 28, 30}) points.push_back({size, 40 + std::exp2(size - 20)});
    const GrowthFit fit = fit_growth(points);
    EXPECT_EQ(fit.growth, GrowthClass::exponential);
    EXPECT_NEAR(fit.startup_ms, 40, 0.01);
    EXPECT_TRUE(std::isinf(fit.ms_at(200000)));
}

TEST(Growth, StartUpAloneIsFlatEvenWithASpike) {
    auto points = sample([](double) { return 1; }, 1);
    points[9].cpu_ms *= 3;
    EXPECT_TRUE(fit_growth(points).flat);
    EXPECT_TRUE(fit_growth({{5, 0}}).flat);
}

TEST(Growth, AStepOrALoneRiseFitsPoorly) {
    EXPECT_TRUE(fit_growth(sample([](double n) { return n > 1000; }, 1)).poor);
    EXPECT_TRUE(fit_growth({{1, 1}, {2, 1}, {4, 1}, {8, 30}}).poor);
}

}  // namespace
}  // namespace gavel

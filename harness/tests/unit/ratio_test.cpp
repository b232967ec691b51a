#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "stats/ratio.hpp"

namespace gavel {
namespace {

TEST(Ratio, CriticalValuesMatchThePublishedTables) {
    EXPECT_EQ(signed_rank_critical_value(5, 0.05), -1);
    EXPECT_EQ(signed_rank_critical_value(6, 0.05), 0);
    EXPECT_EQ(signed_rank_critical_value(10, 0.05), 8);
    EXPECT_EQ(signed_rank_critical_value(10, 0.01), 3);
    EXPECT_EQ(signed_rank_critical_value(20, 0.05), 52);
    EXPECT_EQ(signed_rank_critical_value(30, 0.01), 109);
    EXPECT_EQ(signed_rank_critical_value(50, 0.05), 434);
}

TEST(Ratio, TheNormalApproximationContinuesTheExactValues) {
    const long step = signed_rank_critical_value(200, 0.01) - signed_rank_critical_value(199, 0.01);
    EXPECT_NEAR(signed_rank_critical_value(201, 0.01), signed_rank_critical_value(200, 0.01) + step, 10);
}

TEST(Ratio, EstimateAndIntervalAreWalshAverages) {
    // The 21 averages of 1, 2, 3, 4, 5 and 12 have the median 3.5, and at 90% two are dropped from each end.
    std::vector<double> ratios;
    for (const double exponent : {1, 2, 3, 4, 5, 12}) ratios.push_back(std::exp(exponent));
    const RatioEstimate estimate = estimate_ratio(ratios, 0.1);
    EXPECT_NEAR(std::log(estimate.ratio), 3.5, 1e-9);
    EXPECT_NEAR(std::log(estimate.low), 2, 1e-9);
    EXPECT_NEAR(std::log(estimate.high), 8, 1e-9);
    EXPECT_FALSE(estimate_ratio(ratios, 0.01).confident);
}

TEST(Ratio, ClassifiesByIntervalAndThreshold) {
    EXPECT_EQ(classify({1.05, 1.01, 1.09, true}, 0.03), Change::slower);
    EXPECT_EQ(classify({1.05, 0.99, 1.09, true}, 0.03), Change::inconclusive);
    EXPECT_EQ(classify({1.02, 1.01, 1.025, true}, 0.03), Change::same);
    EXPECT_EQ(classify({0.9, 0.8, 0.99, true}, 0.03), Change::faster);
    EXPECT_EQ(classify({2, 1.9, 2.1, false}, 0.03), Change::inconclusive);
}

int count_slower(double true_ratio) {
    std::mt19937_64 random(1);
    std::cauchy_distribution<double> noise(0, 0.03);
    int slower = 0;
    for (int trial = 0; trial < 100; ++trial) {
        SequentialComparison comparison(0.03, 1);
        while (!comparison.decided() && comparison.pairs() < 120)
            comparison.add(true_ratio * std::exp(std::clamp(noise(random), -1.0, 1.0)));
        slower += classify(comparison.estimate(), 0.03) == Change::slower;
    }
    return slower;
}

TEST(Sequential, HeavyTailedNoiseRaisesNoAlarmAndHidesNoSlowdown) {
    EXPECT_EQ(count_slower(1), 0);
    EXPECT_GE(count_slower(1.1), 98);
}

}  // namespace

}  // namespace gavel

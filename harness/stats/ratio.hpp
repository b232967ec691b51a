#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gavel {

double median(std::vector<double> values);

/// The largest c for which a signed-rank sum of n pairs is at most c with probability at most alpha / 2; -1 if
/// n is too small for that. Exact up to 200 pairs.
long signed_rank_critical_value(std::size_t n, double alpha);

struct RatioEstimate {
    double ratio = 1;
    double low = 1;
    double high = 1;
    /// If not, there were too few pairs, and the interval is merely their range.
    bool confident = false;
};

/// The Hodges-Lehmann estimate from paired ratios, on a log scale, with its Wilcoxon interval at level 1 - alpha.
RatioEstimate estimate_ratio(std::span<const double> ratios, double alpha);

}  // namespace gavel

#pragma once

#include <cstddef>
#include <span>
#include <string>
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

enum class Change { slower, faster, same, inconclusive };

std::string change_name(Change change);

/// `threshold` is a fraction, such as 0.03.
Change classify(const RatioEstimate& estimate, double threshold);

/// Takes paired ratios until they decide. It looks at the data only a fixed number of times, and shares a 1% chance of
/// a wrong interval among those looks and among the comparisons of one run.
class SequentialComparison {
public:
    SequentialComparison(double threshold, std::size_t comparisons);

    void add(double ratio);
    bool decided() const { return decided_; }
    /// Whether there are enough pairs for any decision at all.
    bool has_enough_pairs() const;
    std::size_t pairs() const { return ratios_.size(); }
    RatioEstimate estimate() const { return estimate_ratio(ratios_, alpha_); }
    /// For the ratios of a part of the work, at the same level.
    RatioEstimate estimate_of(std::span<const double> ratios) const { return estimate_ratio(ratios, alpha_); }

private:
    double threshold_;
    double alpha_;
    std::vector<double> ratios_;
    bool decided_ = false;
};

}  // namespace gavel

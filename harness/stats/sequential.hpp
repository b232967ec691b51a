#pragma once

#include <string>
#include <vector>

#include "stats/ratio.hpp"

namespace gavel {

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

private:
    double threshold_;
    double alpha_;
    std::vector<double> ratios_;
    bool decided_ = false;
};

}  // namespace gavel

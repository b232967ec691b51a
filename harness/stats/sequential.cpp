#include "stats/sequential.hpp"

#include <algorithm>
#include <iterator>

namespace gavel {
namespace {

constexpr std::size_t looks[] = {14, 21, 32, 48, 72, 108, 162, 243, 365, 548, 822, 1233};
/// Before this many pairs, an estimate just past the threshold is too rough to stop on.
constexpr std::size_t settled_pairs = 48;
constexpr double error_rate = 0.01;

}  // namespace

std::string change_name(Change change) {
    constexpr const char* names[] = {"slower", "faster", "same", "inconclusive"};
    return names[static_cast<int>(change)];
}

Change classify(const RatioEstimate& estimate, double threshold) {
    const double most = 1 + threshold, least = 1 / most;
    if (!estimate.confident) return Change::inconclusive;
    if (estimate.low > 1 && estimate.ratio > most) return Change::slower;
    if (estimate.high < 1 && estimate.ratio < least) return Change::faster;
    return estimate.low >= least && estimate.high <= most ? Change::same : Change::inconclusive;
}

// One more look is taken when the time runs out.
SequentialComparison::SequentialComparison(double threshold, std::size_t comparisons)
    : threshold_(threshold), alpha_(error_rate / (std::size(looks) + 1) / comparisons) {}

bool SequentialComparison::has_enough_pairs() const {
    return pairs() >= looks[0] && (pairs() >= settled_pairs || signed_rank_critical_value(pairs(), alpha_) >= 0);
}

void SequentialComparison::add(double ratio) {
    ratios_.push_back(ratio);
    if (!std::binary_search(std::begin(looks), std::end(looks), pairs())) return;
    const RatioEstimate now = estimate();
    const Change change = classify(now, threshold_);
    const bool clear = change == Change::same || now.low > 1 + threshold_ || now.high < 1 / (1 + threshold_) ||
                       pairs() >= settled_pairs;
    decided_ = (change != Change::inconclusive && clear) || pairs() == *std::rbegin(looks);
}

}  // namespace gavel

#include "stats/ratio.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace gavel {
namespace {

constexpr std::size_t max_exact_pairs = 200;

double normal_below(double z) {
    return std::erfc(-z / std::sqrt(2.0)) / 2;
}

}  // namespace

double median(std::vector<double> values) {
    if (values.empty()) return 0;
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

long signed_rank_critical_value(std::size_t n, double alpha) {
    const long half = n * (n + 1) / 4;
    long critical = -1;
    if (n > max_exact_pairs) {
        const double mean = n * (n + 1) / 4.0, deviation = std::sqrt(n * (n + 1) * (2.0 * n + 1) / 24);
        while (critical < half && normal_below((critical + 1.5 - mean) / deviation) <= alpha / 2) ++critical;
        return critical;
    }
    std::vector<double> chance(half + 1);
    chance[0] = 1;
    for (long rank = 1; rank <= static_cast<long>(n); ++rank)
        for (long sum = half; sum >= 0; --sum) chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
    for (double below = 0; critical < half && (below += chance[critical + 1]) <= alpha / 2;) ++critical;
    return critical;
}

RatioEstimate estimate_ratio(std::span<const double> ratios, double alpha) {
    if (ratios.empty()) return {};
    std::vector<double> means;
    for (std::size_t i = 0; i < ratios.size(); ++i)
        for (std::size_t j = i; j < ratios.size(); ++j) means.push_back(std::sqrt(ratios[i] * ratios[j]));
    std::sort(means.begin(), means.end());
    const long critical = signed_rank_critical_value(ratios.size(), alpha);
    const std::size_t skipped = std::max(critical, 0L), last = means.size() - 1;
    const double middle =
        std::clamp(std::sqrt(means[last / 2] * means[(last + 1) / 2]), means[skipped], means[last - skipped]);
    return {middle, means[skipped], means[last - skipped], critical >= 0};
}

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

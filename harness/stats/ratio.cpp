#include "stats/ratio.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace gavel

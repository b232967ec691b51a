#include "stats/shifts.hpp"

#include <algorithm>

namespace gavel {

std::optional<double> ShiftFinder::add(double time_ms) {
    std::optional<double> shift;
    if (const std::size_t count = sorted_times_.size(); count > 0) {
        const double level = (sorted_times_[(count - 1) / 2] + sorted_times_[count / 2]) / 2;
        const double low = std::min(level, time_ms), high = std::max(level, time_ms);
        if (low > 0 && high >= low * least_factor_ && high - low >= least_ms_) {
            shift = time_ms / level;
            sorted_times_.clear();
        }
    }
    sorted_times_.insert(std::ranges::upper_bound(sorted_times_, time_ms), time_ms);
    return shift;
}

}  // namespace gavel

#pragma once

#include <optional>
#include <vector>

namespace gavel {

/// Times taken on different days drift by about 30% with no change to the program, so a shift must be well past that.
constexpr double least_shift_factor = 1.5;
/// Start-up time alone moves by less.
constexpr double least_shift_ms = 5;

/// Follows a series of stored times. Its level is the median of the times since the last shift.
class ShiftFinder {
public:
    /// The time over the level, if that is a shift. A shift starts a new level.
    std::optional<double> add(double time_ms);

private:
    std::vector<double> sorted_times_;
};

}  // namespace gavel

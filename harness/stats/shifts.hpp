#pragma once

#include <optional>
#include <vector>

namespace gavel {

/// Times taken on different days drift by about 30% with no change to the program, so a shift must be well past that.
constexpr double least_shift_factor = 1.5;
/// Start-up time alone moves by less.
constexpr double least_shift_ms = 5;

/// For times that follow from paired ratios. It is a little under the 10% that is to be marked, for their error.
constexpr double least_paired_shift_factor = 1.07;

/// Follows a series of stored times. Its level is the median of the times since the last shift.
class ShiftFinder {
public:
    explicit ShiftFinder(double least_factor = least_shift_factor, double least_ms = least_shift_ms)
        : least_factor_(least_factor), least_ms_(least_ms) {}

    /// The time over the level, if that is a shift. A shift starts a new level.
    std::optional<double> add(double time_ms);

private:
    double least_factor_;
    double least_ms_;
    std::vector<double> sorted_times_;
};

}  // namespace gavel

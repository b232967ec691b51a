#pragma once

#include "stress/draw.hpp"

namespace gavel {

/// Learns how large an input the reference can answer within its limits.
class ReferenceRange {
public:
    bool covers(const Draw& draw) const;
    void note_answered(const Draw& draw, Duration time);
    /// Returns false if size does not explain the timeout, which is then the reference's fault.
    bool note_timeout(const Draw& draw, Duration limit);
    Int magnitude_cap() const { return most_magnitude_.value_or(INT64_MAX); }
    /// What the reference is spared, if anything.
    std::optional<std::string> describe() const;

private:
    bool answered_any_ = false;
    Int largest_answered_ = 0;
    /// Among the short inputs.
    Int largest_magnitude_answered_ = 0;
    Duration slowest_answer_{};
    Duration slowest_enumerated_answer_{};
    bool enumeration_is_too_slow_ = false;
    std::optional<Int> most_tokens_;
    std::optional<Int> most_magnitude_;
};

}  // namespace gavel

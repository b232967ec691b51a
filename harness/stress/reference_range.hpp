#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "stress/trial.hpp"

namespace gavel {

/// Learns how large an input the reference can answer in time.
class ReferenceRange {
public:
    bool covers(const Draw& draw) const;
    void note_answered(const Trial& trial);
    /// Returns false if size does not explain the timeout, which is then the reference's fault.
    bool note_timeout(const Trial& trial, Duration limit);

    /// What is left out, if anything is.
    std::optional<std::string> describe() const;

private:
    std::int64_t largest_answered_ = 0;
    Duration slowest_answer_{};
    bool answered_any_ = false;
    std::optional<std::int64_t> most_tokens_;
    std::optional<double> most_magnitude_;
};

}  // namespace gavel

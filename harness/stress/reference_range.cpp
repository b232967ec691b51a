#include "stress/reference_range.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gavel {
namespace {

/// Its tokens, with a long word counting by its letters.
std::int64_t bulk_of(const Draw& draw) {
    std::int64_t tokens = 0, length = 0;
    for (const char c : draw.text) {
        length = is_ascii_space(c) ? 0 : length + 1;
        tokens += length == 1 || length > 20 || (length > 0 && c >= 'A');
    }
    return std::max(tokens, draw.size);
}

double magnitude_of(const Draw& draw) {
    double largest = 0;
    for (const std::string& token : split_words(draw.text))
        largest = std::max(largest, std::abs(to_number(token).value_or(0)));
    return largest;
}

}  // namespace

bool ReferenceRange::covers(const Draw& draw) const {
    return (!most_tokens_ || bulk_of(draw) <= *most_tokens_) &&
           (!most_magnitude_ || magnitude_of(draw) <= *most_magnitude_);
}

void ReferenceRange::note_answered(const Trial& trial) {
    answered_any_ = true;
    slowest_answer_ = std::max(slowest_answer_, trial.reference_time);
    if (std::ssize(trial.draw.text) > largest_answered_)
        largest_answered_ = std::max(largest_answered_, bulk_of(trial.draw));
}

bool ReferenceRange::note_timeout(const Trial& trial, Duration limit) {
    // The enumeration grows slowly, so a reference that was quick until now has hung.
    if (!answered_any_ || (trial.draw.enumerated && slowest_answer_ < limit / 20)) return false;
    const std::int64_t bulk = bulk_of(trial.draw);
    if (bulk > largest_answered_ || (bulk > 16 && slowest_answer_ > limit / 20))
        most_tokens_ = std::min(bulk - 1, std::max(largest_answered_, bulk / 2));
    else
        most_magnitude_ =
            std::floor(trial.draw.enumerated ? magnitude_of(trial.draw) - 1 : magnitude_of(trial.draw) / 16);
    return true;
}

std::optional<std::string> ReferenceRange::describe() const {
    Strings bounds;
    if (most_tokens_) bounds.push_back(fmt::format("{} tokens", *most_tokens_));
    if (most_magnitude_) bounds.push_back(fmt::format("values up to {:.0f}", *most_magnitude_));
    if (bounds.empty()) return std::nullopt;
    return "the reference is too slow for large inputs, so the search stayed within " + join(bounds, " and ");
}

}  // namespace gavel

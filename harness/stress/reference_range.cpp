#include "stress/reference_range.hpp"

#include <fmt/core.h>
#include <cmath>

namespace gavel {
namespace {

/// Its tokens, with a long word counting by its letters. Of packed cases, those of one.
Int bulk_of(const Draw& draw) {
    Int tokens = 0, length = 0;
    for (const char c : draw.text) {
        length = is_ascii_space(c) ? 0 : length + 1;
        tokens += length == 1 || length > 20 || (length > 0 && (c > '9' || c < '-' || (c == '.' && length > 10)));
    }
    return draw.packed_cases > 0 ? tokens / draw.packed_cases : std::max(tokens, draw.size);
}

/// The largest whole part of its numbers.
Int magnitude_of(const Draw& draw) {
    Wide largest = 0, value = 0;
    bool is_whole_part = true;
    for (const char c : draw.text) {
        if (is_ascii_space(c)) {
            largest = value > INT64_MAX ? largest : std::max(largest, value);
            value = 0;
        }
        is_whole_part = is_ascii_space(c) || (is_whole_part && (is_digit(c) || c == '-'));
        if (is_whole_part && is_digit(c) && value <= INT64_MAX) value = value * 10 + (c - '0');
    }
    return static_cast<Int>(largest);
}

}  // namespace

bool ReferenceRange::covers(const Draw& draw) const {
    if (draw.enumerated && !enumeration_is_too_slow_) return true;
    return (!most_tokens_ || bulk_of(draw) <= *most_tokens_) &&
           (!most_magnitude_ || magnitude_of(draw) <= *most_magnitude_);
}

void ReferenceRange::note_answered(const Draw& draw, Duration time) {
    constexpr std::size_t short_input = 200;
    answered_any_ = true;
    if (draw.packed_cases > 0) return;
    slowest_answer_ = std::max(slowest_answer_, time);
    if (draw.enumerated) slowest_enumerated_answer_ = std::max(slowest_enumerated_answer_, time);
    if (std::ssize(draw.text) > largest_answered_) largest_answered_ = std::max(largest_answered_, bulk_of(draw));
    if (draw.text.size() <= short_input)
        largest_magnitude_answered_ = std::max(largest_magnitude_answered_, magnitude_of(draw));
}

bool ReferenceRange::note_timeout(const Draw& draw, Duration limit) {
    constexpr Int few_tokens = 16;
    // The enumeration grows slowly, so a reference that was quick on it until now has hung.
    if (!answered_any_ || (draw.enumerated && slowest_enumerated_answer_ < limit / 20)) return false;
    enumeration_is_too_slow_ |= draw.enumerated;
    const Int bulk = bulk_of(draw);
    const Int magnitude = magnitude_of(draw);
    // Its strategy packs fewer cases, unless values are the likelier cause.
    if (draw.packed_cases > 0 && magnitude <= largest_magnitude_answered_) return true;
    if (bulk > few_tokens && draw.packed_cases == 0 &&
        (bulk > largest_answered_ || slowest_answer_ > limit / 20 || magnitude <= bulk)) {
        most_tokens_ = largest_answered_ < bulk ? std::max(largest_answered_, bulk / 2) : bulk / 2;
        return true;
    }
    const Int known = std::min(largest_magnitude_answered_, Int{1'000'000});
    const auto between = static_cast<Int>(std::sqrt(static_cast<double>(known) * static_cast<double>(magnitude)));
    most_magnitude_ = draw.enumerated ? magnitude - 1 : std::min(between, magnitude - 1 - magnitude / 4);
    return true;
}

std::optional<std::string> ReferenceRange::describe() const {
    Strings bounds;
    if (most_tokens_) bounds.push_back(fmt::format("{} tokens", *most_tokens_));
    if (most_magnitude_) bounds.push_back(fmt::format("values up to {}", *most_magnitude_));
    if (bounds.empty()) return std::nullopt;
    return "the reference is too slow for large inputs, so outputs were checked only within " + join(bounds, " and ");
}

}  // namespace gavel

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spec/syntax.hpp"

namespace gavel {

/// Where an item stands in its block.
struct SpecPlace {
    std::size_t line = 0;
    std::size_t item = 0;
};

/// Looks ahead in a spec by interval arithmetic. What it calls impossible is so; what it allows may still be
/// impossible.
class Forecast {
public:
    /// Counts of values stop growing here.
    static constexpr std::int64_t countless = std::int64_t{1} << 40;

    struct Obstacle {
        const SpecItem* item = nullptr;
        const char* reason = "";
    };

    explicit Forecast(std::size_t slots) : ranges_(slots) {}

    void assume(std::size_t slot, Interval range) { ranges_[slot] = range; }
    Interval assumed(std::size_t slot) const { return ranges_[slot]; }

    /// Holds every value of the expression. What overflows is cut to 64 bits.
    Interval span(const Expression& expression);

    /// The fewest values that it can take, or nothing if it is impossible. The variables that it makes are then
    /// assumed to be anywhere in their ranges.
    std::optional<std::int64_t> least_values(const SpecItem& item);
    std::optional<std::int64_t> least_values(const SpecBlock& block, SpecPlace from = {});

    /// Why the last impossible thing was so.
    const Obstacle& obstacle() const { return obstacle_; }
    /// The first item seen that can only overflow or divide by zero.
    const SpecItem* overflowing() const { return overflowing_; }
    /// Steps taken so far.
    std::int64_t work() const { return work_; }

private:
    Interval fit(__int128_t low, __int128_t high);
    Interval quotient(Interval dividend, Interval divisor);
    std::optional<std::int64_t> blocked(const SpecItem& item, const char* reason);
    std::optional<std::int64_t> tokens(const SpecItem& item, __int128_t count);
    std::optional<std::int64_t> edges(const SpecItem& item, Interval vertices);
    std::optional<std::int64_t> rounds(const SpecItem& item, std::int64_t count);

    std::vector<Interval> ranges_;
    Obstacle obstacle_;
    const SpecItem* current_ = nullptr;
    const SpecItem* overflowing_ = nullptr;
    std::int64_t work_ = 0;
};

/// The most edges that a graph of this kind can have.
__int128_t most_edges(const SpecItem& graph, std::int64_t vertices);

/// The lowest value, or the highest, for which `allows` holds, by halving. `allows` says whether some value of an
/// interval may do. When `steps` runs out, it gives the value before which nothing will do.
template <class Allows>
std::optional<std::int64_t> first_allowed(Interval range, bool from_top, int& steps, const Allows& allows) {
    if (range.low > range.high || !allows(range)) return std::nullopt;
    if (range.low == range.high || --steps < 0) return from_top ? range.high : range.low;
    const auto middle = static_cast<std::int64_t>((__int128_t{range.low} + range.high) >> 1);
    const Interval lower{range.low, middle}, upper{middle + 1, range.high};
    const auto found = first_allowed(from_top ? upper : lower, from_top, steps, allows);
    return found ? found : first_allowed(from_top ? lower : upper, from_top, steps, allows);
}

/// The part of `range` from its lowest allowed value to its highest.
template <class Allows>
std::optional<Interval> allowed_part(Interval range, int steps, const Allows& allows) {
    for (const bool from_top : {false, true}) {
        std::int64_t& end = from_top ? range.high : range.low;
        if (allows(Interval{end, end})) continue;
        int steps_left = steps;
        const auto found = first_allowed(range, from_top, steps_left, allows);
        if (!found) return std::nullopt;
        end = *found;
    }
    return range;
}

}  // namespace gavel

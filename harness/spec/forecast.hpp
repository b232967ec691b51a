#pragma once

#include "spec/scanner.hpp"
#include "spec/syntax.hpp"

namespace gavel {

/// Where an item stands in its block.
struct SpecPlace {
    std::size_t line = 0;
    std::size_t item = 0;
};

/// Looks ahead in a spec by interval arithmetic, to see whether an input can still be completed. It never rejects a
/// legal input, but may allow an impossible one.
class Forecast {
public:
    /// Counts of values stop growing here.
    static constexpr Int max_count = Int{1} << 40;

    /// An impossible item, and the reason.
    struct Obstacle {
        const ItemLabel* item = nullptr;
        const char* reason = "";
    };

    explicit Forecast(std::size_t slots) : ranges_(slots) {}

    void assume(std::size_t slot, Interval range) { ranges_[slot] = range; }
    Interval assumed(std::size_t slot) const { return ranges_[slot]; }

    /// Holds every value of the expression. What overflows is cut to 64 bits.
    Interval span(const Expression& expression);

    /// The fewest values that it can take, or nothing if it is impossible. The variables that it makes are then
    /// assumed to be anywhere in their ranges.
    OptionalInt least_values(const SpecItem& item);
    OptionalInt least_values(const SpecBlock& block, SpecPlace from = {});
    OptionalInt least_values_of(const ScalarItem& item);
    OptionalInt least_values_of(const VariableItem& item);
    OptionalInt least_values_of(const ArrayItem& item);
    OptionalInt least_values_of(const MatrixItem& item);
    OptionalInt least_values_of(const ParentsItem& item);
    OptionalInt least_values_of(const TreeItem& item);
    OptionalInt least_values_of(const GraphItem& item);
    OptionalInt least_values_of(const RepeatItem& item);

    /// Why the last impossible thing was so.
    const Obstacle& obstacle() const { return obstacle_; }
    /// The first item seen that can only overflow or divide by zero.
    const ItemLabel* overflowing() const { return overflowing_; }
    /// Steps taken so far.
    Int work() const { return work_; }

private:
    Interval fit(Wide low, Wide high);
    Interval quotient(Interval dividend, Interval divisor);
    std::nullopt_t blocked(const ItemLabel& item, const char* reason);
    std::optional<Interval> size(const ItemLabel& item, const Expression& expression, bool needs_root = false);
    Interval range_of(const Domain& domain);
    OptionalInt tokens(const ItemLabel& item, const Domain& domain, Interval range, Wide count);
    OptionalInt edges(const EdgeLines& item, Int count);

    std::vector<Interval> ranges_;
    Obstacle obstacle_;
    const ItemLabel* current_ = nullptr;
    const ItemLabel* overflowing_ = nullptr;
    Int work_ = 0;
};

/// The lowest value, or the highest, for which `allows` holds, by halving. `allows` says whether some value of an
/// interval may do. When `steps` runs out, it gives the value before which nothing will do.
template <class Allows>
OptionalInt first_allowed(Interval range, bool from_top, int& steps, const Allows& allows) {
    if (range.empty() || !allows(range)) return std::nullopt;
    if (range.low == range.high || --steps < 0) return from_top ? range.high : range.low;
    const auto middle = static_cast<Int>((Wide{range.low} + range.high) >> 1);
    const Interval lower{range.low, middle}, upper{middle + 1, range.high};
    const auto found = first_allowed(from_top ? upper : lower, from_top, steps, allows);
    return found ? found : first_allowed(from_top ? lower : upper, from_top, steps, allows);
}

/// The part of `range` from its lowest allowed value to its highest.
template <class Allows>
std::optional<Interval> allowed_part(Interval range, int steps, const Allows& allows) {
    for (const bool from_top : {false, true}) {
        Int& end = from_top ? range.high : range.low;
        if (allows(Interval{end, end})) continue;
        int steps_left = steps;
        const auto found = first_allowed(range, from_top, steps_left, allows);
        if (!found) return std::nullopt;
        end = *found;
    }
    return range;
}

/// Fills in what follows from a parsed spec: `is_size`, `is_used`, `feasible` and `most_distinct`. Refuses, through the
/// scanner, a spec that is seen to have no input within the limits.
void analyse_spec(Spec& spec, const SpecScanner& scanner);

}  // namespace gavel

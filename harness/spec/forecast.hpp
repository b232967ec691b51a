#pragma once

#include "spec/ranges.hpp"
#include "spec/syntax.hpp"

namespace gavel {

/// Looks ahead in a spec by interval arithmetic, to see whether an input can still be completed. It never rejects a
/// legal input, but may allow an impossible one.
class Forecast : public Ranges {
public:
    /// Counts of values stop growing here.
    static constexpr Int max_count = Int{1} << 40;

    /// An impossible item, and the reason.
    struct Obstacle {
        const ItemLabel* item = nullptr;
        const char* reason = "";
    };

    explicit Forecast(std::size_t slots) : Ranges(slots) {}

    /// The fewest values that it can take, or nothing if it is impossible. The variables that it makes are then
    /// assumed to be anywhere in their ranges.
    OptionalInt least_values(const SpecItem& item);
    OptionalInt least_values(const SpecBlock& block, std::size_t from = 0);
    OptionalInt least_values_of(const WordItem& item);
    OptionalInt least_values_of(const VariableItem& item);
    OptionalInt least_values_of(const ArrayItem& item);
    OptionalInt least_values_of(const MatrixItem& item);
    OptionalInt least_values_of(const ParentsItem& item);
    OptionalInt least_values_of(const TreeItem& item);
    OptionalInt least_values_of(const GraphItem& item);
    OptionalInt least_values_of(const PolygonItem& item);
    OptionalInt least_values_of(const ConditionItem& item);
    OptionalInt least_values_of(const RepeatItem& item);
    OptionalInt least_values_of(const EitherItem& item);

    /// Zero if the items from there on may be possible. Otherwise, how far their conditions are from that.
    Wide distance_of_rest(const SpecBlock& block, std::size_t from);
    /// The most different values that these items of a round can take together, once the body has been looked at.
    Wide most_keys(const SpecBlock& body, const RoundRule& rule) const;

    /// Why the last impossible thing was so.
    const Obstacle& obstacle() const { return obstacle_; }
    /// The first item seen that can only overflow or divide by zero.
    const ItemLabel* overflowing() const { return overflowing_; }

private:
    std::nullopt_t blocked(const ItemLabel& item, const char* reason);
    std::optional<Interval> size(const ItemLabel& item, const Expression& expression, bool needs_root = false);
    Interval range_of(const Domain& domain);
    OptionalInt tokens(const ItemLabel& item, const Domain& domain, Interval range, Wide count);
    OptionalInt edges(const EdgeLines& item, Int count);
    /// Assumes what an item of so many tokens may hold. False if it has no room for its marks.
    bool assume_tokens(const NamedItem& item, Interval range, Interval count, bool is_array, bool distinct = false);

    Obstacle obstacle_;

    const ItemLabel* overflowing_ = nullptr;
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

}  // namespace gavel

#include "spec/ranges.hpp"

namespace gavel {
namespace {

using Operation = Expression::Kind;

/// Conditions are computed up to here, so that a sum of two values still fits.
constexpr Wide condition_limit = Wide{1} << 125;

Wide saturating_product(Wide a, Wide b) {
    Wide product = 0;
    if (!__builtin_mul_overflow(a, b, &product)) return std::clamp(product, -condition_limit, condition_limit);
    return (a < 0) == (b < 0) ? condition_limit : -condition_limit;
}

bool is_logical(Operation kind) {
    using enum Expression::Kind;
    return kind == less || kind == equal || kind == logical_not || kind == logical_and || kind == logical_or ||
           kind == equals_text || kind == equals_sequence;
}

}  // namespace

void Ranges::assume_sequence(std::size_t slot, Interval length, Interval size, Interval values, bool distinct) {
    sequences_[slot] = {nullptr, values, size.high};
    ranges_[slot + length_measure] = length;
    const auto sums = std::minmax({Wide{size.low} * values.low, Wide{size.low} * values.high,
                                   Wide{size.high} * values.low, Wide{size.high} * values.high});
    const Wide spread = distinct ? Wide{size.low} * (size.low - 1) / 2 : 0;
    ranges_[slot + sum_measure] = {clamp_to_int(sums.first + spread),
                                   clamp_to_int(std::max(sums.second - spread, sums.first + spread))};
    if (size.low == 0) values = {std::min<Int>(values.low, 0), std::max<Int>(values.high, 0)};
    ranges_[slot + min_measure] = values;
    ranges_[slot + max_measure] = values;
}

void Ranges::know_sequence(std::size_t slot, const Sequence& sequence) {
    sequences_[slot] = {
        &sequence, {sequence.measure(min_measure), sequence.measure(max_measure)}, std::ssize(sequence.values())};
    for (std::size_t which = 0; which < measure_count; ++which) {
        const Int value = sequence.measure(Measure{which});
        ranges_[slot + which] = {value, value};
    }
}

Interval Ranges::span(const Expression& expression) {
    const WideRange range = wide_span(expression, INT64_MAX);
    return {static_cast<Int>(range.low), static_cast<Int>(range.high)};
}

Ranges::WideRange Ranges::wide_span(const Expression& expression, Wide most) {
    ++work_;
    if (expression.kind == Operation::constant) return {expression.value, expression.value};
    if (expression.kind == Operation::variable) return {ranges_[expression.value].low, ranges_[expression.value].high};
    const WideRange range = operate(expression, most);
    const bool is_bound = most == INT64_MAX;
    overflowed_ |= is_bound && (range.empty() || range.low > most || range.high < -most - 1);
    // A bound with no value is for `evaluate` to report, so it must not look like an empty range.
    if (range.empty()) return is_bound ? WideRange{-most - 1, most} : range;
    return {std::clamp(range.low, -most - 1, most), std::clamp(range.high, -most - 1, most)};
}

Ranges::WideRange Ranges::operate(const Expression& expression, Wide most) {
    if (is_logical(expression.kind)) return {distance(expression, false) > 0, distance(expression, true) == 0};
    const WideRange a = wide_span(expression.operands.front(), most);
    const WideRange b = expression.operands.size() > 1 ? wide_span(expression.operands.back(), most) : a;
    if (most != INT64_MAX && (a.empty() || b.empty())) return {};
    if (expression.kind == Operation::element || expression.kind == Operation::count)
        return read_sequence(expression, a, b);
    return arithmetic(expression.kind, a, b);
}

Ranges::WideRange Ranges::read_sequence(const Expression& expression, WideRange a, WideRange b) {
    const auto& [known, values, most_values] = sequences_[expression.value];
    const bool is_exact = known && a.is_point() && b.is_point();
    const bool is_recorded = readings_ && readings_->sequence == known;
    if (expression.kind == Operation::count) {
        if (!is_exact) return {0, a.high < values.low || a.low > values.high ? 0 : most_values};
        if (is_recorded) readings_->counted.push_back(clamp_to_int(a.low));
        const Int count = known->count(a.low);
        return {count, count};
    }
    if (std::min(a.high, b.high) < 1 || std::max(a.low, b.low) > most_values) return {};
    if (!is_exact) return {values.low, values.high};
    const auto position = known->position(a.low, b.low);
    if (!position) return {};
    if (is_recorded) readings_->positions.push_back(*position);
    return {known->values()[*position], known->values()[*position]};
}

Ranges::WideRange Ranges::arithmetic(Operation kind, WideRange a, WideRange b) {
    const Wide largest = std::max({a.high, -a.low, b.high, -b.low});
    switch (kind) {
        case Operation::add:
            return {a.low + b.low, a.high + b.high};
        case Operation::subtract:
            return {a.low - b.high, a.high - b.low};
        case Operation::multiply: {
            const auto ends = std::minmax({saturating_product(a.low, b.low), saturating_product(a.low, b.high),
                                           saturating_product(a.high, b.low), saturating_product(a.high, b.high)});
            return {ends.first, ends.second};
        }
        case Operation::divide:
            return quotient(a, b);
        case Operation::remainder:
            return remainder(a, b);
        case Operation::power:
            return power(a, b);
        case Operation::min:
            return {std::min(a.low, b.low), std::min(a.high, b.high)};
        case Operation::max:
            return {std::max(a.low, b.low), std::max(a.high, b.high)};
        case Operation::abs:
            return {std::max<Wide>({a.low, -a.high, 0}), largest};
        default:
            break;
    }
    if (a.is_point() && b.is_point()) {
        const Wide divisor = *apply_operator(Operation::gcd, a.low, b.low);
        return {divisor, divisor};
    }
    return a.low > 0 && b.low > 0 ? WideRange{1, std::min(a.high, b.high)} : WideRange{0, largest};
}

Ranges::WideRange Ranges::quotient(WideRange dividend, WideRange divisor) {
    WideRange range{condition_limit, -condition_limit};
    for (const Wide by : {divisor.low, divisor.high, Wide{-1}, Wide{1}}) {
        if (by == 0 || by < divisor.low || by > divisor.high) continue;
        for (const Wide end : {dividend.low, dividend.high}) {
            range.low = std::min(range.low, floor_quotient(end, by));
            range.high = std::max(range.high, floor_quotient(end, by));
        }
    }
    return range;
}

Ranges::WideRange Ranges::remainder(WideRange dividend, WideRange divisor) {
    const WideRange times = quotient(dividend, divisor);
    if (times.empty()) return times;
    const WideRange any{std::min<Wide>(divisor.low + 1, 0), std::max<Wide>(divisor.high - 1, 0)};
    if (!times.is_point()) return any;
    const WideRange left = arithmetic(Operation::subtract, dividend, arithmetic(Operation::multiply, times, divisor));
    return {std::max(left.low, any.low), std::min(left.high, any.high)};
}

Ranges::WideRange Ranges::power(WideRange base, WideRange exponent) {
    if (exponent.high < 0) return {};
    exponent.low = std::max<Wide>(exponent.low, 0);
    WideRange range{condition_limit, -condition_limit};
    // The extremes lie at the ends, next to them where the sign alternates, and at a base of zero.
    for (const Wide a : {base.low, base.high, std::min(std::max<Wide>(base.low, 0), base.high)}) {
        for (const Wide b : {exponent.low, exponent.low + 1, exponent.high - 1, exponent.high}) {
            if (b < exponent.low || b > exponent.high) continue;
            const Wide beyond = a < 0 && b % 2 != 0 ? -condition_limit : condition_limit;
            const Wide value =
                std::clamp(apply_operator(Operation::power, a, b).value_or(beyond), -condition_limit, condition_limit);
            range = {std::min(range.low, value), std::max(range.high, value)};
        }
    }
    return range;
}

std::optional<bool> Ranges::are_equal_sequences(const Expression& expression) const {
    const Sequence* own = sequences_[expression.value].known;
    if (!own) return std::nullopt;
    if (expression.kind == Operation::equals_text)
        return std::ranges::equal(own->values(), expression.operands, {}, {}, &Expression::value);
    const Sequence* other = sequences_[expression.operands[0].value].known;
    return other ? std::optional(own->values() == other->values()) : std::nullopt;
}

Wide Ranges::distance(const Expression& condition, bool wanted) {
    ++work_;
    const auto& [kind, slot, operands] = condition;
    if (kind == Operation::logical_not) return distance(operands[0], !wanted);
    if (kind == Operation::logical_and || kind == Operation::logical_or) {
        const Wide first = distance(operands[0], wanted);
        const Wide second = distance(operands[1], wanted);
        return (kind == Operation::logical_and) == wanted ? std::min(first + second, condition_limit)
                                                          : std::min(first, second);
    }
    if (kind == Operation::equals_text || kind == Operation::equals_sequence)
        return are_equal_sequences(condition).value_or(wanted) != wanted;
    // Any other number is true unless it equals zero.
    const bool is_comparison = is_logical(kind);
    const WideRange a = wide_span(is_comparison ? operands[0] : condition, condition_limit);
    const WideRange b = is_comparison ? wide_span(operands[1], condition_limit) : WideRange{0, 0};
    if (a.empty() || b.empty()) return 1;
    if (kind == Operation::less)
        return std::clamp<Wide>(wanted ? a.low - b.high + 1 : b.low - a.high, 0, condition_limit);
    if (wanted == is_comparison) return std::clamp<Wide>(std::max(a.low - b.high, b.low - a.high), 0, condition_limit);
    return a.is_point() && b.is_point() && a.low == b.low;
}

}  // namespace gavel

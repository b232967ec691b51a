#include "spec/expression.hpp"

namespace gavel {
namespace {

Wide wide_abs(Wide value) {
    return value < 0 ? -value : value;
}

std::optional<Wide> wide_power(Wide base, Wide exponent) {
    if (exponent < 0) return std::nullopt;
    if (wide_abs(base) <= 1) return exponent == 0 ? 1 : (exponent % 2 == 0 ? base * base : base);
    Wide result = 1;
    for (; exponent > 0; --exponent) {
        if (__builtin_mul_overflow(result, base, &result)) return std::nullopt;
    }
    return result;
}

/// Computes expressions, and gives up on a value beyond `most`.
struct Evaluator {
    const Bindings& bindings;
    Wide most;

    std::optional<Wide> operator()(const Expression& expression) const {
        if (expression.kind == Expression::Kind::constant) return expression.value;
        if (expression.kind == Expression::Kind::variable) return bindings.numbers[expression.value];
        const auto value = operate(expression);
        return value && *value <= most && *value >= -most - 1 ? value : std::nullopt;
    }

    std::optional<Wide> operate(const Expression& expression) const {
        using enum Expression::Kind;
        const auto& [kind, slot, operands] = expression;
        if (kind == equals_text)
            return std::ranges::equal(bindings.sequences[slot].values(), operands, {}, {}, &Expression::value);
        if (kind == equals_sequence)
            return bindings.sequences[slot].values() == bindings.sequences[operands[0].value].values();
        const auto a = (*this)(operands.front());
        if (!a) return std::nullopt;
        if (kind == logical_not) return *a == 0;
        if (kind == count) return bindings.sequences[slot].count(*a);
        if (kind == logical_and && *a == 0) return 0;
        if (kind == logical_or && *a != 0) return 1;
        const auto b = operands.size() > 1 ? (*this)(operands.back()) : a;
        if (!b) return std::nullopt;
        if (kind == logical_and || kind == logical_or) return *b != 0;
        if (kind != element) return apply_operator(kind, *a, *b);
        const auto position = bindings.sequences[slot].position(*a, *b);
        return position ? std::optional<Wide>(bindings.sequences[slot].values()[*position]) : std::nullopt;
    }
};

}  // namespace

Sequence::Sequence(Numbers values, std::vector<std::size_t> row_starts, Int length)
    : values_(std::move(values)), row_starts_(std::move(row_starts)), length_(length) {
    if (!values_.empty()) extremes_ = {values_.front(), values_.front()};
    for (const Int value : values_) {
        sum_ += value;
        extremes_ = {std::min(extremes_.low, value), std::max(extremes_.high, value)};
    }
}

Int Sequence::measure(Measure which) const {
    if (which == length_measure) return length_;
    if (which == sum_measure) return clamp_to_int(sum_);
    return which == min_measure ? extremes_.low : extremes_.high;
}

std::optional<std::size_t> Sequence::position(Wide row, Wide column) const {
    if (row_starts_.empty())
        return row >= 1 && row <= std::ssize(values_) ? std::optional<std::size_t>(row - 1) : std::nullopt;
    if (row < 1 || row > std::ssize(row_starts_) || column < 1) return std::nullopt;
    const std::size_t end = row < std::ssize(row_starts_) ? row_starts_[row] : values_.size();
    const Wide position = row_starts_[row - 1] + column - 1;
    return position < end ? std::optional<std::size_t>(position) : std::nullopt;
}

const std::map<Int, Int>& Sequence::counts() const {
    if (counts_.empty()) {
        for (const Int value : values_) ++counts_[value];
    }
    return counts_;
}

Int Sequence::count(Wide value) const {
    if (value < extremes_.low || value > extremes_.high) return 0;
    const auto found = counts().find(static_cast<Int>(value));
    return found == counts_.end() ? 0 : found->second;
}

void Sequence::set(std::size_t position, Int value) {
    counts();
    const Int old = std::exchange(values_[position], value);
    sum_ += Wide{value} - old;
    ++counts_[value];
    if (--counts_[old] == 0) counts_.erase(old);
    extremes_ = {counts_.begin()->first, counts_.rbegin()->first};
}

void Bindings::bind(std::size_t slot, Sequence sequence) {
    for (std::size_t which = 0; which < measure_count; ++which)
        numbers[slot + which] = sequence.measure(Measure{which});
    sequences[slot] = std::move(sequence);
}

std::optional<Wide> apply_operator(Expression::Kind kind, Wide a, Wide b) {
    using enum Expression::Kind;
    switch (kind) {
        case add:
            return a + b;
        case subtract:
            return a - b;
        case multiply:
            return __builtin_mul_overflow(a, b, &a) ? std::nullopt : std::optional(a);
        case divide:
            return b == 0 ? std::nullopt : std::optional(floor_quotient(a, b));
        case remainder:
            return b == 0 ? std::nullopt : std::optional(a - floor_quotient(a, b) * b);
        case power:
            return wide_power(a, b);
        case min:
            return std::min(a, b);
        case max:
            return std::max(a, b);
        case gcd:
            while (b != 0) a = std::exchange(b, a % b);
            return wide_abs(a);
        case abs:
            return wide_abs(a);
        case less:
            return a < b;
        case equal:
            return a == b;
        default:
            return std::nullopt;
    }
}

OptionalInt evaluate(const Expression& expression, const Bindings& bindings) {
    if (expression.kind == Expression::Kind::constant) return expression.value;
    return Evaluator{bindings, INT64_MAX}(expression);
}

std::optional<Wide> evaluate_wide(const Expression& expression, const Bindings& bindings) {
    return Evaluator{bindings, Wide{1} << 125}(expression);
}

}  // namespace gavel

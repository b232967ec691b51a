#pragma once

#include <algorithm>
#include <span>

#include "base/text.hpp"

namespace gavel {

using Int = std::int64_t;
/// Holds the product of any two Ints.
using Wide = __int128_t;
using Numbers = std::vector<Int>;
using OptionalInt = std::optional<Int>;

/// A range of integers, with both ends included.
struct Interval {
    Int low = INT64_MIN;
    Int high = INT64_MAX;

    bool empty() const { return low > high; }
    bool holds(Int value) const { return low <= value && value <= high; }
    bool operator==(const Interval&) const = default;
};

inline Int clamp_to_int(Wide value) {
    return static_cast<Int>(std::clamp<Wide>(value, INT64_MIN, INT64_MAX));
}

inline Wide floor_quotient(Wide a, Wide b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/// An integer expression over earlier names. A truth is 1 or 0, a character is its code, a choice is its index, and a
/// real is scaled by its decimals.
struct Expression {
    enum class Kind {
        constant,
        variable,
        add,
        subtract,
        multiply,
        divide,
        remainder,
        power,
        min,
        max,
        gcd,
        abs,
        less,
        equal,
        logical_not,
        logical_and,
        logical_or,
        /// The operands are one or two indices, from 1.
        element,
        /// The operand is the value that is counted.
        count,
        /// The operands are the characters of a text.
        equals_text,
        /// The operand is a constant: the slot of another sequence.
        equals_sequence,
    };

    Kind kind = Kind::constant;
    /// The constant, or the slot of the variable or the sequence.
    Int value = 0;
    /// A leading minus subtracts from zero.
    std::vector<Expression> operands{};
};

inline Expression constant_expression(Int value) {
    return {Expression::Kind::constant, value};
}

inline Expression variable_expression(std::size_t slot) {
    return {Expression::Kind::variable, static_cast<Int>(slot)};
}

/// A sequence takes four slots in a row, so that expressions read these as plain variables.
enum Measure : std::size_t { length_measure, sum_measure, min_measure, max_measure, measure_count };

/// The numbers or characters of an array, a word or a grid, as expressions see them.
class Sequence {
public:
    Sequence() = default;
    /// `row_starts` is empty unless it has two dimensions.
    Sequence(Numbers values, std::vector<std::size_t> row_starts, Int length);

    const Numbers& values() const { return values_; }
    /// A sum stops at the ends of 64 bits. An empty sequence has 0 for each.
    Int measure(Measure which) const;
    /// Where the element with these indices is in `values`. `column` counts only in two dimensions.
    std::optional<std::size_t> position(Wide row, Wide column) const;
    Int count(Wide value) const;
    void set(std::size_t position, Int value);

private:
    const std::map<Int, Int>& counts() const;

    Numbers values_;
    std::vector<std::size_t> row_starts_;
    Int length_ = 0;
    Wide sum_ = 0;
    Interval extremes_{0, 0};
    /// Made when first needed.
    mutable std::map<Int, Int> counts_;
};

/// The values of a spec's names, by slot.
struct Bindings {
    explicit Bindings(std::size_t slots) : numbers(slots), sequences(slots) {}

    void bind(std::size_t slot, Sequence sequence);

    Numbers numbers;
    std::vector<Sequence> sequences;
};

/// Nothing if a step leaves 64 bits, divides by zero or reads past the end of a sequence. Division rounds down.
OptionalInt evaluate(const Expression& expression, const Bindings& bindings);
/// The same in 128 bits, as conditions are.
std::optional<Wide> evaluate_wide(const Expression& expression, const Bindings& bindings);
/// A condition that has no value is not met.
inline bool is_met(const Expression& condition, const Bindings& bindings) {
    return evaluate_wide(condition, bindings).value_or(0) != 0;
}

/// One of the operators from `add` to `equal`. `abs` takes its operand twice.
std::optional<Wide> apply_operator(Expression::Kind kind, Wide a, Wide b);

}  // namespace gavel

#pragma once

#include "spec/expression.hpp"

namespace gavel {

/// Interval arithmetic: what expressions may come to while some names are known only to lie in a range.
class Ranges {
public:
    /// What a condition has looked at in a known sequence.
    struct Readings {
        const Sequence* sequence = nullptr;
        std::vector<std::size_t> positions{};
        Numbers counted{};
    };

    explicit Ranges(std::size_t slots) : ranges_(slots), sequences_(slots) {}

    void assume(std::size_t slot, Interval range) { ranges_[slot] = range; }
    Interval assumed(std::size_t slot) const { return ranges_[slot]; }
    /// A sequence with `length` as its first measure, of which only the number of values and their range are known.
    void assume_sequence(std::size_t slot, Interval length, Interval size, Interval values, bool distinct);
    /// The sequence must stay where it is until the slot is assumed anew.
    void know_sequence(std::size_t slot, const Sequence& sequence);

    /// Holds every value of a bound. What overflows is cut to 64 bits.
    Interval span(const Expression& expression);
    /// Zero if the condition may be met. Otherwise, how far its comparisons are from that.
    Wide distance(const Expression& condition, bool wanted = true);

    /// Whether a bound has been seen that can only overflow or divide by zero. Asking clears it.
    bool take_overflow() { return std::exchange(overflowed_, false); }
    /// Null stops the recording.
    void record_readings(Readings* readings) { readings_ = readings; }

    /// Steps taken so far.
    Int work() const { return work_; }
    void add_work(Int steps) { work_ += steps; }

private:
    /// Empty for an expression that has no value.
    struct WideRange {
        Wide low = 1;
        Wide high = 0;

        bool empty() const { return low > high; }
        bool is_point() const { return low == high; }
    };

    struct SequenceFacts {
        const Sequence* known = nullptr;
        Interval values{};
        Int most_values = 0;
    };

    /// `most` is where values are cut off.
    WideRange wide_span(const Expression& expression, Wide most);
    WideRange operate(const Expression& expression, Wide most);
    WideRange read_sequence(const Expression& expression, WideRange a, WideRange b);
    static WideRange arithmetic(Expression::Kind kind, WideRange a, WideRange b);
    static WideRange quotient(WideRange dividend, WideRange divisor);
    static WideRange remainder(WideRange dividend, WideRange divisor);
    static WideRange power(WideRange base, WideRange exponent);
    std::optional<bool> are_equal_sequences(const Expression& expression) const;

    std::vector<Interval> ranges_;
    std::vector<SequenceFacts> sequences_;
    Readings* readings_ = nullptr;
    bool overflowed_ = false;
    Int work_ = 0;
};

}  // namespace gavel

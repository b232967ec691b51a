#pragma once

#include "model/comparison.hpp"

namespace gavel {

/// Reads a token as a decimal number, piece by piece, in constant memory.
class DecimalParser {
public:
    void feed(std::string_view piece);

    /// Nothing unless the whole token is in decimal notation and does not overflow a double.
    std::optional<double> value() const;

    /// Whether it has neither a point nor an exponent.
    bool is_integer() const { return part_ == Part::whole && has_digit_; }
    /// Whether two integers are the same, however long they are.
    bool is_same_integer(const DecimalParser& other) const {
        return digits_ == other.digits_ && scale_ == other.scale_ && (negative_ == other.negative_ || digits_.empty());
    }

private:
    enum class Part { sign, whole, fraction, exponent_sign, exponent, invalid };

    void feed(char byte);
    void feed_digit(char digit);

    Part part_ = Part::sign;
    /// The number is `digits_` times ten to the power of `scale_` plus the exponent.
    std::string digits_;
    std::int64_t scale_ = 0;
    std::int64_t exponent_ = 0;
    bool negative_ = false;
    bool negative_exponent_ = false;
    bool has_digit_ = false;
    bool has_exponent_digit_ = false;
};

/// Gives what a DecimalParser would, faster.
std::optional<double> parse_decimal(std::string_view token);

inline bool has_tolerance(const Comparator& comparator) {
    return comparator.absolute_tolerance || comparator.relative_tolerance;
}

bool within_tolerance(const Comparator& comparator, double found, double expected);

}  // namespace gavel

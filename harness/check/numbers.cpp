#include "check/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace gavel {
namespace {

// A point halfway between two doubles has at most 768 digits, so those past these only break a tie.
constexpr std::size_t kept_digits = 800;
// Far more than the length of any token, so no run of zeros can bring a capped exponent back into range.
constexpr std::int64_t exponent_cap = 100'000'000'000'000'000;

}  // namespace

void DecimalParser::feed(std::string_view piece) {
    for (std::size_t i = 0; i < piece.size() && part_ != Part::invalid; ++i) feed(piece[i]);
}

void DecimalParser::feed(char byte) {
    if (part_ == Part::sign || part_ == Part::exponent_sign) {
        (part_ == Part::sign ? negative_ : negative_exponent_) = byte == '-';
        part_ = part_ == Part::sign ? Part::whole : Part::exponent;
        if (byte == '-' || byte == '+') return;
    }
    if (is_digit(byte)) {
        feed_digit(byte);
    } else if (byte == '.' && part_ == Part::whole) {
        part_ = Part::fraction;
    } else if ((byte == 'e' || byte == 'E') && part_ != Part::exponent) {
        part_ = Part::exponent_sign;
    } else {
        part_ = Part::invalid;
    }
}

void DecimalParser::feed_digit(char digit) {
    if (part_ == Part::exponent) {
        has_exponent_digit_ = true;
        exponent_ = std::min(exponent_ * 10 + (digit - '0'), exponent_cap);
        return;
    }
    has_digit_ = true;
    if (part_ == Part::fraction) --scale_;
    if (digits_.size() == kept_digits) {
        ++scale_;
        if (digit != '0') digits_.back() = '1';
    } else if (digit != '0' || !digits_.empty()) {
        digits_ += digit;
    }
}

std::optional<double> DecimalParser::value() const {
    const bool complete = part_ == Part::whole || part_ == Part::fraction || has_exponent_digit_;
    if (part_ == Part::invalid || !has_digit_ || !complete) return std::nullopt;
    double magnitude = 0;
    if (!digits_.empty()) {
        const std::int64_t power = scale_ + (negative_exponent_ ? -exponent_ : exponent_);
        const std::string text = digits_ + 'e' + std::to_string(power);
        const bool out_of_range = std::from_chars(text.data(), text.data() + text.size(), magnitude).ec != std::errc{};
        // A number too small for a double stays zero.
        if (out_of_range && power + std::ssize(digits_) > 0) return std::nullopt;
    }
    return negative_ ? -magnitude : magnitude;
}

std::optional<double> parse_decimal(std::string_view token) {
    double value = 0;
    const char* const end = token.data() + token.size();
    const auto parsed = std::from_chars(token.data(), end, value);
    if (parsed.ec == std::errc{} && parsed.ptr == end && std::isfinite(value)) return value;
    DecimalParser parser;
    parser.feed(token);
    return parser.value();
}

bool within_tolerance(const Comparator& comparator, double found, double expected) {
    const double error = std::abs(found - expected);
    const double allowed = std::max(comparator.absolute_tolerance.value_or(0),
                                    comparator.relative_tolerance.value_or(0) * std::abs(expected));
    if (error <= allowed) return true;
    // Rounding to binary can push an error of exactly the tolerance just past it. The allowance for that is capped,
    // so that it cannot take the place of a tolerance finer than a double.
    constexpr double epsilon = std::numeric_limits<double>::epsilon();
    const double rounding = epsilon * std::max(std::abs(found), std::abs(expected)) + 2 * epsilon * allowed;
    return error - allowed <= std::min(rounding, allowed / 4);
}

}  // namespace gavel

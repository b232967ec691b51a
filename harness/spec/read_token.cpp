#include "spec/read_token.hpp"

#include <algorithm>
#include <charconv>

#include "base/display.hpp"
#include "spec/primes.hpp"
#include "spec/write.hpp"

namespace gavel {
namespace {

bool is_digits(std::string_view text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

bool is_plain_number(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    return is_digits(text) && (text.size() == 1 || text.front() != '0');
}

std::string bound_fault(const Domain& domain, Interval bounds, bool is_below) {
    std::string fault = is_below ? "below the lower bound " : "above the upper bound ";
    write_token(fault, domain, is_below ? bounds.low : bounds.high);
    return fault;
}

std::string read_digits(std::string_view digits, const Domain& domain, Interval bounds, std::int64_t& value) {
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
        return bound_fault(domain, bounds, digits.front() == '-');
    }
    if (value == 0 && digits.front() == '-') return "but zero has no sign";
    if (value < bounds.low || value > bounds.high) return bound_fault(domain, bounds, value < bounds.low);
    return domain.kind == Domain::Kind::prime && !is_prime(value) ? "which is not prime" : std::string();
}

std::string read_real(std::string_view token, const Domain& domain, Interval bounds, std::int64_t& value) {
    const std::string_view whole = token.substr(0, token.find('.'));
    const std::string_view fraction = token.substr(std::min(whole.size() + 1, token.size()));
    if (!is_plain_number(whole) || (whole.size() < token.size() && !is_digits(fraction))) {
        return "not a plain decimal number";
    }
    if (std::ssize(fraction) > domain.decimals) return "with more than " + count_of(domain.decimals, "decimal");
    std::string digits(whole);
    digits.append(fraction).append(domain.decimals - fraction.size(), '0');
    return read_digits(digits, domain, bounds, value);
}

std::string read_word(std::string_view token, const Domain& domain, Interval bounds, std::int64_t& length) {
    length = std::ssize(token);
    if (const std::size_t at = token.find_first_not_of(domain.alphabet); at != std::string_view::npos) {
        return "whose character " + std::to_string(at + 1) + ", '" + printable(token.substr(at, 1)) +
               "', is not one of " + domain.alphabet;
    }
    if (length >= bounds.low && length <= bounds.high) return {};
    return "whose length " + std::to_string(length) + " is " + bound_fault(domain, bounds, length < bounds.low);
}

}  // namespace

std::string read_token(std::string_view token, const Domain& domain, Interval bounds, std::int64_t& value) {
    if (domain.kind == Domain::Kind::word) return read_word(token, domain, bounds, value);
    if (domain.kind == Domain::Kind::real) return read_real(token, domain, bounds, value);
    if (domain.kind == Domain::Kind::choice) {
        value = std::find(domain.choices.begin(), domain.choices.end(), token) - domain.choices.begin();
        if (value < std::ssize(domain.choices)) return {};
        return "not one of " + cut_to_width(join(domain.choices, ", "), 80);
    }
    if (!is_plain_number(token)) return "not a plain integer: digits, with no plus sign or leading zero";
    return read_digits(token, domain, bounds, value);
}

}  // namespace gavel

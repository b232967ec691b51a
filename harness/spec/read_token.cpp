#include "spec/read_token.hpp"

#include <fmt/core.h>
#include <charconv>

#include "base/display.hpp"
#include "spec/instance.hpp"
#include "spec/primes.hpp"
#include "spec/words.hpp"

namespace gavel {
namespace {

using OptionalFault = std::optional<TokenFault>;

bool is_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_plain_number(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    return is_digits(text) && (text.size() == 1 || text.front() != '0');
}

TokenFault bound_fault(const Domain& domain, Interval bounds, bool is_below) {
    if (is_below) return {"below the lower bound " + token_text(domain, bounds.low), &domain.low};
    return {"above the upper bound " + token_text(domain, bounds.high), &domain.high};
}

OptionalFault read_digits(std::string_view digits, const Domain& domain, Interval bounds, Int& value) {
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc())
        return bound_fault(domain, bounds, digits.front() == '-');
    if (value == 0 && digits.front() == '-') return TokenFault{"but zero has no sign"};
    if (!bounds.holds(value)) return bound_fault(domain, bounds, value < bounds.low);
    if (domain.only_primes() && !is_prime(value)) return TokenFault{"which is not prime"};
    return std::nullopt;
}

OptionalFault read_integer(std::string_view token, const Domain& domain, Interval bounds, Int& value) {
    if (!is_plain_number(token)) return TokenFault{"not a plain integer: digits, with no plus sign or leading zero"};
    return read_digits(token, domain, bounds, value);
}

OptionalFault read_choice(std::string_view token, const Strings& choices, Int& value) {
    value = std::ranges::find(choices, token) - choices.begin();
    if (value < std::ssize(choices)) return std::nullopt;
    return TokenFault{"not one of " + cut_to_width(join(choices, ", "), 80)};
}

OptionalFault read_real(std::string_view token, const Domain& domain, int decimals, Interval bounds, Int& value) {
    const std::string_view whole = token.substr(0, token.find('.'));
    const std::string_view fraction = token.substr(std::min(whole.size() + 1, token.size()));
    if (!is_plain_number(whole) || (whole.size() < token.size() && !is_digits(fraction)))
        return TokenFault{"not a plain decimal number"};
    if (std::ssize(fraction) > decimals) return TokenFault{"with more than " + count_of(decimals, "decimal")};
    std::string digits(whole);
    digits.append(fraction).append(decimals - fraction.size(), '0');
    // printf writes a tiny negative number as -0.00.
    if (!fraction.empty() && digits.find_first_not_of("-0") == std::string::npos) digits = "0";
    return read_digits(digits, domain, bounds, value);
}

OptionalFault read_word(std::string_view token, const Domain& domain, const std::string& characters, Interval bounds,
                        Int& length) {
    length = std::ssize(token);
    if (const std::size_t at = token.find_first_not_of(characters); at != std::string_view::npos) {
        return TokenFault{fmt::format("whose character {}, '{}', is not one of {}", at + 1,
                                      printable(token.substr(at, 1)), characters)};
    }
    if (bounds.holds(length)) return std::nullopt;
    TokenFault fault = bound_fault(domain, bounds, length < bounds.low);
    fault.message = fmt::format("whose length {} is {}", length, fault.message);
    return fault;
}

}  // namespace

std::string token_text(const Domain& domain, Int value) {
    std::string text;
    write_token(text, domain, value);
    return text;
}

std::string quoted_token(std::string_view token) {
    return "'" + cut_to_width(printable(replace_all(token.substr(0, 200), "\t", "\\t")), 40) + "'";
}

OptionalFault read_token(std::string_view token, const Domain& domain, Interval bounds, Int& value) {
    const auto word = [&](const std::string& characters) {
        return read_word(token, domain, characters, bounds, value);
    };
    return visit_cases(
        domain.kind, [&](IntegerDomain) { return read_integer(token, domain, bounds, value); },
        [&](PrimeDomain) { return read_integer(token, domain, bounds, value); },
        [&](RealDomain real) { return read_real(token, domain, real.decimals, bounds, value); },
        [&](const ChoiceDomain& choice) { return read_choice(token, choice.choices, value); },
        [&](const WordDomain& text) {
            return text.marks.empty() ? word(text.alphabet) : word(text.alphabet + text.marks);
        },
        [&](const PatternDomain& text) -> OptionalFault {
            value = std::ssize(token);
            if (bounds.holds(value) && matches(text.pattern, token)) return std::nullopt;
            return TokenFault{"which does not match its pattern"};
        },
        [&](const BracketsDomain& brackets) -> OptionalFault {
            if (auto fault = word(brackets.alphabet)) return fault;
            const auto at = unbalanced_bracket(token);
            if (!at) return std::nullopt;
            return TokenFault{fmt::format("whose bracket {} has no partner", *at + 1)};
        });
}

}  // namespace gavel

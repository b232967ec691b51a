#include <fmt/core.h>
#include <algorithm>

#include "base/value.hpp"
#include "check/compare.hpp"
#include "check/excerpt.hpp"
#include "check/numbers.hpp"

namespace gavel {
namespace {

constexpr std::string_view long_integer_key{"\0integer", 8};

/// The parser refuses an integer past the range of a double, so each long one becomes an object that holds its digits.
Value parse_with_long_integers(std::string_view text) {
    constexpr std::size_t most_exact_digits = 18;
    std::string shielded;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
        end = at + 1;
        if (text[at] == '"') {
            while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
            ++end;
        } else if (is_digit(text[at]) || text[at] == '-') {
            end = std::min(text.find_first_not_of("0123456789+-.eE", at), text.size());
        }
        const std::string_view token = text.substr(at, end - at);
        const bool is_long_integer = token.size() > most_exact_digits &&
                                     token.find_first_not_of("-0123456789") == std::string_view::npos &&
                                     !to_integer(token);
        shielded += is_long_integer ? fmt::format(R"({{"\u0000integer":"{}"}})", token) : std::string(token);
    }
    return parse_json(shielded, {});
}

/// A number's text, with all its digits if it is whole.
std::optional<std::string> digits_of(const Value& value) {
    if (value.is_map() && value[long_integer_key]) return value[long_integer_key].text();
    if (value.kind() != Value::Kind::number) return std::nullopt;
    return contains(value.text(), "e+") ? fmt::format("{:.0f}", value.number()) : value.text();
}

bool is_same_number(const Comparator& comparator, const std::string& found, const std::string& expected) {
    if (found == expected) return true;
    const auto found_number = to_number(found), expected_number = to_number(expected);
    if (!found_number || !expected_number) return false;
    return has_tolerance(comparator) ? within_tolerance(comparator, *found_number, *expected_number)
                                     : *found_number == 0 && *expected_number == 0;
}

bool is_same_value(const Comparator& comparator, const Value& found, const Value& expected) {
    const auto found_digits = digits_of(found), expected_digits = digits_of(expected);
    if (found_digits && expected_digits) return is_same_number(comparator, *found_digits, *expected_digits);
    if (found.kind() != expected.kind()) return false;
    const auto is_same = [&](const Value& a, const Value& b) { return is_same_value(comparator, a, b); };
    if (found.is_list()) return std::ranges::equal(found.items(), expected.items(), is_same);

    if (!found.is_map()) return !found || found.text() == expected.text();
    std::vector<Value::Member> members[] = {found.members(), expected.members()};
    for (auto& side : members) std::ranges::sort(side, {}, &Value::Member::first);
    return std::ranges::equal(members[0], members[1], [&](const auto& a, const auto& b) {
        return a.first == b.first && is_same(a.second, b.second);
    });
}

}  // namespace

CheckResult compare_json(const Comparator& comparator, const std::string& output, const std::string& answer) {
    // No other spelling of the answer is this long, and a tree takes far more memory than its text.
    constexpr std::size_t most_growth = 32, slack = 4096;
    if (trim(output) == trim(answer)) return {};
    Value expected;
    try {
        expected = parse_with_long_integers(answer);
    } catch (const Error& error) {
        return {CheckResult::Decision::failed, std::string("the test's output is not JSON: ") + error.what()};
    }
    try {
        if (output.size() <= most_growth * answer.size() + slack &&
            is_same_value(comparator, parse_with_long_integers(output), expected))
            return {};
    } catch (const Error&) {
        // It is wrong, as any other text would be.
    }
    return {CheckResult::Decision::wrong,
            fmt::format("expected {}, found {}", quoted_excerpt(trim(answer)), quoted_excerpt(trim(output)))};
}

}  // namespace gavel

#include "spec/parse_expression.hpp"

#include "spec/instance.hpp"
#include "spec/limits.hpp"

namespace gavel {
namespace {

using Kind = Expression::Kind;

constexpr const char* overflow_remedy = "keep every value between -9223372036854775808 and 9223372036854775807";

/// A number as written: its digits, with any sign, times 10^exponent.
struct Literal {
    std::string digits;
    int exponent = 0;
};

class ExpressionParser {
public:
    ExpressionParser(SpecScanner& scanner, const SpecScope& scope) : scanner_(scanner), scope_(scope) {}

    Expression sum(int depth) {
        Expression left = product(depth);
        while (at_any_of("+-")) {
            const std::size_t at = scanner_.offset();
            const Kind kind = scanner_.next() == '+' ? Kind::add : Kind::subtract;
            left = combine(at, kind, std::move(left), product(depth));
        }
        return left;
    }

    Expression real_bound(int decimals) {
        const std::size_t at = scanner_.offset();
        if (at_literal()) {
            Literal number = literal();
            number.exponent += decimals;
            if (!at_any_of("+-*/^")) {
                return value_of(number, at, "this bound has more than " + count_of(decimals, "decimal"));
            }
            scanner_.move_to(at);
        }
        return combine(at, Kind::multiply, sum(0), value_of({"1", decimals}, at, {}));
    }

private:
    Expression product(int depth) {
        Expression left = operand(depth);
        while (at_any_of("*/^")) {
            if (scanner_.peek() == '^' || scanner_.rest().starts_with("**")) {
                scanner_.fail(scanner_.offset(), "there is no operator for powers",
                              "write 1e5 for 10^5, 2e5 for 2*10^5, and any other power as a number or a product");
            }
            const std::size_t at = scanner_.offset();
            const Kind kind = scanner_.next() == '*' ? Kind::multiply : Kind::divide;
            left = combine(at, kind, std::move(left), operand(depth));
        }
        return left;
    }

    Expression operand(int depth) {
        const std::size_t at = scanner_.offset();
        if (depth > max_spec_nesting) {
            scanner_.fail(at, "the expression nests deeper than the limit of " + std::to_string(max_spec_nesting),
                          "use fewer brackets");
        }
        if (at_literal()) return value_of(literal(), at, "this number is not an integer");
        if (scanner_.take("-")) return combine(at, Kind::subtract, constant_expression(0), operand(depth + 1));
        if (scanner_.take_call("")) {
            Expression inner = sum(depth + 1);
            scanner_.expect_close("close the bracket, and write an expression without spaces");
            return inner;
        }
        if (scanner_.take_call("min")) return extreme(at, Kind::min, depth);
        if (scanner_.take_call("max")) return extreme(at, Kind::max, depth);
        return variable();
    }

    Expression extreme(std::size_t at, Kind kind, int depth) {
        Expression result = sum(depth + 1);
        scanner_.expect_comma("give two or more values, as in min(n,100)");
        do {
            result = combine(at, kind, std::move(result), sum(depth + 1));
        } while (scanner_.take_comma());
        scanner_.expect_close("close the bracket, and write an expression without spaces");
        return result;
    }

    Expression variable() {
        const std::size_t at = scanner_.offset();
        const std::string name = scanner_.take_name();
        if (name.empty()) {
            scanner_.fail(at, "expected a number or a name, found " + scanner_.found(),
                          "write an expression without spaces, such as 1e9 or 2*n-1");
        }
        const std::string quoted = "'" + name.substr(0, 40) + "'";
        if (scanner_.peek() == '(') {
            scanner_.fail(at, quoted + " is unknown here",
                          "a value is LOW..HIGH, prime(), real(), choice() or string(); a bound may call min and max");
        }
        const auto known = scope_.find(name);
        if (known == scope_.end()) {
            scanner_.fail(at, "unknown name " + quoted,
                          "define it earlier; a name made inside repeat lasts only for that round");
        }
        if (!known->second) scanner_.fail(at, quoted + " is not a single integer", "use a name such as n in n:1..9");
        return {Kind::variable, static_cast<std::int64_t>(*known->second)};
    }

    bool at_any_of(std::string_view symbols) const { return symbols.find(scanner_.peek()) != std::string_view::npos; }
    bool at_literal() const { return is_decimal_digit(scanner_.peek(scanner_.peek() == '-')); }

    Literal literal() {
        Literal number{scanner_.take("-") ? "-" : ""};
        while (is_decimal_digit(scanner_.peek())) number.digits += scanner_.next();
        if (scanner_.peek() == '.' && is_decimal_digit(scanner_.peek(1))) {
            for (scanner_.next(); is_decimal_digit(scanner_.peek()); --number.exponent)
                number.digits += scanner_.next();
        }
        const bool negative = scanner_.peek(1) == '-';
        if ((scanner_.peek() == 'e' || scanner_.peek() == 'E') && is_decimal_digit(scanner_.peek(1 + negative))) {
            scanner_.move_to(scanner_.offset() + 1 + negative);
            int power = 0;
            while (is_decimal_digit(scanner_.peek())) power = std::min(power * 10 + (scanner_.next() - '0'), 1000);
            number.exponent += negative ? -power : power;
        }
        scanner_.check_length();
        return number;
    }

    Expression value_of(Literal number, std::size_t at, const std::string& if_fraction) const {
        for (; number.exponent < 0 && number.digits.ends_with('0'); ++number.exponent) number.digits.pop_back();
        if (number.digits.find_first_not_of("-0") == std::string::npos) return constant_expression(0);
        if (number.exponent < 0) scanner_.fail(at, if_fraction, "round it, or write a real as in real(0.5..1,6)");
        const auto value = to_integer(number.digits + std::string(number.exponent, '0'));
        if (!value) scanner_.fail(at, "this number overflows 64 bits", overflow_remedy);
        return constant_expression(*value);
    }

    Expression combine(std::size_t at, Kind kind, Expression left, Expression right) {
        if (++operators_ > max_expression_operators) {
            scanner_.fail(at,
                          "the expression is too long: operators nest deeper than the limit of " +
                              std::to_string(max_expression_operators),
                          "simplify it");
        }
        if (kind == Kind::divide && right.kind == Kind::constant && right.value == 0) {
            scanner_.fail(at, "division by zero", "change the divisor");
        }
        const bool is_constant = left.kind == Kind::constant && right.kind == Kind::constant;
        Expression result{kind};
        result.operands.push_back(std::move(left));
        result.operands.push_back(std::move(right));
        if (!is_constant) return result;
        const auto value = evaluate(result, {});
        if (!value) scanner_.fail(at, "this expression overflows 64 bits", overflow_remedy);
        return constant_expression(*value);
    }

    SpecScanner& scanner_;
    const SpecScope& scope_;
    int operators_ = 0;
};

}  // namespace

Expression parse_expression(SpecScanner& scanner, const SpecScope& scope) {
    return ExpressionParser(scanner, scope).sum(0);
}

Expression parse_real_bound(SpecScanner& scanner, const SpecScope& scope, int decimals) {
    return ExpressionParser(scanner, scope).real_bound(decimals);
}

}  // namespace gavel

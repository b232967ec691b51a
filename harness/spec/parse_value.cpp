#include "spec/parse_value.hpp"

#include <set>

namespace gavel {
namespace {

using Operator = Expression::Kind;

constexpr int most_exponent = 1000;
constexpr const char* overflow_remedy = "keep every value between -9223372036854775808 and 9223372036854775807";

/// A number as written: its digits, with any sign, times 10^exponent.
struct Literal {
    std::string digits;
    int exponent = 0;
};

/// Parses one expression by recursive descent, and folds its constants.
class ExpressionParser {
public:
    ExpressionParser(SpecScanner& scanner, const SpecScope& scope) : scanner_(scanner), scope_(scope) {}

    Expression sum(int depth) {
        Expression left = product(depth);
        while (at_any_of("+-")) {
            const std::size_t at = scanner_.offset();
            const Operator kind = scanner_.next() == '+' ? Operator::add : Operator::subtract;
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
        return combine(at, Operator::multiply, sum(0), value_of({"1", decimals}, at, {}));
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
            const Operator kind = scanner_.next() == '*' ? Operator::multiply : Operator::divide;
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
        if (scanner_.take("-")) return combine(at, Operator::subtract, constant_expression(0), operand(depth + 1));
        if (scanner_.take_call("")) {
            Expression inner = sum(depth + 1);
            scanner_.expect_close("close the bracket, and write an expression without spaces");
            return inner;
        }
        if (scanner_.take_call("min")) return extreme(at, Operator::min, depth);
        if (scanner_.take_call("max")) return extreme(at, Operator::max, depth);
        return variable();
    }

    Expression extreme(std::size_t at, Operator kind, int depth) {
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
        return {Operator::variable, static_cast<Int>(*known->second)};
    }

    bool at_any_of(std::string_view symbols) const { return symbols.find(scanner_.peek()) != std::string_view::npos; }
    bool at_literal() const { return is_digit(scanner_.peek(scanner_.peek() == '-')); }

    Literal literal() {
        Literal number{scanner_.take("-") ? "-" : ""};
        while (is_digit(scanner_.peek())) number.digits += scanner_.next();
        if (scanner_.peek() == '.' && is_digit(scanner_.peek(1))) {
            scanner_.next();
            while (is_digit(scanner_.peek())) {
                number.digits += scanner_.next();
                --number.exponent;
            }
        }
        const bool negative = scanner_.peek(1) == '-';
        if ((scanner_.peek() == 'e' || scanner_.peek() == 'E') && is_digit(scanner_.peek(1 + negative))) {
            scanner_.move_to(scanner_.offset() + 1 + negative);
            int power = 0;
            while (is_digit(scanner_.peek()))
                power = std::min(power * 10 + (scanner_.next() - '0'), most_exponent);
            number.exponent += negative ? -power : power;
        }
        scanner_.check_length();
        return number;
    }

    Expression value_of(Literal number, std::size_t at, const std::string& if_fraction) const {
        while (number.exponent < 0 && number.digits.ends_with('0')) {
            number.digits.pop_back();
            ++number.exponent;
        }
        if (number.digits.find_first_not_of("-0") == std::string::npos) return constant_expression(0);
        if (number.exponent < 0) scanner_.fail(at, if_fraction, "round it, or write a real as in real(0.5..1,6)");
        const auto value = to_integer(number.digits + std::string(number.exponent, '0'));
        if (!value) scanner_.fail(at, "this number overflows 64 bits", overflow_remedy);
        return constant_expression(*value);
    }

    Expression combine(std::size_t at, Operator kind, Expression left, Expression right) {
        if (++operators_ > max_expression_operators) {
            scanner_.fail(at,
                          "the expression is too long: operators nest deeper than the limit of " +
                              std::to_string(max_expression_operators),
                          "simplify it");
        }
        if (kind == Operator::divide && right.kind == Operator::constant && right.value == 0) {
            scanner_.fail(at, "division by zero", "change the divisor");
        }
        const bool is_constant = left.kind == Operator::constant && right.kind == Operator::constant;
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

constexpr const char* range_remedy = "write a range without spaces, as in 1..100";

bool is_visible(char c) {
    return c > ' ' && c < 127;
}

char take_character(SpecScanner& scanner) {
    scanner.take("\\");
    scanner.check_length();
    if (!is_visible(scanner.peek())) {
        scanner.fail(scanner.offset(), "expected a character, found " + scanner.found(),
                     "use visible ASCII characters");
    }
    return scanner.next();
}

bool at_token_end(const SpecScanner& scanner) {
    return scanner.at_end() || scanner.peek() == ')' || is_ascii_space(scanner.peek());
}

Domain parse_range(SpecScanner& scanner, const SpecScope& scope) {
    Domain domain{IntegerDomain{}, parse_expression(scanner, scope)};
    scanner.expect("..", range_remedy);
    domain.high = parse_expression(scanner, scope);
    return domain;
}

/// The bounds are scaled by the decimals, which come after them.
int decimals_ahead(SpecScanner scanner) {
    int depth = 0;
    while (!scanner.at_end() && (depth > 0 || (scanner.peek() != ',' && scanner.peek() != ')'))) {
        const char c = scanner.next();
        depth += (c == '(') - (c == ')');
    }
    scanner.expect_comma("give the number of decimals, as in real(0..1,6)");
    const std::size_t at = scanner.offset();
    const Int decimals = parse_expression(scanner, {}).value;
    if (decimals < 1 || decimals > max_real_decimals) {
        scanner.fail(at, "a real has 1 to " + count_of(max_real_decimals, "decimal"), "write it as in real(0..1,6)");
    }
    return static_cast<int>(decimals);
}

Domain parse_real(SpecScanner& scanner, const SpecScope& scope) {
    const int decimals = decimals_ahead(scanner);
    Domain domain{RealDomain{decimals}};
    domain.low = parse_real_bound(scanner, scope, decimals);
    scanner.expect("..", range_remedy);
    domain.high = parse_real_bound(scanner, scope, decimals);
    scanner.expect_comma("write it as in real(0..1,6)");
    parse_expression(scanner, scope);
    return domain;
}

Domain parse_choice(SpecScanner& scanner) {
    Strings choices;
    std::set<std::string> seen;
    do {
        const std::size_t at = scanner.offset();
        std::string token;
        while (!at_token_end(scanner) && scanner.peek() != ',') token += take_character(scanner);
        if (token.empty() || token.size() > max_choice_bytes) {
            scanner.fail(at, "a choice has 1 to " + count_of(max_choice_bytes, "character"),
                         "list the tokens, as in choice(add,del)");
        }
        if (!seen.insert(token).second) scanner.fail(at, "'" + token + "' is listed twice", "remove one");
        choices.push_back(std::move(token));
    } while (scanner.take_comma());
    return {ChoiceDomain{choices}, {}, constant_expression(std::ssize(choices) - 1)};
}

Domain parse_word(SpecScanner& scanner, const SpecScope& scope) {
    const Expression low = parse_expression(scanner, scope);
    const Expression high = scanner.take("..") ? parse_expression(scanner, scope) : low;
    scanner.expect_comma("give a length and the characters, as in string(n,a-z)");
    return {WordDomain{parse_alphabet(scanner)}, low, high};
}

}  // namespace

Expression parse_expression(SpecScanner& scanner, const SpecScope& scope) {
    return ExpressionParser(scanner, scope).sum(0);
}

Expression parse_real_bound(SpecScanner& scanner, const SpecScope& scope, int decimals) {
    return ExpressionParser(scanner, scope).real_bound(decimals);
}

std::string parse_alphabet(SpecScanner& scanner) {
    std::string alphabet;
    while (!at_token_end(scanner)) {
        const std::size_t at = scanner.offset();
        const char first = take_character(scanner);
        const bool is_range = scanner.peek(1) != ')' && scanner.take("-");
        const char last = is_range ? take_character(scanner) : first;
        if (last < first) scanner.fail(at, "this range of characters is empty", "write a-z, or \\- for a minus");
        for (char c = first; c <= last; ++c) {
            if (alphabet.find(c) == std::string::npos) alphabet += c;
        }
    }
    if (alphabet.empty()) {
        scanner.fail(scanner.offset(), "expected characters, found " + scanner.found(),
                     "list them, as in a-z or 01; write \\) for a closing bracket");
    }
    return alphabet;
}

Domain parse_domain(SpecScanner& scanner, const SpecScope& scope) {
    Domain domain;
    if (scanner.take_call("prime")) {
        domain = parse_range(scanner, scope);
        domain.kind = PrimeDomain{};
    } else if (scanner.take_call("real")) {
        domain = parse_real(scanner, scope);
    } else if (scanner.take_call("choice")) {
        domain = parse_choice(scanner);
    } else if (scanner.take_call("string")) {
        domain = parse_word(scanner, scope);
    } else {
        return parse_range(scanner, scope);
    }
    scanner.expect_close("close the bracket");
    return domain;
}

}  // namespace gavel

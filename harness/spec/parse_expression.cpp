#include "spec/parse_expression.hpp"

namespace gavel {
namespace {

using Operator = Expression::Kind;

constexpr int most_exponent = 1000;
constexpr int most_decimals = 30;
constexpr const char* overflow_remedy = "keep every value between -9223372036854775808 and 9223372036854775807";
constexpr const char* bracket_remedy = "close the bracket; only a condition may have spaces";

/// A part of an expression, with what it stands for.
struct Operand {
    /// `text` is in quotes, and takes its meaning from what it is compared with.
    enum class Type { number, character, choice, text, sequence };

    std::size_t offset = 0;
    Expression expression = Expression();
    Type type = Type::number;
    int decimals = 0;
    /// The name that it is or comes from.
    const SpecName* name = nullptr;
    /// Of a text, or of a name.
    std::string text{};
    bool is_constant = false;
    /// Where a constant part that is past 64 bits was made.
    std::optional<std::size_t> overflow{};
};

Operand constant_operand(std::size_t offset, Int value) {
    return {.offset = offset, .expression = constant_expression(value), .is_constant = true};
}

/// Parses one expression by recursive descent, checks its types, and folds its constants.
class ExpressionParser {
public:
    ExpressionParser(SpecScanner& scanner, const SpecScope& scope, bool is_condition)
        : scanner_(scanner), scope_(scope), is_condition_(is_condition) {}

    Expression condition() { return as_number(any(0)).expression; }

    Expression bound(int decimals) {
        const Operand value = as_number(sum(0));
        if (value.decimals > decimals) {
            const std::string fault = decimals > 0 ? "this bound has more than " + count_of(decimals, "decimal")
                                                   : "this number is not an integer";
            scanner_.fail(value.offset, fault, "round it, or write a real as in real(0.5..1,6)");
        }
        const Operand result = scaled(value, decimals);
        if (result.overflow) scanner_.fail(*result.overflow, "this expression overflows 64 bits", overflow_remedy);
        return result.expression;
    }

private:
    using Type = Operand::Type;

    void skip_spaces() {
        if (!is_condition_) return;
        scanner_.skip_spaces();
        while (scanner_.take("\n")) scanner_.skip_spaces();
    }

    bool take(std::string_view symbol) {
        skip_spaces();
        operator_offset_ = scanner_.offset();
        return scanner_.take(symbol);
    }

    Operand any(int depth) {
        if (!is_condition_) return sum(depth);
        Operand left = all(depth);
        while (take("||")) left = combine(Operator::logical_or, {left, all(depth)});
        return left;
    }

    Operand all(int depth) {
        Operand left = comparisons(depth);
        while (take("&&")) left = combine(Operator::logical_and, {left, comparisons(depth)});
        return left;
    }

    /// A chain such as 1<=l<r means each of its links.
    Operand comparisons(int depth) {
        Operand left = sum(depth);
        std::optional<Operand> chain;
        for (std::string symbol = take_comparison(); !symbol.empty(); symbol = take_comparison()) {
            const Operand right = sum(depth);
            const Operand link = compare(symbol, left, right);
            chain = chain ? combine(Operator::logical_and, {*chain, link}) : link;
            left = right;
        }
        return chain.value_or(left);
    }

    std::string take_comparison() {
        for (const char* symbol : {"==", "!=", "<=", ">=", "<", ">"}) {
            if (take(symbol)) return symbol;
        }
        if (take("=")) scanner_.fail(operator_offset_, "one = is not a comparison", "write ==");
        return "";
    }

    Operand compare(const std::string& symbol, Operand left, Operand right) {
        const bool is_equality = symbol == "==" || symbol == "!=";
        if (symbol == ">" || symbol == "<=" || (is_equality && left.type == Type::text)) std::swap(left, right);
        const Operand result = is_equality && left.type == Type::sequence
                                   ? equal_sequences(left, right)
                                   : combine(is_equality ? Operator::equal : Operator::less,
                                             {comparable(left, right), comparable(right, left)});
        return symbol == "!=" || symbol == "<=" || symbol == ">=" ? combine(Operator::logical_not, {result}) : result;
    }

    Operand equal_sequences(const Operand& left, const Operand& right) {
        Expression equality{right.type == Type::text ? Operator::equals_text : Operator::equals_sequence,
                            static_cast<Int>(left.name->slot)};
        if (right.type == Type::sequence) {
            equality.operands.push_back(constant_expression(static_cast<Int>(right.name->slot)));
        } else if (right.type == Type::text && left.name->has_characters) {
            for (const char c : right.text) equality.operands.push_back(constant_expression(c));
        } else {
            fail_as_no_number(left);
        }
        return {left.offset, equality};
    }

    /// The operand as a number that can be compared with `other`.
    Operand comparable(Operand operand, const Operand& other) const {
        if (other.type == Type::choice && operand.type != Type::choice) {
            const Strings& choices = other.name->choices;
            const std::string token = operand.type == Type::text ? operand.text
                                      : operand.is_constant      ? std::to_string(operand.expression.value)
                                                                 : "";
            if (!contains(choices, token))
                scanner_.fail(operand.offset, "this is not one of the choices",
                              "write one of " + join_first_few(choices, ", ") + " in quotes");
            return constant_operand(operand.offset, std::ranges::find(choices, token) - choices.begin());
        }
        if (operand.type == Type::choice &&
            (other.type != Type::choice || other.name->choices == operand.name->choices))
            operand.type = Type::number;
        if (other.type == Type::character && operand.type == Type::number && operand.is_constant &&
            operand.expression.value < ' ') {
            scanner_.fail(operand.offset, "a character is compared with a number",
                          "put the character in quotes, as in '1'");
        }
        return as_number(operand);
    }

    [[noreturn]] void fail_as_no_number(const Operand& operand) const {
        const std::string quoted = "'" + operand.text.substr(0, 40) + "'";
        scanner_.fail(operand.offset, quoted + " is not a single integer",
                      operand.type == Type::sequence
                          ? "use an element such as a[1], or len, sum, min, max or count of it"
                          : "use a name such as n in n:1..9");
    }

    Operand as_number(const Operand& operand) const {
        if (operand.type == Type::text && operand.text.size() == 1)
            return constant_operand(operand.offset, operand.text.front());
        if (operand.type != Type::number && operand.type != Type::character) fail_as_no_number(operand);
        return operand;
    }

    Operand as_integer(const Operand& operand) const {
        if (operand.decimals > 0)
            scanner_.fail(operand.offset, "this is a real, where an integer is needed",
                          "reals can only be added, subtracted, multiplied and compared");
        return as_number(operand);
    }

    Operand sum(int depth) {
        Operand left = product(depth);
        for (;;) {
            const bool adds = take("+");
            if (!adds && !take("-")) return left;
            const std::size_t at = operator_offset_;
            left = combine(adds ? Operator::add : Operator::subtract, {left, product(depth)}, at);
        }
    }

    Operand product(int depth) {
        Operand left = signed_operand(depth);
        for (;;) {
            const Operator kind = take("*")   ? Operator::multiply
                                  : take("/") ? Operator::divide
                                  : take("%") ? Operator::remainder
                                              : Operator::constant;
            if (kind == Operator::constant) return left;
            const std::size_t at = operator_offset_;
            left = combine(kind, {left, signed_operand(depth)}, at);
        }
    }

    /// A power binds more tightly than a sign, so -10^9 is negative.
    Operand signed_operand(int depth) {
        skip_spaces();
        const std::size_t at = scanner_.offset();
        if (depth > max_spec_nesting)
            scanner_.fail(at, "the expression nests deeper than the limit of " + std::to_string(max_spec_nesting),
                          "use fewer brackets");
        if (scanner_.peek() == '-' && is_digit(scanner_.peek(1))) {
            Operand negative = literal();
            if (!take("^") && !take("**")) return negative;
            scanner_.move_to(at);
        }
        if (take("-")) return combine(Operator::subtract, {constant_operand(at, 0), signed_operand(depth + 1)}, at);
        if (is_condition_ && take("!")) return combine(Operator::logical_not, {signed_operand(depth + 1)});
        Operand base = primary(depth);
        if (!take("^") && !take("**")) return base;
        const std::size_t sign = operator_offset_;
        return combine(Operator::power, {base, signed_operand(depth + 1)}, sign);
    }

    Operand primary(int depth) {
        const std::size_t at = scanner_.offset();
        if (is_digit(scanner_.peek())) return literal();
        if (scanner_.peek() == '\'' || scanner_.peek() == '"')
            return {.offset = at, .type = Type::text, .text = scanner_.take_quoted()};
        if (scanner_.take_call("")) return closed(any(depth + 1));
        const std::string name = scanner_.take_name();
        if (name.empty()) {
            scanner_.fail(at, "expected a number or a name, found " + scanner_.found(),
                          is_condition_ ? "write a condition as in where(u!=v)"
                                        : "write an expression without spaces, such as 1e9 or 2*n-1");
        }
        if (scanner_.take_call("")) return closed(call(name, at, depth + 1));
        const Operand named = look_up(name, at);
        return named.type == Type::sequence && scanner_.peek() == '[' ? element(named, depth + 1) : named;
    }

    Operand closed(Operand inner) {
        skip_spaces();
        scanner_.expect_close(bracket_remedy);
        return inner;
    }

    Operand look_up(const std::string& name, std::size_t at) const {
        const auto known = scope_.find(name);
        if (known == scope_.end())
            scanner_.fail(at, "unknown name '" + name.substr(0, 40) + "'",
                          "define it earlier; a name made inside repeat or either lasts only for that round or form");
        const SpecName& facts = known->second;
        Operand operand = value_of(facts, variable_expression(facts.slot), at);
        operand.text = name;
        if (facts.shape == SpecName::Shape::unusable) fail_as_no_number(operand);
        if (facts.shape != SpecName::Shape::variable) operand.type = Type::sequence;
        return operand;
    }

    /// One value of that name's domain.
    static Operand value_of(const SpecName& name, Expression expression, std::size_t at) {
        return {at, std::move(expression),
                name.has_characters    ? Type::character
                : name.choices.empty() ? Type::number
                                       : Type::choice,
                name.decimals, &name};
    }

    Operand element(const Operand& sequence, int depth) {
        count_operator(sequence.offset);
        Expression element{Operator::element, static_cast<Int>(sequence.name->slot)};
        for (int left = sequence.name->shape == SpecName::Shape::table ? 2 : 1; left > 0; --left) {
            scanner_.expect("[", "give a row and a column, as in g[i][j]");
            element.operands.push_back(as_integer(any(depth)).expression);
            skip_spaces();
            scanner_.expect("]", bracket_remedy);
        }
        return value_of(*sequence.name, element, sequence.offset);
    }

    Operand call(const std::string& function, std::size_t at, int depth) {
        if (!contains({"min", "max", "gcd", "abs", "len", "sum", "count"}, function)) {
            scanner_.fail(at, "'" + function.substr(0, 40) + "' is unknown here",
                          "a value is LOW..HIGH, prime(), real(), choice(), string(), pattern() or brackets(); an "
                          "expression may call min, max, abs, gcd, len, sum and count");
        }
        Operand result = any(depth);
        if (function == "abs") return combine(Operator::abs, {result}, at);
        if (result.type == Type::sequence && function != "gcd") return measure(function, result, depth);
        if (function == "len" || function == "sum" || function == "count")
            scanner_.fail(result.offset, function + " needs an array, a word or a grid", "give the name of one");
        const Operator kind = function == "min" ? Operator::min : function == "max" ? Operator::max : Operator::gcd;
        scanner_.expect_comma("give two or more values, as in " + function + "(n,100)");
        do {
            result = combine(kind, {result, any(depth)}, at);
        } while (scanner_.take_comma());
        return result;
    }

    Operand measure(const std::string& function, const Operand& sequence, int depth) {
        const SpecName& name = *sequence.name;
        const std::size_t at = sequence.offset;
        if (function == "len") return {at, variable_expression(name.slot + length_measure)};
        if (function == "count") {
            scanner_.expect_comma("say what to count, as in count(a,0) or count(s,'x')");
            const Operand counted = comparable(any(depth), value_of(name, {}, at));
            if (counted.decimals > name.decimals)
                scanner_.fail(counted.offset, "this has more decimals than the values", "round it");
            count_operator(at);
            return {at, {Operator::count, static_cast<Int>(name.slot), {scaled(counted, name.decimals).expression}}};
        }
        if (!name.choices.empty())
            scanner_.fail(at, "choices have no " + function, "use count, as in count(a,\"add\")");
        if (function == "sum") return {at, variable_expression(name.slot + sum_measure), Type::number, name.decimals};
        return value_of(name, variable_expression(name.slot + (function == "min" ? min_measure : max_measure)), at);
    }

    Operand literal() {
        const std::size_t at = scanner_.offset();
        std::string digits = scanner_.take("-") ? "-" : "";
        int exponent = 0;
        while (is_digit(scanner_.peek())) digits += scanner_.next();
        if (scanner_.peek() == '.' && is_digit(scanner_.peek(1))) {
            for (scanner_.next(); is_digit(scanner_.peek()); --exponent) digits += scanner_.next();
        }
        exponent += written_exponent();
        scanner_.check_length();
        if (digits.find_first_not_of("-0") == std::string::npos) return constant_operand(at, 0);
        for (; exponent < 0 && digits.ends_with('0'); ++exponent) digits.pop_back();
        const auto value = to_integer(digits + std::string(std::max(exponent, 0), '0'));
        if (!value) scanner_.fail(at, "this number overflows 64 bits", overflow_remedy);
        Operand number = constant_operand(at, *value);
        number.decimals = std::max(-exponent, 0);
        return number;
    }

    int written_exponent() {
        const bool negative = scanner_.peek(1) == '-';
        if (ascii_lower(scanner_.peek()) != 'e' || !is_digit(scanner_.peek(1 + negative))) return 0;
        scanner_.move_to(scanner_.offset() + 1 + negative);
        int power = 0;
        while (is_digit(scanner_.peek())) power = std::min(power * 10 + (scanner_.next() - '0'), most_exponent);
        return negative ? -power : power;
    }

    Operand scaled(Operand operand, int decimals) {
        if (decimals > most_decimals)
            scanner_.fail(operand.offset, "this needs more than " + count_of(most_decimals, "decimal"), "simplify it");
        if (operand.decimals == decimals) return operand;
        const std::size_t at = operand.offset;
        const Operand factor =
            fold(Operator::power, {constant_operand(at, 10), constant_operand(at, decimals - operand.decimals)}, at);
        operand = fold(Operator::multiply, {operand, factor}, at);
        operand.decimals = decimals;
        return operand;
    }

    void count_operator(std::size_t at) {
        if (++operators_ <= max_expression_operators) return;
        scanner_.fail(at,
                      "the expression is too long: operators nest deeper than the limit of " +
                          std::to_string(max_expression_operators),
                      "simplify it");
    }

    /// Checks the operands' types, and brings reals to one scale.
    Operand combine(Operator kind, std::vector<Operand> operands, std::optional<std::size_t> offset = {}) {
        const std::size_t at = offset.value_or(operands.front().offset);
        count_operator(at);
        const bool divides = kind == Operator::divide || kind == Operator::remainder;
        for (Operand& operand : operands)
            operand =
                divides || kind == Operator::power || kind == Operator::gcd ? as_integer(operand) : as_number(operand);
        if (divides && operands[1].expression.kind == Operator::constant && operands[1].expression.value == 0)
            scanner_.fail(at, "division by zero", "change the divisor");
        int decimals = operands.front().decimals + operands.back().decimals;
        if (kind != Operator::multiply) {
            decimals = std::max(operands.front().decimals, operands.back().decimals);
            for (Operand& operand : operands) operand = scaled(operand, decimals);
        }
        Operand result = fold(kind, operands, at);
        result.decimals = kind < Operator::less ? decimals : 0;
        return result;
    }

    static Operand fold(Operator kind, const std::vector<Operand>& operands, std::size_t at) {
        Operand result{.offset = operands.front().offset, .expression = {kind}, .is_constant = true};
        for (const Operand& operand : operands) {
            result.expression.operands.push_back(operand.expression);
            result.is_constant &= operand.is_constant;
            if (!result.overflow) result.overflow = operand.overflow;
        }
        if (!result.is_constant) return result;
        // Only the whole must fit, as in 2^63-1.
        const auto value = evaluate_wide(result.expression, Bindings(0));
        if (value && *value == clamp_to_int(*value)) return constant_operand(result.offset, static_cast<Int>(*value));
        result.overflow = result.overflow.value_or(at);
        return result;
    }

    SpecScanner& scanner_;
    const SpecScope& scope_;
    bool is_condition_;
    int operators_ = 0;
    /// Where `take` last looked.
    std::size_t operator_offset_ = 0;
};

}  // namespace

Expression parse_expression(SpecScanner& scanner, const SpecScope& scope, int decimals) {
    return ExpressionParser(scanner, scope, false).bound(decimals);
}

Expression parse_condition(SpecScanner& scanner, const SpecScope& scope) {
    return ExpressionParser(scanner, scope, true).condition();
}

}  // namespace gavel

#include "spec/parse_value.hpp"

#include <set>

namespace gavel {
namespace {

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
    domain.low = parse_expression(scanner, scope, decimals);
    scanner.expect("..", range_remedy);
    domain.high = parse_expression(scanner, scope, decimals);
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
    return {ChoiceDomain{choices}, Expression(), constant_expression(std::ssize(choices) - 1)};
}

Domain parse_word(SpecScanner& scanner, const SpecScope& scope) {
    const Expression low = parse_expression(scanner, scope);
    const Expression high = scanner.take("..") ? parse_expression(scanner, scope) : low;
    scanner.expect_comma("give a length and the characters, as in string(n,a-z)");
    return {WordDomain{parse_alphabet(scanner)}, low, high};
}

}  // namespace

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
    } else if (scanner.take_call("pattern")) {
        const Pattern pattern = parse_pattern(scanner);
        domain = {PatternDomain{pattern, characters_of(pattern)}, constant_expression(pattern.lengths.low),
                  constant_expression(pattern.lengths.high)};
    } else if (scanner.take_call("brackets")) {
        const Expression length{
            Expression::Kind::multiply, 0, {constant_expression(2), parse_expression(scanner, scope)}};
        domain = {BracketsDomain{}, length, length};
    } else {
        return parse_range(scanner, scope);
    }
    scanner.expect_close("close the bracket");
    return domain;
}

}  // namespace gavel

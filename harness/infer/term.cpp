#include "infer/term.hpp"

#include <fmt/core.h>
#include <cmath>
#include <set>

namespace gavel {
namespace {

long double apply(Term::Kind kind, long double a, long double b) {
    using enum Term::Kind;
    switch (kind) {
        case add:
            return a + b;
        case subtract:
            return a - b;
        case multiply:
            return a * b;
        case divide:
            return a / b;
        case power:
            return std::pow(a, b);
        case remainder:
            return std::fmod(a, b);
        case min:
            return std::min(a, b);
        case max:
            return std::max(a, b);
        default:
            return std::abs(a);
    }
}

int precedence_of(const Term& term) {
    using enum Term::Kind;
    if (term.kind == add || term.kind == subtract || (term.is_number() && term.number < 0)) return 1;
    return term.kind == multiply || term.kind == divide || term.kind == remainder ? 2 : term.kind == power ? 3 : 4;
}

}  // namespace

bool Symbol::is_generic() const {
    return !subscript.empty() && std::string_view("ijk").find(subscript.front()) != std::string_view::npos &&
           subscript.find_first_not_of("ijk,+-0123456789") == std::string::npos;
}

Term Term::of(Kind kind, std::vector<Term> operands) {
    if (kind == Kind::sum || !std::ranges::all_of(operands, &Term::is_number))
        return {kind, 0, {}, std::move(operands)};
    const long double value = apply(kind, operands.front().number, operands.back().number);
    return of(std::isfinite(value) ? value : 0);
}

Term Term::plus(long double amount) const {
    if (is_number()) return of(number + amount);
    const bool has_constant = (kind == Kind::add || kind == Kind::subtract) && operands[1].is_number();
    if (has_constant) return operands[0].plus(amount + (kind == Kind::add ? operands[1].number : -operands[1].number));
    return amount == 0 ? *this : of(amount > 0 ? Kind::add : Kind::subtract, {*this, of(std::abs(amount))});
}

std::vector<Symbol> Term::symbols() const {
    std::vector<Symbol> all;
    if (is_symbol()) all.push_back(symbol);
    for (const Term& operand : operands) append(all, operand.symbols());
    return all;
}

Term Term::substituted(const std::function<Term(const Symbol&)>& replacement) const {
    if (operands.empty()) return is_symbol() ? replacement(symbol) : *this;
    std::vector<Term> parts;
    parts.reserve(operands.size());
    for (const Term& operand : operands) parts.push_back(operand.substituted(replacement));
    return of(kind, parts);
}

std::string number_text(long double value) {
    std::string text = fmt::format("{:.15f}", value);
    text.erase(text.find_last_not_of('0') + 1);
    if (!text.ends_with('.')) return text;
    text.pop_back();
    const std::size_t digits = text.find_last_not_of('0') + 1;
    const std::size_t zeros = text.size() - digits;
    return zeros >= 4 ? fmt::format("{}e{}", text.substr(0, digits), zeros) : value == 0 ? "0" : text;
}

std::string Term::text(const std::function<std::string(const Term&)>& name) const {
    if (is_number()) return number_text(number);
    if (is_symbol() || ((kind == Kind::size || kind == Kind::sum) && operands[0].is_symbol())) return name(*this);
    if (kind == Kind::size || kind == Kind::sum)
        return (kind == Kind::size ? "abs(" : "sum(") + operands[0].text(name) + ")";
    if (kind == Kind::min || kind == Kind::max)
        return fmt::format("{}({},{})", kind == Kind::min ? "min" : "max", operands[0].text(name),
                           operands[1].text(name));
    const auto part = [&](const Term& operand, int least) {
        return precedence_of(operand) >= least ? operand.text(name) : "(" + operand.text(name) + ")";
    };
    if (kind == Kind::subtract && operands[0].is_number() && operands[0].number == 0) return "-" + part(operands[1], 2);
    const char sign = "+-*/^%"[static_cast<int>(kind) - static_cast<int>(Kind::add)];
    return part(operands[0], precedence_of(*this) + (kind == Kind::power)) + sign +
           part(operands[1], precedence_of(*this) + 1);
}

std::string Term::text() const {
    return text([](const Term& term) {
        if (term.is_symbol()) return term.symbol.text();
        return term.kind == Kind::size ? "|" + term.operands[0].text() + "|" : "sum(" + term.operands[0].text() + ")";
    });
}

bool Term::is_equivalent(const Term& other) const {
    const auto value_of = [](const Symbol& name) {
        return of(3 + static_cast<long double>(std::hash<std::string>()(ascii_lower(name.text())) % 1000) / 100);
    };
    const Term a = substituted(value_of), b = other.substituted(value_of);
    return a.is_number() && b.is_number() && std::abs(a.number - b.number) < 1e-6;
}

const char* Relation::sign() const {
    return kind == Kind::less ? "<" : kind == Kind::at_most ? "<=" : kind == Kind::equal ? "==" : "!=";
}

}  // namespace gavel

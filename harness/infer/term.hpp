#pragma once

#include <functional>

#include "base/text.hpp"

namespace gavel {

/// A name in a statement, such as n, x_1 or a_i.
struct Symbol {
    std::string base;
    /// Empty, a number, a name, or an expression such as n-1 or i,j.
    std::string subscript{};

    /// Whether it stands for any element of a sequence, as a_i and a_{i,j} do.
    bool is_generic() const;
    std::string text() const { return subscript.empty() ? base : base + "_" + subscript; }
    auto operator<=>(const Symbol&) const = default;
};

/// A formula in a statement.
struct Term {
    /// `size` is |x|: a length or an absolute value. `sum` is over a sequence, or over all cases.
    enum class Kind { number, symbol, add, subtract, multiply, divide, power, remainder, min, max, size, sum };

    Kind kind = Kind::number;
    /// Exact for any 64-bit integer.
    long double number = 0;
    Symbol symbol{};
    std::vector<Term> operands{};

    static Term of(long double value) { return {Kind::number, value}; }
    static Term of(Symbol name) { return {Kind::symbol, 0, std::move(name)}; }
    /// Works constants out.
    static Term of(Kind kind, std::vector<Term> operands);

    bool is_number() const { return kind == Kind::number; }
    bool is_symbol() const { return kind == Kind::symbol; }
    /// The term plus a constant, as simply as it can be written.
    Term plus(long double amount) const;
    std::vector<Symbol> symbols() const;
    /// The term with each symbol replaced.
    Term substituted(const std::function<Term(const Symbol&)>& replacement) const;
    /// As a spec writes it. `name` gives the text of a symbol, or of |symbol| and of its sum.
    std::string text(const std::function<std::string(const Term&)>& name) const;
    std::string text() const;
    /// Whether the two have the same value whatever their symbols are, in either letter case.
    bool is_equivalent(const Term& other) const;
};

/// Short for round numbers, as in 2e5.
std::string number_text(long double value);

/// A comparison in a statement.
struct Relation {
    enum class Kind { less, at_most, equal, unequal };

    Term left;
    Kind kind;
    Term right;
    /// The index of its sentence.
    std::size_t sentence = 0;
    /// It only follows from others in its chain.
    bool is_implied = false;
    /// It is in a sentence with "if", so it need not always hold.
    bool is_conditional = false;

    const char* sign() const;
    std::string text() const { return left.text() + sign() + right.text(); }
};

}  // namespace gavel

#pragma once

#include "infer/formulas.hpp"

namespace gavel {

/// A value that the input is said to have, in the order of the input.
struct Mention {
    /// A sequence has the subscript i.
    Symbol symbol;
    std::size_t sentence = 0;
    /// How many there are side by side, and how many lines have one, where the text says.
    std::optional<Term> length{};
    std::optional<Term> rows{};
    /// It is plainly a part of the input: in a format block, or just after a word such as "integers".
    bool is_declared = false;
    bool is_word = false;

    /// It stands for a whole query or case.
    bool is_placeholder() const { return contains_any(ascii_lower(symbol.base), {"query", "case", "test"}); }
};

/// One form of a query, such as "1 l r".
struct QueryForm {
    std::string literal;
    std::vector<Symbol> symbols;
};

/// A sentence in a form that phrases are easy to find in: lower case, with single spaces. A formula with a name is
/// $N, for `terms[N]`, a constant is #N, and a quoted text is @N.
struct Prose {
    std::string text;
    std::vector<Term> terms{};
    Strings quotes{};

    const Term& term(const std::string& token) const { return terms.at(*to_integer(token.substr(1))); }
};

/// What a statement, or a program's reading code, says of the input.
struct Statement {
    std::vector<Sentence> sentences{};
    /// One for each sentence, without its comparisons.
    std::vector<Prose> prose{};
    std::vector<Relation> relations{};
    std::vector<Mention> mentions{};
    std::vector<QueryForm> forms{};
    /// The input starts with a number of cases.
    bool has_case_count = false;
    /// It has cases until its end, or until a line of zeros.
    bool has_open_cases = false;
    /// How it was read, where that is not certain.
    Strings guesses{};
};

Statement read_statement(std::string_view source);

/// The names that C, C++ or Python code reads from standard input.
std::vector<Mention> mentions_in_code(std::string_view source);

}  // namespace gavel

#pragma once

#include "infer/term.hpp"

namespace gavel {

/// One word, number, name or sign of a statement.
struct StatementToken {
    enum class Kind { word, number, symbol, relation, sign, ellipsis, quoted };

    Kind kind;
    /// A word is in lower case.
    std::string text;
    long double number = 0;
    Symbol symbol{};
    bool is_in_math = false;
    bool follows_space = false;
    /// A formula has ended since the token before.
    bool follows_math_end = false;

    bool is(std::string_view sign) const { return kind != Kind::quoted && kind != Kind::symbol && text == sign; }
};

using StatementTokens = std::vector<StatementToken>;

enum class Section { story, input, constraints, output, other };

struct Sentence {
    Section section;
    /// As a person would read it.
    std::string text;
    StatementTokens tokens;
    /// Which line of the plain text it is in.
    std::size_t paragraph = 0;
};

/// Splits the text that `plain_statement` gives. With no heading for the input, all of it counts as that section.
std::vector<Sentence> split_sentences(const std::string& text);

/// For a short text such as a subscript, in which every name is a symbol.
StatementTokens formula_tokens(std::string_view text);

/// The tokens of a quoted text, in which a short name is a symbol.
StatementTokens quoted_tokens(std::string_view text);

}  // namespace gavel

#pragma once

#include <functional>
#include "spec/expression.hpp"
#include "spec/scanner.hpp"

namespace gavel {

/// A regular expression whose repeats are all bounded.
struct Pattern {
    enum class Kind { character, sequence, alternatives, repetition };

    Kind kind = Kind::sequence;
    /// What a character may be, in order.
    std::string characters{};
    std::vector<Pattern> parts{};
    /// How often a repetition has its one part.
    Interval times{1, 1};
    /// Of the texts that match.
    Interval lengths{0, 0};
    /// The most steps that spelling takes when each repetition is at its least.
    Int least_steps = 1;
};

/// Reads a pattern in double quotes.
Pattern parse_pattern(SpecScanner& scanner);

bool matches(const Pattern& pattern, std::string_view text);

/// Every character that it may hold, in order.
std::string characters_of(const Pattern& pattern);

/// Makes the choices that turn a pattern into a text.
struct PatternChoices {
    /// Which of so many characters or alternatives.
    std::function<Int(Int count)> pick;
    std::function<Int(Interval times)> repeat;
};

/// A text that matches. Its choices add about `spare` characters at most to the shortest.
std::string spell(const Pattern& pattern, const PatternChoices& choices, Int spare);

}  // namespace gavel

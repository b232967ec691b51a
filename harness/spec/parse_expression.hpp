#pragma once

#include "spec/scanner.hpp"
#include "spec/syntax.hpp"

namespace gavel {

/// What an expression must know of a name.
struct SpecName {
    enum class Shape { unusable, variable, word, array, table };

    Shape shape = Shape::unusable;
    std::size_t slot = 0;
    int decimals = 0;
    /// Empty unless its values are choices.
    Strings choices{};
    bool has_characters = false;
};

/// The names in sight.
using SpecScope = std::map<std::string, SpecName>;

/// A bound or a length, without spaces. The bound of a real is multiplied by 10^decimals.
Expression parse_expression(SpecScanner& scanner, const SpecScope& scope, int decimals = 0);

/// It may have spaces, comparisons and logic.
Expression parse_condition(SpecScanner& scanner, const SpecScope& scope);

}  // namespace gavel

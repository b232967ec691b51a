#pragma once

#include "spec/scanner.hpp"
#include "spec/syntax.hpp"

namespace gavel {

/// The names in sight. Only those of single integers have a slot.
using SpecScope = std::map<std::string, std::optional<std::size_t>>;

Expression parse_expression(SpecScanner& scanner, const SpecScope& scope);

/// A bound on a real, times 10^decimals: a number such as -0.25, or an integer expression.
Expression parse_real_bound(SpecScanner& scanner, const SpecScope& scope, int decimals);

inline Expression constant_expression(Int value) {
    return {Expression::Kind::constant, value};
}

/// LOW..HIGH, prime(), real(), choice() or string().
Domain parse_domain(SpecScanner& scanner, const SpecScope& scope);

/// Characters and ranges such as a-z, up to a closing bracket, which it leaves.
std::string parse_alphabet(SpecScanner& scanner);

}  // namespace gavel

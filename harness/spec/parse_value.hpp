#pragma once

#include "spec/parse_expression.hpp"

namespace gavel {

/// LOW..HIGH, prime(), real(), choice(), string(), pattern() or brackets().
Domain parse_domain(SpecScanner& scanner, const SpecScope& scope);

/// Characters and ranges such as a-z, up to a closing bracket, which it leaves.
std::string parse_alphabet(SpecScanner& scanner);

}  // namespace gavel

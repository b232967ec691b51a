#pragma once

#include "spec/syntax.hpp"

namespace gavel {

/// Why a token is not legal.
struct TokenFault {
    /// Such as "above the upper bound 9".
    std::string message;
    /// The domain's bound that it is beyond, if any.
    const Expression* bound = nullptr;
};

/// Sets `value` to what the token stands for, or to a word's length.
std::optional<TokenFault> read_token(std::string_view token, const Domain& domain, Interval bounds, Int& value);

std::string token_text(const Domain& domain, Int value);

/// Short and printable, in quotes.
std::string quoted_token(std::string_view token);

}  // namespace gavel

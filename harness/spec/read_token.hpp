#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "spec/syntax.hpp"

namespace gavel {

/// Sets `value` to what the token stands for, or to a word's length. Returns why the token is not legal, as in
/// "above the upper bound 9", or an empty string.
std::string read_token(std::string_view token, const Domain& domain, Interval bounds, std::int64_t& value);

}  // namespace gavel

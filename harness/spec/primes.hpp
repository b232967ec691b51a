#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "spec/syntax.hpp"

namespace gavel {

bool is_prime(std::int64_t number);

std::optional<std::int64_t> first_prime(Interval range);
std::optional<std::int64_t> last_prime(Interval range);

/// In order. It takes a bit of memory for each number of the range.
std::vector<std::int64_t> primes_in(Interval range);

}  // namespace gavel

#pragma once

#include "spec/syntax.hpp"

namespace gavel {

bool is_prime(Int number);

OptionalInt first_prime(Interval range);
OptionalInt last_prime(Interval range);

/// In order. It takes a bit of memory for each number of the range.
Numbers primes_in(Interval range);

}  // namespace gavel

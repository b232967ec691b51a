#pragma once

#include "spec/syntax.hpp"

namespace gavel {

bool is_prime(Int number);

OptionalInt first_prime(Interval range);
OptionalInt last_prime(Interval range);
/// The first from `start` up, or else the last before it.
OptionalInt nearest_prime(Int start, Interval range);

/// The x from 0 with a x^2 + b x + c = 0 modulo an odd prime. None if every x would do. The others are from 0 too.
Numbers quadratic_roots(Int a, Int b, Int c, Int prime);

/// In order. It takes a bit of memory for each number of the range.
Numbers primes_in(Interval range);

}  // namespace gavel

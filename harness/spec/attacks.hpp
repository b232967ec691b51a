#pragma once

#include "spec/random.hpp"

namespace gavel {

// Inputs that are known to defeat common algorithms. Numbers may lie outside the range, for the caller to clamp.

/// A number at which programs tend to slip, or one next to it.
Int special_number(SpecRandom& random, Interval range);

/// A prime near the top of the range, or a square or product of large ones, on which trial division is slowest.
Int hard_to_factor(SpecRandom& random, Interval range);

/// Keys that share a bucket of libstdc++'s unordered containers, or of a table whose size is one of `moduli` or a power
/// of two, or that lie on one probe sequence of Python's dict.
/// Successive variants take these in turn.
Numbers colliding_keys(std::uint64_t variant, Interval range, Int count, const Numbers& moduli);

/// The ranks, from 0, on which quicksort is quadratic if its pivot is the middle element, or else the median of three.
Numbers quicksort_killer(Int count, bool middle_pivot);

inline bool thue_morse(std::uint64_t index) {
    return __builtin_parityll(index);
}

/// One of two different multisets from 0 up, whose sums of powers are equal up to the logarithm of their size.
Numbers equal_power_sums(Int count, Int largest, bool second);

/// A polynomial hash. A modulus of 0 stands for 2^64.
struct PolynomialHash {
    std::uint64_t base = 0;
    std::uint64_t modulus = 0;
};

/// Two different words of one length on which each of the hashes agrees, if it finds any.
std::optional<std::pair<std::string, std::string>> colliding_words(SpecRandom& random, const std::string& alphabet,
                                                                   const std::vector<PolynomialHash>& hashes);

}  // namespace gavel

#include "spec/primes.hpp"

namespace gavel {
namespace {

std::uint64_t times(std::uint64_t a, std::uint64_t b, std::uint64_t modulus) {
    return modulus >> 32 ? static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b % modulus) : a * b % modulus;
}

std::uint64_t power_modulo(std::uint64_t base, std::uint64_t exponent, std::uint64_t modulus) {
    std::uint64_t power = 1;
    for (; exponent; exponent >>= 1) {
        if (exponent & 1) power = times(power, base, modulus);
        base = times(base, base, modulus);
    }
    return power;
}

/// By Tonelli and Shanks.
std::optional<std::uint64_t> square_root_modulo(std::uint64_t square, std::uint64_t prime) {
    if (square == 0) return 0;
    if (power_modulo(square, prime / 2, prime) != 1) return std::nullopt;
    std::uint64_t non_square = 2;
    while (power_modulo(non_square, prime / 2, prime) == 1) ++non_square;
    int twos = __builtin_ctzll(prime - 1);
    const std::uint64_t odd = (prime - 1) >> twos;
    std::uint64_t factor = power_modulo(non_square, odd, prime);
    std::uint64_t root = power_modulo(square, odd / 2 + 1, prime);
    for (std::uint64_t error = power_modulo(square, odd, prime); error != 1; --twos) {
        const bool is_off = power_modulo(error, std::uint64_t{1} << (twos - 2), prime) != 1;
        if (is_off) root = times(root, factor, prime);
        factor = times(factor, factor, prime);
        if (is_off) error = times(error, factor, prime);
    }
    return root;
}

/// One round of the Miller-Rabin test.
bool passes(std::uint64_t odd, std::uint64_t base) {
    const int twos = __builtin_ctzll(odd - 1);
    std::uint64_t power = power_modulo(base, (odd - 1) >> twos, odd);
    if (power == 1) return true;
    for (int i = 0; i < twos; ++i) {
        if (power == odd - 1) return true;
        power = times(power, power, odd);
    }
    return false;
}

template <std::uint64_t... divisors>
bool has_other_divisor(std::uint64_t number) {
    return ((number % divisors == 0 && number != divisors) || ...);
}

}  // namespace

bool is_prime(Int number) {
    if (number < 2 || has_other_divisor<2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47>(number)) return false;
    if (has_other_divisor<53, 59, 61, 67, 71, 73, 79, 83, 89, 97>(number)) return false;
    if (number < 101 * 101) return true;
    const auto passes_all = [number](std::initializer_list<std::uint64_t> bases) {
        return std::ranges::all_of(bases, [number](std::uint64_t base) { return passes(number, base); });
    };
    // No composite of the size passes with these bases.
    return number < 4'759'123'141 ? passes_all({2, 7, 61})
                                  : passes_all({2, 325, 9375, 28178, 450775, 9780504, 1795265022});
}

OptionalInt first_prime(Interval range) {
    for (Int number = std::max<Int>(range.low, 2); number <= range.high; ++number) {
        if (is_prime(number)) return number;
        if (number == INT64_MAX) break;
    }
    return std::nullopt;
}

OptionalInt last_prime(Interval range) {
    for (Int number = range.high; number >= std::max<Int>(range.low, 2); --number) {
        if (is_prime(number)) return number;
    }
    return std::nullopt;
}

OptionalInt nearest_prime(Int start, Interval range) {
    const auto above = first_prime({start, range.high});
    return above ? above : last_prime({range.low, start});
}

Numbers quadratic_roots(Int a, Int b, Int c, Int prime) {
    const auto reduced = [&](Wide value) { return static_cast<Int>((value % prime + prime) % prime); };
    const auto quotient = [&](Wide dividend, Wide divisor) {
        return reduced(Wide{reduced(dividend)} * power_modulo(reduced(divisor), prime - 2, prime));
    };
    if (a == 0) return b == 0 ? Numbers() : Numbers{quotient(-c, b)};
    const auto root = square_root_modulo(reduced(Wide{b} * b - 4 * Wide{reduced(Wide{a} * c)}), prime);
    if (!root) return {};
    return {quotient(Wide{*root} - b, Wide{2} * a), quotient(-Wide{*root} - b, Wide{2} * a)};
}

Numbers primes_in(Interval range) {
    const Int low = std::max<Int>(range.low, 2);
    if (low > range.high) return {};
    const Int width = range.high - low + 1;
    std::vector<bool> composite(width);
    Int divisor = 2;
    for (; divisor <= std::min<Int>(width, 65536) && divisor * divisor <= range.high; ++divisor) {
        if (!is_prime(divisor)) continue;
        const Int first = std::max(divisor * divisor - low, (divisor - low % divisor) % divisor);
        for (Int i = first; i < width; i += divisor) composite[i] = true;
    }
    Numbers primes;
    for (Int i = 0; i < width; ++i) {
        if (!composite[i] && (low + i < divisor * divisor || is_prime(low + i))) primes.push_back(low + i);
    }
    return primes;
}

}  // namespace gavel

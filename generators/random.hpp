// What every generator needs: its arguments, and random numbers that are the same on every platform.
// The standard library's distributions and std::shuffle differ between implementations, so none is used.
// Draw at most once in a call's arguments or an operator's operands: compilers evaluate those in different orders.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace generator {

// The SplitMix64 sequence.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    // Uniform over low..high, both included. The range must hold fewer than 2^63 values.
    std::int64_t between(std::int64_t low, std::int64_t high) {
        const auto size = static_cast<std::uint64_t>(high - low) + 1;
        const std::uint64_t unbiased_end = UINT64_MAX - UINT64_MAX % size;
        std::uint64_t bits = next();
        while (bits >= unbiased_end) bits = next();
        return low + static_cast<std::int64_t>(bits % size);
    }

    bool coin() { return between(0, 1) == 1; }

    template <typename T>
    T pick(const std::vector<T>& items) {
        return items[between(0, static_cast<std::int64_t>(items.size()) - 1)];
    }

private:
    std::uint64_t state_;
};

[[noreturn]] inline void exit_with_usage(const char* usage) {
    std::fprintf(stderr, "usage: %s\n", usage);
    std::exit(2);
}

inline std::uint64_t number_argument(std::string_view text, const char* usage) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) exit_with_usage(usage);
    return number;
}

}  // namespace generator

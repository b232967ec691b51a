#pragma once

#include "spec/expression.hpp"

namespace gavel {

/// One less than the number of values in a range that is not empty.
inline std::uint64_t extent(Interval range) {
    return static_cast<std::uint64_t>(range.high) - static_cast<std::uint64_t>(range.low);
}

/// SplitMix64, with distributions that give the same values on every platform, as the standard library's do not.
class SpecRandom {
public:
    explicit SpecRandom(std::uint64_t seed) : state_(seed) { state_ = bits(); }

    std::uint64_t bits() {
        std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return mixed ^ mixed >> 31;
    }

    std::uint64_t up_to(std::uint64_t most) {
        if (most == 0) return 0;
        const std::uint64_t mask = UINT64_MAX >> __builtin_clzll(most);
        std::uint64_t value = bits() & mask;
        while (value > most) value = bits() & mask;
        return value;
    }

    /// Each number of binary digits is as likely as any other.
    std::uint64_t logarithmic(std::uint64_t most) {
        return most ? up_to(most >> up_to(63 - __builtin_clzll(most))) : 0;
    }

    Int within(Interval range) { return static_cast<Int>(range.low + up_to(extent(range))); }

    bool one_in(std::uint64_t times) { return up_to(times - 1) == 0; }

    template <class Values>
    auto pick(const Values& values) {
        return *(std::begin(values) + up_to(std::size(values) - 1));
    }

    template <class Values>
    void shuffle(Values& values) {
        for (std::size_t size = values.size(); size > 1; --size) std::swap(values[size - 1], values[up_to(size - 1)]);
    }

private:
    std::uint64_t state_;
};

/// A seed that depends on both.
inline std::uint64_t mix_seeds(std::uint64_t first, std::uint64_t second) {
    return SpecRandom(SpecRandom(first).bits() + second).bits();
}

/// Adds draws until there are `count` different values. It ends soon if most draws are new.
template <class Value, class Draw>
void top_up_distinct(std::vector<Value>& values, std::size_t count, const Draw& draw) {
    std::size_t sorted = 0;
    do {
        while (values.size() < count) values.push_back(draw());
        std::sort(values.begin() + sorted, values.end());
        std::inplace_merge(values.begin(), values.begin() + sorted, values.end());
        values.erase(std::unique(values.begin(), values.end()), values.end());
        sorted = values.size();
    } while (sorted < count);
}

}  // namespace gavel

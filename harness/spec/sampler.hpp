#pragma once

#include "spec/graph.hpp"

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
    void shuffle(Values& values) {
        for (std::size_t size = values.size(); size > 1; --size) std::swap(values[size - 1], values[up_to(size - 1)]);
    }

private:
    std::uint64_t state_;
};

/// How values lie in their range.
enum class Spread { even, logarithmic, small, tiny, at_low, at_high, near_low, near_high, near_ends };

/// Chooses the values of one input.
class Sampler {
public:
    enum class Style { even, small, biased };

    Sampler(std::uint64_t seed, Style style);

    SpecRandom& random() { return random_; }
    bool is_biased() const { return style_ == Style::biased; }

    /// The range must hold a value of the domain.
    Int scalar(const Domain& domain, Interval range) { return value(domain, range, next_spread()); }

    /// Replaces `values` with `count` of the domain, in that order. False if too few are distinct.
    bool fill(Numbers& values, const Domain& domain, ArrayOrder order, Interval range, std::size_t count);

    std::string letters(const std::string& alphabet, std::size_t count);

private:
    Spread next_spread();
    Int integer(Interval range, Spread spread);
    Int prime(Interval range, Spread spread);
    Int value(const Domain& domain, Interval range, Spread spread);
    void fill_freely(Numbers& values, const Domain& domain, Interval range, std::size_t count);
    bool fill_distinct(Numbers& values, const Domain& domain, Interval range, std::size_t count);
    void arrange(Numbers& values);

    SpecRandom random_;
    Style style_;
    /// Most items of an input share it, as bugs often need everything large, or everything small.
    Spread usual_ = Spread::even;
};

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

/// For each vertex from 2, a parent with a lower number: a path, a star, a caterpillar, a broom or a bushier tree.
Numbers random_parents(SpecRandom& random, Int vertices);

/// The edges of a graph, which must be able to have that many. Without `shuffled`, labels and order
/// follow the shape, so that a path runs from vertex 1.
std::vector<VertexPair> random_edges(SpecRandom& random, GraphRules rules, Int vertices, Int count, bool shuffled);

}  // namespace gavel

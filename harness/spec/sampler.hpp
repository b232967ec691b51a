#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "spec/random.hpp"

namespace gavel {

/// How values lie in their range.
enum class Spread { even, logarithmic, small, tiny, at_low, at_high, near_low, near_high, near_ends };

/// Chooses the values of one input.
class Sampler {
public:
    enum class Style { even, small, hunting };

    Sampler(std::uint64_t seed, Style style);

    SpecRandom& random() { return random_; }
    bool is_hunting() const { return style_ == Style::hunting; }

    /// The range must hold a value of the domain.
    std::int64_t scalar(const Domain& domain, Interval range) { return value(domain, range, next_spread()); }

    /// Replaces `values` with `count` of the item's domain, in its order. False if too few are distinct.
    bool fill(std::vector<std::int64_t>& values, const SpecItem& item, Interval range, std::size_t count);

    std::string letters(const std::string& alphabet, std::size_t count);

private:
    Spread next_spread();
    std::int64_t integer(Interval range, Spread spread);
    std::int64_t value(const Domain& domain, Interval range, Spread spread);
    void fill_freely(std::vector<std::int64_t>& values, const Domain& domain, Interval range, std::size_t count);
    bool fill_distinct(std::vector<std::int64_t>& values, const Domain& domain, Interval range, std::size_t count);
    void arrange(std::vector<std::int64_t>& values);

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

}  // namespace gavel

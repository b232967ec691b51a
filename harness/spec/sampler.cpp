#include "spec/sampler.hpp"

#include "spec/primes.hpp"

namespace gavel {
namespace {

Int nearest_zero(Interval range) {
    return std::clamp<Int>(0, range.low, range.high);
}

}  // namespace

Interval around(Int centre, std::uint64_t distance, Interval range) {
    return {static_cast<Int>(centre - std::min(distance, extent({range.low, centre}))),
            static_cast<Int>(centre + std::min(distance, extent({centre, range.high})))};
}

Interval Sampler::capped(Interval range, Int cap) {
    was_capped_ |= range.high > std::max(cap, range.low);
    return {range.low, std::clamp(cap, range.low, range.high)};
}

Int Sampler::size(Interval range, bool /*counts_cases*/) {
    range = capped(range, size_cap_);
    if (at_cap_) return range.high;
    if (extent(range) >= 16 && random_.one_in(8)) return random_.one_in(2) ? range.low : range.high;
    return random_.within(range);
}

Int Sampler::integer(Interval range, Spread spread) {
    switch (spread) {
        case Spread::even:
            // A narrow range reaches its bounds unaided.
            if (extent(range) < 64 || !random_.one_in(32)) return random_.within(range);
            return random_.one_in(2) ? range.low : range.high;
        case Spread::logarithmic:
            return random_.within(around(nearest_zero(range), random_.logarithmic(extent(range)), range));
        case Spread::small:
            return random_.within(around(nearest_zero(range), 20, range));
        case Spread::tiny:
            return random_.within(around(nearest_zero(range), 3, range));
        case Spread::at_low:
            return range.low;
        case Spread::at_high:
            return range.high;
        case Spread::near_low:
        case Spread::near_high:
        case Spread::near_ends:
            break;
    }
    const bool is_low = spread == Spread::near_low || (spread == Spread::near_ends && random_.one_in(2));
    return random_.within(around(is_low ? range.low : range.high, nearness_, range));
}

Int Sampler::value(const Domain& domain, Interval range, Spread spread) {
    if (std::holds_alternative<ChoiceDomain>(domain.kind) && spread <= Spread::small) return random_.within(range);
    if (!domain.only_primes()) return integer(range, spread);
    range.low = std::max<Int>(range.low, 2);
    return *nearest_prime(integer(range, spread), range);
}

bool Sampler::fill_distinct(Numbers& values, const Domain& domain, Interval range, std::size_t count, Spread spread) {
    const bool of_primes = domain.only_primes();
    if (of_primes) range.low = std::max<Int>(range.low, 2);
    if (!of_primes && spread != Spread::even && spread != Spread::logarithmic && spread != Spread::near_ends) {
        const std::uint64_t slack = spread == Spread::small ? 20 : random_.logarithmic(count);
        range = around(integer(range, spread), count - 1 + slack, range);
    }
    // In a wider range, well under half of the values are needed. Primes lie about 0.7 times their bits apart.
    const std::uint64_t crowded = of_primes ? 2 * count * (64 - __builtin_clzll(range.high)) + 4000 : 3 * count;
    if (extent(range) > crowded) {
        while (values.size() < count) values.push_back(value(domain, range, spread));
        top_up_distinct(values, count, [&] { return value(domain, range, Spread::even); });
    } else if (of_primes) {
        values = primes_in(range);
    } else {
        values.resize(extent(range) + 1);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = range.low + static_cast<Int>(i);
    }
    if (values.size() < count) return false;
    random_.shuffle(values);
    values.resize(count);
    return true;
}

bool Sampler::fill(Numbers& values, const Domain& domain, ArrayOrder order, Interval range, std::size_t count) {
    values.clear();
    if (order.distinct && count > 0 && !fill_distinct(values, domain, range, count, spread())) return false;
    while (values.size() < count) values.push_back(value(domain, range, spread()));
    if (order.sorted) std::ranges::sort(values);
    return true;
}

std::string Sampler::letters(const std::string& alphabet, std::size_t count, std::size_t /*width*/) {
    std::string text(count, ' ');
    for (char& letter : text) letter = random_.pick(alphabet);
    return text;
}

std::vector<VertexPair> Sampler::edges(GraphRules rules, Int vertices, Int count) {
    std::vector<VertexPair> edges = random_edges(random_, rules, vertices, count);
    shuffle_graph(random_, edges, rules, vertices);
    return edges;
}

}  // namespace gavel

#include "spec/sampler.hpp"

#include <array>
#include <numeric>

#include "spec/primes.hpp"

namespace gavel {
namespace {

Spread any_spread(SpecRandom& random) {
    using enum Spread;
    constexpr std::array mix{even,  even, even, even,   logarithmic, logarithmic, logarithmic, small,
                             small, tiny, tiny, at_low, at_high,     near_low,    near_high,   near_ends};
    return mix[random.up_to(mix.size() - 1)];
}

/// The part of `range` that is at most `distance` from `centre`.
Interval around(Int centre, std::uint64_t distance, Interval range) {
    return {static_cast<Int>(centre - std::min(distance, extent({range.low, centre}))),
            static_cast<Int>(centre + std::min(distance, extent({centre, range.high})))};
}

Int nearest_zero(Interval range) {
    return std::clamp<Int>(0, range.low, range.high);
}

enum class Shape { path, star, caterpillar, broom, binary, deep, bushy };

Int parent_in(Shape shape, SpecRandom& random, Int vertex, Int spine) {
    switch (shape) {
        case Shape::path:
            return vertex - 1;
        case Shape::star:
            return 1;
        case Shape::caterpillar:
            return vertex <= spine ? vertex - 1 : random.within({1, spine});
        case Shape::broom:
            return std::min(vertex - 1, spine);
        case Shape::binary:
            return vertex / 2;
        case Shape::deep:
            return random.within({std::max<Int>(vertex - 4, 1), vertex - 1});
        case Shape::bushy:
            break;
    }
    return random.within({1, vertex - 1});
}

/// `edges` is sorted.
void add_from_all_pairs(SpecRandom& random, std::vector<VertexPair>& edges, Int vertices, std::size_t count,
                        bool both_ways) {
    std::vector<VertexPair> unused;
    auto used = edges.begin();
    for (Int u = 1; u <= vertices; ++u) {
        for (Int v = both_ways ? 1 : u + 1; v <= vertices; ++v) {
            if (used != edges.end() && *used == VertexPair{u, v}) {
                ++used;
            } else if (u != v) {
                unused.emplace_back(u, v);
            }
        }
    }
    random.shuffle(unused);
    edges.insert(edges.end(), unused.begin(), unused.begin() + static_cast<std::ptrdiff_t>(count - edges.size()));
}

void relabel(SpecRandom& random, std::vector<VertexPair>& edges, Int vertices) {
    if (vertices / 4 > std::ssize(edges)) {
        // Too many vertices to list. These edges are scattered already, so turning the labels round is enough.
        const Int turn = random.within({0, vertices - 1});
        const auto turned = [&](Int vertex) { return vertex > turn ? vertex - turn : vertices - turn + vertex; };
        for (VertexPair& edge : edges) edge = {turned(edge.first), turned(edge.second)};
        return;
    }
    Numbers labels(vertices);
    std::iota(labels.begin(), labels.end(), 1);
    random.shuffle(labels);
    for (VertexPair& edge : edges) edge = {labels[edge.first - 1], labels[edge.second - 1]};
}

}  // namespace

Sampler::Sampler(std::uint64_t seed, Style style) : random_(seed), style_(style) {
    if (style != Style::even) usual_ = is_biased() ? any_spread(random_) : Spread::small;
}

Spread Sampler::next_spread() {
    return is_biased() && random_.one_in(3) ? any_spread(random_) : usual_;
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
            return random_.within(around(nearest_zero(range), is_biased() ? 100 : 20, range));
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
    return random_.within(around(is_low ? range.low : range.high, random_.logarithmic(16), range));
}

Int Sampler::value(const Domain& domain, Interval range, Spread spread) {
    return visit_cases(
        domain.kind, [&](IntegerDomain) { return integer(range, spread); },
        [&](PrimeDomain) { return prime(range, spread); }, [&](RealDomain) { return integer(range, spread); },
        [&](const ChoiceDomain&) { return is_biased() ? integer(range, spread) : random_.within(range); },
        [&](const WordDomain&) { return integer(range, spread); });
}

Int Sampler::prime(Interval range, Spread spread) {
    range.low = std::max<Int>(range.low, 2);
    const Int start = integer(range, spread);
    const auto above = first_prime({start, range.high});
    return above ? *above : *last_prime({range.low, start});
}

void Sampler::fill_freely(Numbers& values, const Domain& domain, Interval range, std::size_t count) {
    const Spread spread = next_spread();
    const std::size_t fresh = is_biased() && random_.one_in(4) ? 1 + random_.up_to(3) : count;
    const bool is_periodic = fresh < count && random_.one_in(3);
    values.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] =
            i < fresh ? value(domain, range, spread) : values[is_periodic ? i - fresh : random_.up_to(fresh - 1)];
    }
    if (!is_biased() || !random_.one_in(6)) return;
    const Int outlier = value(domain, range, any_spread(random_));
    values[random_.up_to(count - 1)] = outlier;
}

bool Sampler::fill_distinct(Numbers& values, const Domain& domain, Interval range, std::size_t count) {
    const bool of_primes = domain.only_primes();
    const Spread spread = next_spread();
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

void Sampler::arrange(Numbers& values) {
    if (!is_biased() || random_.one_in(2)) return;
    const bool in_runs = random_.one_in(3);
    auto start = values.begin();
    while (start != values.end()) {
        const auto end = in_runs ? start + random_.within({1, values.end() - start}) : values.end();
        std::sort(start, end);
        if (random_.one_in(2)) std::reverse(start, end);
        start = end;
    }
    if (random_.one_in(4)) std::swap(values.back(), values[random_.up_to(values.size() - 1)]);
}

bool Sampler::fill(Numbers& values, const Domain& domain, ArrayOrder order, Interval range, std::size_t count) {
    values.clear();
    if (count == 0) return true;
    if (!order.distinct) {
        fill_freely(values, domain, range, count);
    } else if (!fill_distinct(values, domain, range, count)) {
        return false;
    }
    if (order.sorted) {
        std::ranges::sort(values);
    } else {
        arrange(values);
    }
    return true;
}

std::string Sampler::letters(const std::string& alphabet, std::size_t count) {
    std::string text(count, ' ');
    if (!is_biased() || count == 0) {
        for (char& letter : text) letter = alphabet[random_.up_to(alphabet.size() - 1)];
        return text;
    }
    Numbers indices;
    fill_freely(indices, {}, {0, std::ssize(alphabet) - 1}, count);
    if (random_.one_in(2)) arrange(indices);
    std::ranges::transform(indices, text.begin(), [&](Int index) { return alphabet[index]; });
    if (random_.one_in(8)) std::copy_n(text.begin(), count / 2, text.rbegin());
    return text;
}

Numbers random_parents(SpecRandom& random, Int vertices) {
    const auto shape = static_cast<Shape>(std::min<std::uint64_t>(random.up_to(7), static_cast<int>(Shape::bushy)));
    const Int spine = random.within({vertices / 4 + 1, vertices / 2 + 1});
    Numbers parents;
    for (Int vertex = 2; vertex <= vertices; ++vertex) parents.push_back(parent_in(shape, random, vertex, spine));
    return parents;
}

std::vector<VertexPair> random_edges(SpecRandom& random, GraphRules rules, Int vertices, Int count, bool shuffled) {
    std::vector<VertexPair> edges;
    if (count == 0) return edges;
    // Other edges run from the lower vertex until they are relabelled, which keeps an acyclic graph so.
    const bool both_ways = rules.directed && !rules.acyclic;
    if (rules.connected || (count >= vertices - 1 && random.one_in(3))) {
        const bool mixed = both_ways && random.one_in(2);
        for (const Int parent : random_parents(random, vertices)) {
            VertexPair& edge = edges.emplace_back(parent, std::ssize(edges) + 2);
            if (mixed && random.one_in(2)) std::swap(edge.first, edge.second);
        }
    }
    if (std::ssize(edges) < count && most_edges(rules, vertices) <= 3 * count) {
        std::ranges::sort(edges);
        add_from_all_pairs(random, edges, vertices, count, both_ways);
    } else if (std::ssize(edges) < count) {
        top_up_distinct(edges, count, [&] {
            const Int u = random.within({1, vertices}), other = random.within({1, vertices - 1});
            const Int v = other + (other >= u);
            return both_ways || u < v ? VertexPair{u, v} : VertexPair{v, u};
        });
    }
    if (!shuffled) return edges;
    relabel(random, edges, vertices);
    random.shuffle(edges);
    for (VertexPair& edge : edges) {
        if (!rules.directed && random.one_in(2)) std::swap(edge.first, edge.second);
    }
    return edges;
}

}  // namespace gavel

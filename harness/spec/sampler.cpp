#include "spec/sampler.hpp"

#include <array>

#include "spec/primes.hpp"

namespace gavel {
namespace {

using Order = SpecItem::Order;

Spread any_spread(SpecRandom& random) {
    using enum Spread;
    constexpr std::array mix{even,  even, even, even,   logarithmic, logarithmic, logarithmic, small,
                             small, tiny, tiny, at_low, at_high,     near_low,    near_high,   near_ends};
    return mix[random.up_to(mix.size() - 1)];
}

/// The part of `range` that is at most `distance` from `centre`.
Interval around(std::int64_t centre, std::uint64_t distance, Interval range) {
    return {static_cast<std::int64_t>(centre - std::min(distance, extent({range.low, centre}))),
            static_cast<std::int64_t>(centre + std::min(distance, extent({centre, range.high})))};
}

std::int64_t nearest_zero(Interval range) {
    return std::clamp<std::int64_t>(0, range.low, range.high);
}

}  // namespace

Sampler::Sampler(std::uint64_t seed, Style style) : random_(seed), style_(style) {
    if (style != Style::even) usual_ = is_hunting() ? any_spread(random_) : Spread::small;
}

Spread Sampler::next_spread() {
    return is_hunting() && random_.one_in(3) ? any_spread(random_) : usual_;
}

std::int64_t Sampler::integer(Interval range, Spread spread) {
    switch (spread) {
        case Spread::even:
            // A narrow range reaches its bounds unaided.
            if (extent(range) < 64 || !random_.one_in(32)) return random_.within(range);
            return random_.one_in(2) ? range.low : range.high;
        case Spread::logarithmic:
            return random_.within(around(nearest_zero(range), random_.logarithmic(extent(range)), range));
        case Spread::small:
            return random_.within(around(nearest_zero(range), is_hunting() ? 100 : 20, range));
        case Spread::tiny:
            return random_.within(around(nearest_zero(range), 3, range));
        case Spread::at_low:
            return range.low;
        case Spread::at_high:
            return range.high;
        default:
            const bool is_low = spread == Spread::near_low || (spread == Spread::near_ends && random_.one_in(2));
            return random_.within(around(is_low ? range.low : range.high, random_.logarithmic(16), range));
    }
}

std::int64_t Sampler::value(const Domain& domain, Interval range, Spread spread) {
    if (domain.kind == Domain::Kind::choice && !is_hunting()) return random_.within(range);
    if (domain.kind != Domain::Kind::prime) return integer(range, spread);
    range.low = std::max<std::int64_t>(range.low, 2);
    const std::int64_t start = integer(range, spread);
    const auto above = first_prime({start, range.high});
    return above ? *above : *last_prime({range.low, start});
}

void Sampler::fill_freely(std::vector<std::int64_t>& values, const Domain& domain, Interval range, std::size_t count) {
    const Spread spread = next_spread();
    const std::size_t fresh = is_hunting() && random_.one_in(4) ? 1 + random_.up_to(3) : count;
    const bool is_periodic = fresh < count && random_.one_in(3);
    values.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] =
            i < fresh ? value(domain, range, spread) : values[is_periodic ? i - fresh : random_.up_to(fresh - 1)];
    }
    if (!is_hunting() || !random_.one_in(6)) return;
    const std::int64_t outlier = value(domain, range, any_spread(random_));
    values[random_.up_to(count - 1)] = outlier;
}

bool Sampler::fill_distinct(std::vector<std::int64_t>& values, const Domain& domain, Interval range,
                            std::size_t count) {
    const bool of_primes = domain.kind == Domain::Kind::prime;
    const Spread spread = next_spread();
    if (of_primes) range.low = std::max<std::int64_t>(range.low, 2);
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
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = range.low + static_cast<std::int64_t>(i);
    }
    if (values.size() < count) return false;
    random_.shuffle(values);
    values.resize(count);
    return true;
}

void Sampler::arrange(std::vector<std::int64_t>& values) {
    if (!is_hunting() || random_.one_in(2)) return;
    const bool in_runs = random_.one_in(3);
    for (auto start = values.begin(); start != values.end();) {
        const auto end = in_runs ? start + random_.within({1, values.end() - start}) : values.end();
        std::sort(start, end);
        if (random_.one_in(2)) std::reverse(start, end);
        start = end;
    }
    if (random_.one_in(4)) std::swap(values.back(), values[random_.up_to(values.size() - 1)]);
}

bool Sampler::fill(std::vector<std::int64_t>& values, const SpecItem& item, Interval range, std::size_t count) {
    values.clear();
    if (count == 0) return true;
    if (item.order == Order::any || item.order == Order::sorted) {
        fill_freely(values, item.domain, range, count);
    } else if (!fill_distinct(values, item.domain, range, count)) {
        return false;
    }
    if (item.order == Order::sorted || item.order == Order::increasing) {
        std::sort(values.begin(), values.end());
    } else {
        arrange(values);
    }
    return true;
}

std::string Sampler::letters(const std::string& alphabet, std::size_t count) {
    std::string text(count, ' ');
    if (!is_hunting() || count == 0) {
        for (char& letter : text) letter = alphabet[random_.up_to(alphabet.size() - 1)];
        return text;
    }
    std::vector<std::int64_t> indices;
    fill_freely(indices, {}, {0, std::ssize(alphabet) - 1}, count);
    if (random_.one_in(2)) arrange(indices);
    std::transform(indices.begin(), indices.end(), text.begin(), [&](std::int64_t index) { return alphabet[index]; });
    if (random_.one_in(8)) std::copy_n(text.begin(), count / 2, text.rbegin());
    return text;
}

}  // namespace gavel

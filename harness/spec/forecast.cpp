#include "spec/forecast.hpp"

#include <algorithm>

#include "spec/primes.hpp"

namespace gavel {
namespace {

using Wide = __int128_t;
using Kind = SpecItem::Kind;

std::int64_t capped(Wide values) {
    return static_cast<std::int64_t>(std::clamp<Wide>(values, 1, Forecast::countless));
}

Wide floor_quotient(Wide a, Wide b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

}  // namespace

Wide most_edges(const SpecItem& graph, std::int64_t vertices) {
    return Wide{vertices} * (vertices - 1) / (graph.directed && !graph.acyclic ? 1 : 2);
}

Interval Forecast::fit(Wide low, Wide high) {
    if ((low > INT64_MAX || high < INT64_MIN) && !overflowing_) overflowing_ = current_;
    const auto cut = [](Wide value) {
        return static_cast<std::int64_t>(std::clamp<Wide>(value, INT64_MIN, INT64_MAX));
    };
    return {cut(low), cut(high)};
}

Interval Forecast::quotient(Interval dividend, Interval divisor) {
    Wide low = Wide{INT64_MAX} + 1, high = INT64_MIN;
    for (const std::int64_t by : {divisor.low, divisor.high, std::int64_t{-1}, std::int64_t{1}}) {
        if (by == 0 || by < divisor.low || by > divisor.high) continue;
        for (const std::int64_t end : {dividend.low, dividend.high}) {
            low = std::min(low, floor_quotient(end, by));
            high = std::max(high, floor_quotient(end, by));
        }
    }
    const Interval result = fit(low, high);
    // Only zero divides. That is for `evaluate` to report, so it must not look like an empty range.
    return low > high ? Interval{} : result;
}

Interval Forecast::span(const Expression& expression) {
    using enum Expression::Kind;
    ++work_;
    if (expression.kind == constant) return {expression.value, expression.value};
    if (expression.kind == variable) return ranges_[expression.value];
    const Interval a = span(expression.operands.front());
    const Interval b = span(expression.operands.back());
    switch (expression.kind) {
        case add:
            return fit(Wide{a.low} + b.low, Wide{a.high} + b.high);
        case multiply: {
            const auto ends =
                std::minmax({Wide{a.low} * b.low, Wide{a.low} * b.high, Wide{a.high} * b.low, Wide{a.high} * b.high});
            return fit(ends.first, ends.second);
        }
        case divide:
            return quotient(a, b);
        case min:
            return {std::min(a.low, b.low), std::min(a.high, b.high)};
        case max:
            return {std::max(a.low, b.low), std::max(a.high, b.high)};
        default:
            return fit(Wide{a.low} - b.high, Wide{a.high} - b.low);
    }
}

std::optional<std::int64_t> Forecast::blocked(const SpecItem& item, const char* reason) {
    obstacle_ = {&item, reason};
    return std::nullopt;
}

std::optional<std::int64_t> Forecast::tokens(const SpecItem& item, Wide count) {
    const bool is_word = item.domain.kind == Domain::Kind::word;
    const Interval range{std::max(span(item.domain.low).low, is_word ? 0 : item.reach.low),
                         std::min(span(item.domain.high).high, item.reach.high)};
    if (count == 0) return 0;
    if (range.low > range.high) return blocked(item, "its range is empty");
    if (item.domain.kind == Domain::Kind::prime) {
        work_ += range.low > INT32_MAX ? 1000 : 20;
        if (!first_prime(range)) return blocked(item, "its range has no prime");
    }
    const bool is_distinct = item.order == SpecItem::Order::distinct || item.order == SpecItem::Order::increasing;
    if (is_distinct && count > std::min<Wide>(Wide{range.high} - range.low + 1, item.most_distinct)) {
        return blocked(item, "its range has too few distinct values");
    }
    if (item.slot) ranges_[*item.slot] = range;
    return capped(Wide{capped(count)} * (is_word ? capped(range.low) : 1));
}

std::optional<std::int64_t> Forecast::edges(const SpecItem& item, Interval vertices) {
    std::int64_t count = vertices.low - 1;
    if (item.kind == Kind::graph) {
        const Interval asked = span(item.width);
        if (asked.high < 0) return blocked(item, "its number of edges is negative");
        count = std::max({asked.low, std::int64_t{0}, item.connected ? count : 0});
        if (count > asked.high) return blocked(item, "it has too few edges to be connected");
        if (count > most_edges(item, vertices.high)) return blocked(item, "it has more edges than pairs of vertices");
    }
    if (item.weighted && !tokens(item, count)) return std::nullopt;
    return capped(Wide{count} * (item.weighted ? 3 : 2));
}

std::optional<std::int64_t> Forecast::rounds(const SpecItem& item, std::int64_t count) {
    const std::int64_t most_rounds = span(item.count).high;
    const auto body = least_values(item.body);
    if (!body && count > 0) return std::nullopt;
    current_ = &item;
    for (const SumBound& sum : item.sums) {
        const std::int64_t term = body ? span(sum.term).low : 0;
        if (Wide{term} * (term < 0 ? most_rounds : count) > span(sum.most).high) {
            return blocked(item, "its least sum is above the bound");
        }
    }
    return capped(Wide{count} * (body.value_or(0) + 1));
}

std::optional<std::int64_t> Forecast::least_values(const SpecItem& item) {
    current_ = &item;
    if (item.kind == Kind::scalar) return tokens(item, 1);
    const bool needs_root = item.kind == Kind::tree || item.kind == Kind::parents;
    Interval count = span(item.count);
    count.low = std::max<std::int64_t>(count.low, needs_root);
    if (count.low > count.high) return blocked(item, needs_root ? "it has no vertex" : "its size is negative");
    if (item.kind == Kind::repeat) return rounds(item, count.low);
    if (item.kind == Kind::parents) return capped(count.low - 1);
    if (item.kind == Kind::tree || item.kind == Kind::graph) return edges(item, count);
    const Interval width = item.kind == Kind::matrix ? span(item.width) : Interval{1, 1};
    if (width.high < 0) return blocked(item, "its size is negative");
    const auto values = tokens(item, Wide{count.low} * std::max<std::int64_t>(width.low, 0));
    return values ? std::optional(capped(std::max(*values, count.low))) : std::nullopt;
}

std::optional<std::int64_t> Forecast::least_values(const SpecBlock& block, SpecPlace from) {
    std::int64_t total = 0;
    for (; from.line < block.size(); from = {from.line + 1, 0}) {
        for (const SpecLine& line = block[from.line]; from.item < line.size(); ++from.item) {
            const auto values = least_values(line[from.item]);
            if (!values) return std::nullopt;
            total = std::min(total + *values, countless);
        }
    }
    return total;
}

}  // namespace gavel

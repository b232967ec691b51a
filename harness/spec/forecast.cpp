#include "spec/forecast.hpp"

#include "spec/graph.hpp"
#include "spec/polygon.hpp"
#include "spec/primes.hpp"

namespace gavel {
namespace {

Int capped(Wide values) {
    return static_cast<Int>(std::clamp<Wide>(values, 1, Forecast::max_count));
}

/// The work of finding a prime within 32 bits, and beyond them.
constexpr Int small_prime_work = 20;
constexpr Int large_prime_work = 1000;

Interval product_of(Interval a, Interval b) {
    return {clamp_to_int(Wide{a.low} * b.low), clamp_to_int(Wide{a.high} * b.high)};
}

}  // namespace

std::nullopt_t Forecast::blocked(const ItemLabel& item, const char* reason) {
    obstacle_ = {&item, reason};
    return std::nullopt;
}

std::optional<Interval> Forecast::size(const ItemLabel& item, const Expression& expression, bool needs_root) {
    Interval range = span(expression);
    range.low = std::max<Int>(range.low, needs_root ? 1 : 0);
    if (range.empty()) return blocked(item, needs_root ? "it has no vertex" : "its size is negative");
    return range;
}

Interval Forecast::range_of(const Domain& domain) {
    return {std::max(span(domain.low).low, domain.is_word() ? 0 : INT64_MIN), span(domain.high).high};
}

OptionalInt Forecast::tokens(const ItemLabel& item, const Domain& domain, Interval range, Wide count) {
    if (count == 0) return 0;
    if (range.empty()) return blocked(item, "its range is empty");
    if (domain.only_primes()) {
        add_work(range.low > INT32_MAX ? large_prime_work : small_prime_work);
        if (!first_prime(range)) return blocked(item, "its range has no prime");
    }
    return capped(Wide{capped(count)} * (domain.counts_each_letter() ? capped(range.low) : 1));
}

OptionalInt Forecast::edges(const EdgeLines& item, Int count) {
    if (item.weight && !tokens(item, *item.weight, range_of(*item.weight), count)) return std::nullopt;
    return capped(Wide{count} * item.numbers_per_edge());
}

bool Forecast::assume_tokens(const NamedItem& item, Interval range, Interval count, bool is_array, bool distinct) {
    const std::string* alphabet = item.domain.traits().alphabet;
    const Interval size = alphabet ? product_of(range, count) : count;
    const Int marks = std::ssize(item.domain.marks());
    if (marks > 0 && size.high < marks) {
        blocked(item, "it is too small for the characters of once()");
        return false;
    }
    if (!item.is_used) return true;
    if (alphabet) {
        const auto [lowest, highest] = std::ranges::minmax(*alphabet + std::string(item.domain.marks()));
        range = {lowest, highest};
    }
    assume_sequence(item.slot, is_array ? count : size, size, range, distinct);
    return true;
}

OptionalInt Forecast::least_values_of(const WordItem& item) {
    Interval lengths = range_of(item.domain);
    if (!lengths.empty() && !assume_tokens(item, lengths, {1, 1}, false)) return std::nullopt;
    lengths.low = std::max(lengths.low, std::ssize(item.domain.marks()));
    return tokens(item, item.domain, lengths, 1);
}

OptionalInt Forecast::least_values_of(const VariableItem& item) {
    const Interval bounds = range_of(item.domain);
    const Interval range{std::max(bounds.low, item.feasible.low), std::min(bounds.high, item.feasible.high)};
    const auto values = tokens(item, item.domain, range, 1);
    if (values) assume(item.slot, range);
    return values;
}

OptionalInt Forecast::least_values_of(const ArrayItem& item) {
    const auto length = size(item, item.length);
    if (!length) return std::nullopt;
    const Interval range = range_of(item.domain);
    const auto values = tokens(item, item.domain, range, length->low);
    if (!values) return std::nullopt;
    const Wide available = std::clamp<Wide>(Wide{range.high} - range.low + 1, 0, item.most_distinct);
    if (item.order.distinct && length->low > available) return blocked(item, "its range has too few distinct values");
    if (!assume_tokens(item, range, *length, true, item.order.distinct)) return std::nullopt;
    return capped(*values);
}

OptionalInt Forecast::least_values_of(const MatrixItem& item) {
    const auto rows = size(item, item.rows);
    if (!rows) return std::nullopt;
    const auto columns = size(item, item.columns);
    if (!columns) return std::nullopt;
    const Interval range = range_of(item.domain);
    const auto values = tokens(item, item.domain, range, Wide{rows->low} * columns->low);
    if (!values || !assume_tokens(item, range, product_of(*rows, *columns), false)) return std::nullopt;
    return capped(std::max(*values, rows->low));
}

OptionalInt Forecast::least_values_of(const ParentsItem& item) {
    const auto vertices = size(item, item.vertices, true);
    return vertices ? capped(vertices->low - 1) : OptionalInt();
}

OptionalInt Forecast::least_values_of(const TreeItem& item) {
    const auto vertices = size(item, item.vertices, true);
    return vertices ? edges(item, vertices->low - 1) : OptionalInt();
}

OptionalInt Forecast::least_values_of(const GraphItem& item) {
    const auto vertices = size(item, item.vertices);
    if (!vertices) return std::nullopt;
    const Interval asked = span(item.edges);
    if (asked.high < 0) return blocked(item, "its number of edges is negative");
    const Int count = std::max<Int>({asked.low, 0, item.rules.connected ? vertices->low - 1 : 0});
    if (count > asked.high) return blocked(item, "it has too few edges to be connected");
    if (count > most_edges(item.rules, vertices->high))
        return blocked(item, "it has more edges than pairs of vertices");
    return edges(item, count);
}

OptionalInt Forecast::least_values_of(const PolygonItem& item) {
    const Interval corners = span(item.corners);
    if (corners.high < 3) return blocked(item, "it has fewer than 3 corners");
    const Interval range = range_of(item.coordinate);
    const Int fewest = std::max<Int>(corners.low, 3);
    if (fewest > most_corners(range, item.convex)) return blocked(item, "its range has no room for so many corners");
    return capped(Wide{2} * fewest);
}

OptionalInt Forecast::least_values_of(const ConditionItem& item) {
    return distance(item.condition) == 0 ? OptionalInt(0) : blocked(item, "no values meet the condition");
}

OptionalInt Forecast::least_values_of(const EitherItem& item) {
    OptionalInt least;
    std::vector<Interval> hulls(item.slots.size(), {INT64_MAX, INT64_MIN});
    for (const SpecBlock& form : item.forms) {
        for (const std::size_t slot : item.slots) assume(slot, {0, 0});
        const auto values = least_values(form);
        if (!values) continue;
        least = std::min(least.value_or(*values), *values);
        for (std::size_t i = 0; i < hulls.size(); ++i) {
            const Interval range = assumed(item.slots[i]);
            hulls[i] = {std::min(hulls[i].low, range.low), std::max(hulls[i].high, range.high)};
        }
    }
    for (std::size_t i = 0; least && i < hulls.size(); ++i) assume(item.slots[i], hulls[i]);
    return least;
}

Wide Forecast::most_keys(const SpecBlock& body, const RoundRule& rule) const {
    Wide keys = 1;
    for (const std::size_t index : rule.items) {
        const NamedItem& item = *as_named(body[index]);
        const Interval range = assumed(item.slot);
        Wide values = std::holds_alternative<VariableItem>(body[index]) ? Wide{range.high} - range.low + 1 : max_count;
        if (std::holds_alternative<WordItem>(body[index]) && range.high < 64) {
            const Wide letters = item.domain.traits().alphabet->size() + item.domain.marks().size();
            values = 0;
            for (Int length = range.low; length <= range.high; ++length)
                values += capped(apply_operator(Expression::Kind::power, letters, length).value_or(max_count));
        }
        keys = capped(keys * capped(values));
    }
    return keys;
}

OptionalInt Forecast::least_values_of(const RepeatItem& item) {
    const auto rounds = size(item, item.count);
    if (!rounds) return std::nullopt;
    // This second span counts as work, on which the bytes of a seeded input depend.
    const Int most_rounds = span(item.count).high;
    const auto body = least_values(item.body);
    if (!body && rounds->low > 0) return std::nullopt;
    for (const RoundRule& rule : item.rules) {
        if (body && rule.order.distinct && rounds->low > most_keys(item.body, rule))
            return blocked(item, "it has more rounds than distinct values");
    }
    for (const SumBound& sum : item.sums) {
        const Int term = body ? span(sum.term).low : 0;
        if (Wide{term} * (term < 0 ? most_rounds : rounds->low) > span(sum.most).high) {
            return blocked(item, "its least sum is above the bound");
        }
    }
    return capped(Wide{rounds->low} * (body.value_or(0) + 1));
}

OptionalInt Forecast::least_values(const SpecItem& item) {
    const auto values = std::visit([this](const auto& kind) { return least_values_of(kind); }, item);
    if (take_overflow() && !overflowing_) overflowing_ = &label_of(item);
    return values;
}

OptionalInt Forecast::least_values(const SpecBlock& block, std::size_t from) {
    Int total = 0;
    for (; from < block.size(); ++from) {
        const auto values = least_values(block[from]);
        if (!values) return std::nullopt;
        total = std::min(total + *values, max_count);
    }
    return total;
}

Wide Forecast::distance_of_rest(const SpecBlock& block, std::size_t from) {
    Wide total = 0;
    for (; from < block.size(); ++from) {
        const auto* condition = std::get_if<ConditionItem>(&block[from]);
        if (!condition && !least_values(block[from])) return total + 1;
        const Wide own = condition ? std::min<Wide>(distance(condition->condition), Wide{1} << 100) : 0;
        if (own > 0) blocked(*condition, "no values meet the condition");
        total += own;
    }
    return total;
}

}  // namespace gavel

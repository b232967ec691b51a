#include "spec/forecast.hpp"

#include "spec/graph.hpp"
#include "spec/primes.hpp"

namespace gavel {
namespace {

Int capped(Wide values) {
    return static_cast<Int>(std::clamp<Wide>(values, 1, Forecast::max_count));
}

/// Narrowing only helps generation, so it is skipped in a spec that is intricate enough to make it slow.
constexpr Int most_narrowing_work = 5'000'000;
constexpr int narrowing_steps = 200;
/// The work of finding a prime within 32 bits, and beyond them.
constexpr Int small_prime_work = 20;
constexpr Int large_prime_work = 1000;
constexpr Int most_sieving_work = 20'000'000;

/// Finds which variables are sizes, and which are used at all.
class RoleMarker {
public:
    explicit RoleMarker(std::size_t slots) : sizes_(slots), used_(slots) {}

    /// Goes backwards, since a name is used only after it is made.
    void mark_block(SpecBlock& block) {
        for (auto line = block.rbegin(); line != block.rend(); ++line) {
            for (auto item = line->rbegin(); item != line->rend(); ++item) {
                std::visit([this](auto& kind) { mark(kind); }, *item);
            }
        }
    }

private:
    void use(const Expression& expression, bool as_size = true) {
        if (expression.kind == Expression::Kind::variable) {
            used_[expression.value] = true;
            if (as_size) sizes_[expression.value] = true;
        }
        for (const Expression& operand : expression.operands) use(operand, as_size);
    }

    void use_bounds(const Domain& domain, bool as_size = false) {
        use(domain.low, as_size || domain.is_word());
        use(domain.high, as_size || domain.is_word());
    }

    void mark(ScalarItem& item) { use_bounds(item.domain); }

    void mark(VariableItem& item) {
        item.is_size = sizes_[item.slot];
        item.is_used = used_[item.slot];
        use_bounds(item.domain, item.is_size);
    }

    void mark(ArrayItem& item) {
        use(item.length);
        use_bounds(item.domain);
    }

    void mark(MatrixItem& item) {
        use(item.rows);
        use(item.columns);
        use_bounds(item.domain);
    }

    void mark(ParentsItem& item) { use(item.vertices); }

    void mark(TreeItem& item) {
        use(item.vertices);
        if (item.weight) use_bounds(*item.weight);
    }

    void mark(GraphItem& item) {
        use(item.vertices);
        use(item.edges);
        if (item.weight) use_bounds(*item.weight);
    }

    void mark(RepeatItem& item) {
        for (const SumBound& sum : item.sums) {
            use(sum.term, false);
            use(sum.most, false);
        }
        mark_block(item.body);
        use(item.count);
    }

    std::vector<bool> sizes_;
    std::vector<bool> used_;
};

/// Narrows each variable to the values that can be completed, and refuses a spec that has no legal input.
class Analyser {
public:
    Analyser(std::size_t slots, const SpecScanner& scanner) : forecast_(slots), scanner_(scanner) {}

    void narrow(SpecBlock& block) {
        for (std::size_t line = 0; line < block.size(); ++line) {
            for (std::size_t i = 0; i < block[line].size() && forecast_.work() < most_narrowing_work; ++i) {
                visit_cases(
                    block[line][i],
                    [&](VariableItem& item) {
                        narrow_variable(item, block, {line, i + 1});
                    },
                    [&](ArrayItem& item) { count_primes(item); }, [&](RepeatItem& item) { narrow(item.body); },
                    [](ScalarItem&) {}, [](MatrixItem&) {}, [](ParentsItem&) {}, [](TreeItem&) {}, [](GraphItem&) {});
            }
        }
    }

    void check(const SpecBlock& block, std::size_t slots) const {
        Forecast forecast(slots);
        Int total = 0;
        for (const SpecLine& line : block) {
            for (const SpecItem& item : line) {
                const auto values = forecast.least_values(item);
                if (const ItemLabel* overflowing = forecast.overflowing()) {
                    scanner_.fail(overflowing->offset,
                                  "a bound of " + overflowing->name + " overflows 64 bits or divides by zero",
                                  "narrow the ranges of the names that it uses");
                }
                if (!values) {
                    const Forecast::Obstacle& obstacle = forecast.obstacle();
                    scanner_.fail(obstacle.item->offset,
                                  "nothing is legal for " + obstacle.item->name + ": " + obstacle.reason,
                                  "check its bounds, and those of the names that it uses");
                }
                total += *values;
                if (total <= max_input_values) continue;
                scanner_.fail(label_of(item).offset,
                              "every input is larger than the limit of " + count_of(max_input_values, "value"),
                              "lower the size of " + label_of(item).name);
            }
        }
    }

private:
    void narrow_variable(VariableItem& item, const SpecBlock& block, SpecPlace next) {
        if (!item.is_used || !forecast_.least_values_of(item)) return;
        const Interval range = forecast_.assumed(item.slot);
        const auto allowed = allowed_part(range, narrowing_steps, [&](Interval part) {
            forecast_.assume(item.slot, part);
            return forecast_.least_values(block, next).has_value();
        });
        item.feasible = allowed.value_or(range);
        forecast_.assume(item.slot, item.feasible);
    }

    void count_primes(ArrayItem& item) {
        if (!item.domain.only_primes() || !(item.order.distinct || item.order.sorted)) return;
        const Interval range{std::max<Int>(forecast_.span(item.domain.low).low, 2),
                             forecast_.span(item.domain.high).high};
        if (range.empty()) return;
        // Above 32 bits the sieve leaves numbers that need a test each.
        const Wide effort = Wide{range.high - range.low} * (range.high >> 32 ? 20 : 1);
        if (effort > sieving_left_) return;
        sieving_left_ -= static_cast<Int>(effort);
        item.most_distinct = std::ssize(primes_in(range));
    }

    Forecast forecast_;
    const SpecScanner& scanner_;
    Int sieving_left_ = most_sieving_work;
};

}  // namespace

Interval Forecast::fit(Wide low, Wide high) {
    if ((low > INT64_MAX || high < INT64_MIN) && !overflowing_) overflowing_ = current_;
    return {clamp_to_int(low), clamp_to_int(high)};
}

Interval Forecast::quotient(Interval dividend, Interval divisor) {
    Wide low = Wide{INT64_MAX} + 1, high = INT64_MIN;
    for (const Int by : {divisor.low, divisor.high, Int{-1}, Int{1}}) {
        if (by == 0 || by < divisor.low || by > divisor.high) continue;
        for (const Int end : {dividend.low, dividend.high}) {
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
        case subtract:
            return fit(Wide{a.low} - b.high, Wide{a.high} - b.low);
        case constant:
        case variable:
            break;
    }
    return {};
}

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
        work_ += range.low > INT32_MAX ? large_prime_work : small_prime_work;
        if (!first_prime(range)) return blocked(item, "its range has no prime");
    }
    return capped(Wide{capped(count)} * (domain.is_word() ? capped(range.low) : 1));
}

OptionalInt Forecast::edges(const EdgeLines& item, Int count) {
    if (item.weight && !tokens(item, *item.weight, range_of(*item.weight), count)) return std::nullopt;
    return capped(Wide{count} * item.numbers_per_edge());
}

OptionalInt Forecast::least_values_of(const ScalarItem& item) {
    return tokens(item, item.domain, range_of(item.domain), 1);
}

OptionalInt Forecast::least_values_of(const VariableItem& item) {
    const Interval bounds = range_of(item.domain);
    const Interval range{std::max(bounds.low, item.feasible.low), std::min(bounds.high, item.feasible.high)};
    const auto values = tokens(item, item.domain, range, 1);
    if (values) ranges_[item.slot] = range;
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
    return capped(*values);
}

OptionalInt Forecast::least_values_of(const MatrixItem& item) {
    const auto rows = size(item, item.rows);
    if (!rows) return std::nullopt;
    const auto columns = size(item, item.columns);
    if (!columns) return std::nullopt;
    const auto values = tokens(item, item.domain, range_of(item.domain), Wide{rows->low} * columns->low);
    if (!values) return std::nullopt;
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

OptionalInt Forecast::least_values_of(const RepeatItem& item) {
    const auto rounds = size(item, item.count);
    if (!rounds) return std::nullopt;
    // This second span counts as work, on which the bytes of a seeded input depend.
    const Int most_rounds = span(item.count).high;
    const auto body = least_values(item.body);
    if (!body && rounds->low > 0) return std::nullopt;
    current_ = &item;
    for (const SumBound& sum : item.sums) {
        const Int term = body ? span(sum.term).low : 0;
        if (Wide{term} * (term < 0 ? most_rounds : rounds->low) > span(sum.most).high) {
            return blocked(item, "its least sum is above the bound");
        }
    }
    return capped(Wide{rounds->low} * (body.value_or(0) + 1));
}

OptionalInt Forecast::least_values(const SpecItem& item) {
    current_ = &label_of(item);
    return std::visit([this](const auto& kind) { return least_values_of(kind); }, item);
}

OptionalInt Forecast::least_values(const SpecBlock& block, SpecPlace from) {
    Int total = 0;
    for (std::size_t line = from.line; line < block.size(); ++line) {
        for (std::size_t i = line == from.line ? from.item : 0; i < block[line].size(); ++i) {
            const auto values = least_values(block[line][i]);
            if (!values) return std::nullopt;
            total = std::min(total + *values, max_count);
        }
    }
    return total;
}

void analyse_spec(Spec& spec, const SpecScanner& scanner) {
    RoleMarker(spec.slots).mark_block(spec.lines);
    Analyser analyser(spec.slots, scanner);
    // Before narrowing too, since the cause is plainer there.
    analyser.check(spec.lines, spec.slots);
    analyser.narrow(spec.lines);
    analyser.check(spec.lines, spec.slots);
}

}  // namespace gavel

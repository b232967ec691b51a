#include "spec/analyse.hpp"

#include "spec/forecast.hpp"
#include "spec/instance.hpp"
#include "spec/primes.hpp"

namespace gavel {
namespace {

/// Narrowing only helps generation, so it is skipped in a spec that is intricate enough to make it slow.
constexpr Int most_narrowing_work = 5'000'000;
constexpr int narrowing_steps = 200;
constexpr Int most_sieving_work = 20'000'000;

/// The tokens that a line starts with, if the spec leaves no choice about them.
std::optional<Terminator> terminator_at(const SpecBlock& block, std::size_t index) {
    Terminator terminator{"", true};
    for (; index < block.size() && layout_of(block[index]) != Layout::own_lines; ++index) {
        const auto* variable = std::get_if<VariableItem>(&block[index]);
        const auto is_constant = [](const Expression& bound) { return bound.kind == Expression::Kind::constant; };
        terminator.is_whole_line = variable && variable->hidden == VariableItem::Hidden::no &&
                                   is_constant(variable->domain.low) && is_constant(variable->domain.high) &&
                                   variable->domain.low.value == variable->domain.high.value;
        if (!terminator.is_whole_line) break;
        if (!terminator.text.empty()) terminator.text += ' ';
        write_token(terminator.text, variable->domain, variable->domain.low.value);
        if (variable->ends_line) break;
    }
    return terminator.text.empty() ? std::nullopt : std::optional(terminator);
}

/// Settles what depends on where an item stands in its line.
struct LineAnalyser {
    const SpecScanner& scanner;

    /// `is_last` says that no token follows the block in its line.
    void walk(SpecBlock& block, bool is_last) const {
        for (std::size_t i = block.size(); i-- > 0;) {
            is_last |= label_of(block[i]).ends_line;
            const auto* count = i > 0 ? std::get_if<VariableItem>(&block[i - 1]) : nullptr;
            visit_cases(
                block[i], [&](WordItem& word) { settle_word(word, is_last); },
                [&](ArrayItem& array) { settle_word(array, false); },
                [&](MatrixItem& matrix) { settle_word(matrix, false); },
                [&](RepeatItem& repeat) {
                    walk(repeat.body, true);
                    if (count && count->hidden == VariableItem::Hidden::rounds)
                        repeat.terminator = terminator_at(block, i + 1);
                },
                [&](EitherItem& either) {
                    for (SpecBlock& form : either.forms) walk(form, is_last);
                },
                [](VariableItem&) {}, [](VertexItem&) {}, [](PolygonItem&) {}, [](ConditionItem&) {});
            if (layout_of(block[i]) == Layout::own_lines) is_last = true;
            if (layout_of(block[i]) == Layout::tokens || std::holds_alternative<EitherItem>(block[i])) is_last = false;
        }
    }

    /// Anywhere but at the end of a line, an empty word or a space could not be told from the token after it.
    void settle_word(NamedItem& item, bool is_last) const {
        if (!item.domain.is_word()) return;
        if (item.domain.holds_spaces() && !is_last)
            scanner.fail(item.offset, item.name + " may hold spaces, so it must be one value that ends its line",
                         "put ; after it, or take the space out of its pattern");
        const Int shortest = is_last ? 0 : 1;
        Expression& low = item.domain.low;
        if (low.kind == Expression::Kind::constant) {
            low.value = std::max(low.value, shortest);
        } else if (!is_last) {
            low = Expression{Expression::Kind::max, 0, {low, constant_expression(shortest)}};
        }
    }
};

/// Finds which names are sizes, which are used at all, and what kinds of item the spec has.
class RoleMarker {
public:
    explicit RoleMarker(Spec& spec)
        : spec_(spec), sizes_(spec.slots), used_(spec.slots), ceilings_(spec.slots), case_counts_(spec.slots) {}

    /// Goes backwards, since a name is used only after it is made.
    void mark_block(SpecBlock& block) {
        for (auto item = block.rbegin(); item != block.rend(); ++item)
            std::visit([this](auto& kind) { mark(kind); }, *item);
    }

private:
    void use(const Expression& expression, bool as_size = true) {
        using enum Expression::Kind;
        if (expression.kind == variable || expression.kind >= element) used_[expression.value] = true;
        if (expression.kind == equals_sequence) used_[expression.operands[0].value] = true;
        if (expression.kind == variable && as_size) sizes_[expression.value] = true;
        for (const Expression& operand : expression.operands) use(operand, as_size && expression.kind < element);
    }

    void use_bounds(const Domain& domain, bool as_size = false) {
        use(domain.low, as_size || domain.is_word());
        use(domain.high, as_size || domain.is_word());
        note_ceilings(domain.high);
    }

    void note_ceilings(const Expression& bound) {
        using enum Expression::Kind;
        if (bound.kind == variable) ceilings_[bound.value] = true;
        if (bound.kind == subtract || bound.kind == divide) note_ceilings(bound.operands[0]);
        if (bound.kind != add && bound.kind != multiply && bound.kind != min && bound.kind != power) return;
        for (const Expression& part : bound.operands) note_ceilings(part);
    }

    /// What may not pass a size is a size too, as k is in where(k<=n).
    void spread_sizes(const Expression& condition, bool negated) {
        using enum Expression::Kind;
        if (condition.kind == logical_not) spread_sizes(condition.operands[0], !negated);
        if (condition.kind == logical_and && !negated) {
            for (const Expression& part : condition.operands) spread_sizes(part, false);
        }
        if (condition.kind != less) return;
        const Expression& lower = condition.operands[negated];
        const Expression& upper = condition.operands[!negated];
        if (lower.kind == variable && upper.kind == variable && sizes_[upper.value] && lower.value < upper.value)
            sizes_[lower.value] = true;
    }

    void mark_sequence(NamedItem& item) {
        for (std::size_t which = 0; which < measure_count; ++which) item.is_used |= used_[item.slot + which];
        use_bounds(item.domain);
        ++sized_items_;
        const bool is_pattern = std::holds_alternative<PatternDomain>(item.domain.kind);
        spec_.has_conditions |= item.is_used || is_pattern || !item.domain.marks().empty();
        spec_.may_be_ambiguous |= is_pattern;
    }

    void mark(VariableItem& item) {
        item.is_size = sizes_[item.slot];
        item.is_used = used_[item.slot];
        item.is_ceiling = ceilings_[item.slot] && depth_ == 0;
        item.counts_cases = case_counts_[item.slot];
        use_bounds(item.domain, item.is_size);
        spec_.may_be_ambiguous |= item.hidden != VariableItem::Hidden::no;
    }

    void mark(WordItem& item) { mark_sequence(item); }

    void mark(ArrayItem& item) {
        use(item.length);
        mark_sequence(item);
    }

    void mark(MatrixItem& item) {
        use(item.rows);
        use(item.columns);
        mark_sequence(item);
    }

    void mark(VertexItem& item) {
        use(item.vertices);
        ++sized_items_;
    }

    void mark(EdgeLines& item) {
        mark(static_cast<VertexItem&>(item));
        if (item.weight) use_bounds(*item.weight);
    }

    void mark(GraphItem& item) {
        use(item.edges);
        mark(static_cast<EdgeLines&>(item));
    }

    void mark(PolygonItem& item) {
        use(item.corners);
        use_bounds(item.coordinate);
        ++sized_items_;
    }

    void mark(ConditionItem& item) {
        use(item.condition, false);
        spread_sizes(item.condition, false);
        spec_.has_conditions = true;
    }

    void mark(RepeatItem& item) {
        for (const SumBound& sum : item.sums) {
            use(sum.term, false);
            use(sum.most, false);
        }
        for (const RoundRule& rule : item.rules) {
            for (const std::size_t index : rule.items) used_[as_named(item.body[index])->slot] = true;
        }
        spec_.has_conditions |= !item.rules.empty() || item.terminator;
        const std::size_t before = sized_items_++;
        ++depth_;
        mark_block(item.body);
        --depth_;
        item.has_cases = sized_items_ > before + 1;
        if (item.count.kind == Expression::Kind::variable) case_counts_[item.count.value] = item.has_cases;
        use(item.count);
    }

    void mark(EitherItem& item) {
        for (SpecBlock& form : item.forms) mark_block(form);
        spec_.has_conditions = true;
        spec_.may_be_ambiguous = true;
    }

    Spec& spec_;
    std::vector<bool> sizes_;
    std::vector<bool> used_;
    std::vector<bool> ceilings_;
    std::vector<bool> case_counts_;
    int depth_ = 0;
    std::size_t sized_items_ = 0;
};

/// `n; repeat n { x y }` has the shape of several cases, but is seldom that. So for rounds of one size, the name
/// decides.
void settle_case_count(Spec& spec) {
    auto* count = std::get_if<VariableItem>(&spec.items.front());
    auto* repeat = spec.items.size() > 1 ? std::get_if<RepeatItem>(&spec.items[1]) : nullptr;
    if (!count || !repeat || repeat->count.kind != Expression::Kind::variable) return;
    const std::string name = ascii_lower(count->name);
    count->counts_cases |=
        count->hidden == VariableItem::Hidden::no && (name.starts_with('t') || contains(name, "case"));
    repeat->has_cases = count->counts_cases;
}

/// Narrows each variable to the values that can be completed, and refuses a spec that has no legal input.
class Analyser {
public:
    Analyser(std::size_t slots, const SpecScanner& scanner) : forecast_(slots), scanner_(scanner) {}

    void narrow(SpecBlock& block) {
        for (std::size_t i = 0; i < block.size() && forecast_.work() < most_narrowing_work; ++i) {
            visit_cases(
                block[i], [&](VariableItem& item) { narrow_variable(item, block, i + 1); },
                [&](ArrayItem& item) { count_primes(item); }, [&](RepeatItem& item) { narrow(item.body); },
                [&](EitherItem& item) {
                    for (SpecBlock& form : item.forms) narrow(form);
                },
                [](WordItem&) {}, [](MatrixItem&) {}, [](VertexItem&) {}, [](PolygonItem&) {}, [](ConditionItem&) {});
            const NamedItem* named = as_named(block[i]);
            if (named && named->is_used && !std::holds_alternative<VariableItem>(block[i]))
                forecast_.least_values(block[i]);
        }
    }

    void check(const SpecBlock& block, std::size_t slots) const {
        Forecast forecast(slots);
        Int total = 0;
        for (const SpecItem& item : block) {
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

private:
    void narrow_variable(VariableItem& item, const SpecBlock& block, std::size_t next) {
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

void analyse_spec(Spec& spec, const SpecScanner& scanner) {
    LineAnalyser{scanner}.walk(spec.items, true);
    RoleMarker(spec).mark_block(spec.items);
    settle_case_count(spec);
    Analyser analyser(spec.slots, scanner);
    // Before narrowing too, since the cause is plainer there.
    analyser.check(spec.items, spec.slots);
    analyser.narrow(spec.items);
    analyser.check(spec.items, spec.slots);
}

}  // namespace gavel

// Turns a statement's comparisons into bounds, orders and conditions.
#include <fmt/core.h>
#include <cmath>

#include <set>
#include "infer/inference.hpp"

namespace gavel {
namespace {

using Comparison = Relation::Kind;

constexpr long double largest_integer = INT64_MAX;

std::string condition_text(const Term& term) {
    return term.text([](const Term& part) {
        return part.is_symbol()
                   ? part.symbol.base
                   : (part.kind == Term::Kind::size ? "len(" : "sum(") + part.operands[0].symbol.base + ")";
    });
}

/// What came of a relation.
enum class Outcome { applied, contradicted, not_understood };

Outcome outcome_of(bool holds) {
    return holds ? Outcome::applied : Outcome::contradicted;
}

class RelationRules {
public:
    explicit RelationRules(Inference& inference) : inference_(inference) {}

    void run() {
        const std::vector<Relation>& relations = inference_.statement.relations;
        for (const Relation& relation : relations) {
            if (relation.is_implied) continue;
            const Outcome outcome = relation.is_conditional ? Outcome::not_understood : apply(relation);
            if (outcome == Outcome::contradicted && !apply_as_one_of_several(relation))
                inference_.guess("a test breaks " + relation.text() + ", so that is left out");
            if (outcome == Outcome::not_understood) inference_.guess("not understood: " + relation.text());
        }
        for (int field = 0; field < inference_.fields(); ++field) copy_bounds_of_namesake(field);
        // From 0 <= i < n it does not follow that n is positive, so these give only the bounds that are missing.
        stated_ = inference_.draft.values;
        for (const Relation& relation : relations) {
            if (relation.is_implied && !relation.is_conditional) apply(relation);
        }
        for (int field = inference_.fields(); field-- > 0;) pass_bounds_back(field);
    }

private:
    std::vector<Symbol> symbols_of(const Relation& relation) const {
        std::vector<Symbol> symbols = relation.left.symbols();
        append(symbols, relation.right.symbols());
        return symbols;
    }

    Outcome apply(const Relation& relation) {
        if (const auto outcome = apply_between_elements(relation)) return *outcome;
        const auto is_of_another_round = [](const Symbol& symbol) {
            return symbol.is_generic() && (symbol.subscript.ends_with("+1") || symbol.subscript.ends_with("-1"));
        };
        if (!relation.is_implied && std::ranges::any_of(symbols_of(relation), is_of_another_round))
            return Outcome::not_understood;
        std::vector<int> anchors;
        for (const Symbol& symbol : symbols_of(relation)) {
            const std::vector<int> fields = inference_.fields_of(symbol, relation.sentence);
            if (fields.empty()) return apply_with_unknown(relation, symbol);
            if (anchors.empty() || fields.back() > anchors.back()) anchors = fields;
        }
        // The relation goes with the last of its names to be read.
        std::optional<Outcome> worst;
        for (const int field : anchors) {
            const auto left = inference_.in_spec_names(relation.left, relation.sentence, field);
            const auto right = inference_.in_spec_names(relation.right, relation.sentence, field);
            const auto outcome = left && right ? apply_at(field, relation, *left, *right) : apply_sum(field, relation);
            if (outcome) worst = std::max(worst.value_or(*outcome), *outcome);
        }
        return worst.value_or(Outcome::not_understood);
    }

    /// As in "t=1 for a road and t=2 for a bridge".
    bool apply_as_one_of_several(const Relation& relation) {
        std::set<long double> values;
        for (const Relation& other : inference_.statement.relations) {
            if (other.kind == Comparison::equal && other.left.is_symbol() &&
                other.left.symbol == relation.left.symbol && other.right.is_number())
                values.insert(other.right.number);
        }
        const std::vector<int> fields = inference_.fields_of(relation.left.symbol, relation.sentence);
        if (relation.kind != Comparison::equal || fields.size() != 1 || values.size() < 2 ||
            *values.rbegin() - *values.begin() + 1 != values.size())
            return false;
        return inference_.try_change([&](Draft& draft) {
            draft.values[fields[0]].lows.push_back(Term::of(*values.begin()));
            draft.values[fields[0]].highs.push_back(Term::of(*values.rbegin()));
        });
    }

    /// A name that is given again, with no bounds, keeps those that it had.
    void copy_bounds_of_namesake(int field) {
        const auto& mention = inference_.places[field].mention;
        for (int earlier = field; mention && earlier-- > 0 && inference_.value(field).highs.empty();) {
            const auto& other = inference_.places[earlier].mention;
            const ValueDraft namesake = inference_.value(earlier);
            if (!other || other->symbol != mention->symbol || namesake.highs.empty()) continue;
            const bool fits = inference_.try_change([&](Draft& draft) {
                draft.values[field].lows = namesake.lows;
                draft.values[field].highs = namesake.highs;
            });
            if (fits)
                inference_.guess(fmt::format("{} has the bounds of {}", inference_.value(field).name, namesake.name));
        }
    }

    /// As in a_{i-1} < a_i, and a_i != a_j.
    std::optional<Outcome> apply_between_elements(const Relation& relation) {
        const Symbol &left = relation.left.symbol, &right = relation.right.symbol;
        if (!left.is_generic() || !right.is_generic() || left.base != right.base) return std::nullopt;
        const std::vector<int> fields = inference_.fields_of(right, relation.sentence);
        const bool is_order =
            relation.kind != Comparison::unequal && (left.subscript.ends_with("-1") || right.subscript.ends_with("+1"));
        const bool is_distinct =
            relation.kind == Comparison::unequal && left.subscript.size() == 1 && right.subscript.size() == 1;
        if (fields.size() != 1 || (!is_order && !is_distinct)) return Outcome::not_understood;
        const FieldPlace& place = inference_.places[fields[0]];
        const bool is_strict = relation.kind != Comparison::at_most;
        if (!place.is_array() && !place.repeat()) return Outcome::not_understood;
        if (!place.is_array())
            return outcome_of(inference_.try_rule(place.repeat(), fmt::format("{}({})",
                                                                              is_distinct ? "distinct"
                                                                              : is_strict ? "increasing"
                                                                                          : "sorted",
                                                                              inference_.value(fields[0]).name)));
        return outcome_of(inference_.try_change([&](Draft& draft) {
            draft.values[fields[0]].is_sorted |= is_order;
            draft.values[fields[0]].is_distinct |= is_strict;
        }));
    }

    Outcome apply_with_unknown(const Relation& relation, const Symbol& unknown) {
        const std::vector<Symbol> symbols = symbols_of(relation);
        const bool is_index = unknown.subscript.empty() && Symbol{"", unknown.base}.is_generic();
        // The range of an index says nothing of the input.
        if (is_index && std::ranges::none_of(symbols, &Symbol::is_generic)) return Outcome::applied;
        if (is_index && !relation.is_implied && relation.left.is_symbol() && relation.kind != Comparison::unequal &&
            relation.kind != Comparison::equal)
            return apply_parents(relation);
        const std::vector<int> fields = inference_.fields_of({unknown.base, "i"}, relation.sentence);
        if (fields.size() != 1 || !inference_.places[fields[0]].is_array() || symbols.size() != 1 ||
            relation.is_implied)
            return Outcome::not_understood;
        const std::optional<Term> written = subscript_term(unknown.subscript);
        const auto index = written ? inference_.in_spec_names(*written, relation.sentence, fields[0]) : std::nullopt;
        if (!index) return Outcome::not_understood;
        const auto counts_from_zero = [&](const Sentence& sentence) {
            return contains_any(replace_all(sentence.text, " ", ""), {unknown.base + "_0", unknown.base + "_{0}"});
        };
        const std::string position =
            index->plus(std::ranges::any_of(inference_.statement.sentences, counts_from_zero)).text();
        const auto element = [&](const Term&) {
            return fmt::format("{}[{}]", inference_.value(fields[0]).name, position);
        };
        return outcome_of(inference_.try_condition(
            fields[0], relation.left.text(element) + relation.sign() + relation.right.text(element)));
    }

    /// p_i < i, for an array with an element for each vertex but the first.
    Outcome apply_parents(const Relation& relation) {
        const std::vector<int> fields = inference_.fields_of(relation.left.symbol, relation.sentence);
        if (fields.size() != 1 || !inference_.places[fields[0]].is_array() ||
            inference_.places[fields[0]].field->length->offset != -1)
            return Outcome::not_understood;
        const Int first = inference_.extremes(fields[0]).first == 0 ? 0 : 1;
        return outcome_of(inference_.try_change([&](Draft& draft) {
            draft.values[fields[0]].first_vertex = first;
            draft.values[fields[0]].lows.push_back(Term::of(first));
            draft.values[fields[0]].highs.push_back(Term::of(largest_integer));
        }));
    }

    /// A sum over the rounds of the field's repeat.
    std::optional<Outcome> apply_sum(int field, const Relation& relation) {
        const FormatNode* repeat = inference_.places[field].repeat();
        if (relation.left.kind != Term::Kind::sum || !repeat || relation.kind != Comparison::at_most)
            return std::nullopt;
        const auto term = inference_.in_spec_names(relation.left.operands[0], relation.sentence, field);
        const auto most = inference_.in_spec_names(relation.right, relation.sentence, field);
        if (!term || !most) return std::nullopt;
        return outcome_of(
            inference_.try_rule(repeat, fmt::format("sum({})<={}", condition_text(*term), condition_text(*most))));
    }

    bool is_array(const Symbol& name) const {
        return std::ranges::any_of(inference_.places, [&](const FieldPlace& place) {
            return place.is_array() && inference_.value(place.field->id).name == name.base;
        });
    }

    std::optional<Outcome> apply_at(int field, const Relation& relation, const Term& left, const Term& right) {
        const Symbol own{inference_.value(field).name};
        const bool is_number = inference_.value(field).is_number();
        if (relation.left.kind == Term::Kind::sum && !inference_.places[field].is_array())
            return apply_sum(field, relation);
        for (const bool is_upper : {true, false}) {
            const Term &written = is_upper ? relation.left : relation.right, &subject = is_upper ? left : right,
                       &other = is_upper ? right : left;
            const std::vector<Symbol> others = other.symbols();
            const bool is_size = written.kind == Term::Kind::size && written.operands[0].is_symbol();
            const bool is_own = (written.is_symbol() || is_size) && subject.symbols().front() == own &&
                                std::ranges::count(others, own) == 0;
            if (!is_own || relation.kind == Comparison::unequal ||
                (other.kind != Term::Kind::sum &&
                 std::ranges::any_of(others, [&](const Symbol& name) { return is_array(name); })))
                continue;
            if (inference_.value(field).type == ValueDraft::Type::pattern) return Outcome::applied;
            if (!is_number && !is_size) return Outcome::not_understood;
            if (is_number && is_size && !is_upper) {
                if (other.is_number() && other.number <= 0 && relation.kind == Comparison::at_most)
                    return Outcome::applied;
                continue;
            }
            if (relation.is_implied && !(is_upper ? stated_[field].highs : stated_[field].lows).empty())
                return Outcome::applied;
            const Outcome outcome = apply_bound(field, is_upper, relation.kind, other);
            return is_number && is_size
                       ? std::max(outcome, apply_bound(field, false, relation.kind,
                                                       Term::of(Term::Kind::subtract, {Term::of(0), other})))
                       : outcome;
        }
        return relation.is_implied ? Outcome::applied : apply_condition(field, relation, left, right);
    }

    Outcome apply_bound(int field, bool is_upper, Comparison kind, Term bound) {
        if (kind == Comparison::equal) {
            return outcome_of(inference_.try_change([&](Draft& draft) {
                draft.values[field].lows.push_back(bound);
                draft.values[field].highs.push_back(bound);
            }));
        }
        const ValueDraft& value = inference_.value(field);
        const long double step = std::pow(10.0L, -value.decimals);
        if (kind == Comparison::less) bound = bound.plus(is_upper ? -step : step);
        if (bound.is_number() && value.decimals == 0)
            bound.number = is_upper ? std::floor(bound.number) : std::ceil(bound.number);
        if (bound.is_number() && std::abs(bound.number) > largest_integer * step) {
            inference_.guess(fmt::format("{} is kept within 64 bits, though its bound is wider", value.name));
            bound.number = std::copysign(std::floor(largest_integer * step), bound.number);
        }
        return outcome_of(inference_.try_bound(field, is_upper, bound));
    }

    Outcome apply_condition(int field, const Relation& relation, const Term& left, const Term& right) {
        const auto has_array = [&](const Term& side) {
            return side.kind != Term::Kind::sum &&
                   std::ranges::any_of(side.symbols(), [&](const Symbol& name) { return is_array(name); });
        };
        std::string first = condition_text(left), second = condition_text(right);
        if (has_array(left) || has_array(right)) {
            if (has_array(left) == has_array(right) || !(has_array(left) ? left : right).is_symbol() ||
                relation.kind == Comparison::equal)
                return Outcome::not_understood;
            if (relation.kind == Comparison::unequal)
                return outcome_of(
                    inference_.try_condition(field, fmt::format("count({},{})==0", has_array(left) ? first : second,
                                                                has_array(left) ? second : first)));
            (has_array(left) ? first : second) = has_array(left) ? "max(" + first + ")" : "min(" + second + ")";
        }
        return outcome_of(inference_.try_condition(field, first + relation.sign() + second));
    }

    /// From l <= r and r <= 100, l is at most 100.
    void pass_bounds_back(int field) {
        const ValueDraft value = inference_.value(field);
        for (const bool is_upper : {true, false}) {
            for (const Term& link : is_upper ? value.lows : value.highs) {
                const std::vector<Symbol> names = link.symbols();
                const bool is_plain =
                    link.is_symbol() || ((link.kind == Term::Kind::add || link.kind == Term::Kind::subtract) &&
                                         link.operands[0].is_symbol() && link.operands[1].is_number());
                for (int earlier = 0; earlier < field && is_plain; ++earlier) {
                    const ValueDraft& other = inference_.value(earlier);
                    if (other.name != names[0].base || !(is_upper ? other.highs : other.lows).empty()) continue;
                    for (const Term& bound : is_upper ? value.highs : value.lows)
                        inference_.try_bound(earlier, is_upper, bound);
                }
            }
        }
    }

    Inference& inference_;
    /// The values as the comparisons that are written out left them.
    std::vector<ValueDraft> stated_;
};

}  // namespace

void apply_relations(Inference& inference) {
    RelationRules(inference).run();
}

}  // namespace gavel

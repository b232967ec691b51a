#include "spec/coverage.hpp"

#include <fmt/core.h>

#include <cmath>

namespace gavel {

void BoundCoverage::walk(const SpecBlock& block, const Instance& instance) {
    const auto named = [&](const auto& item, const Datum& datum) {
        note(item, datum);
        bind_item(item, datum, bindings_);
    };
    visit_items(block, instance,
                Overloaded{[&](const VariableItem& item, const Datum& datum) { named(item, datum); },
                           [&](const WordItem& item, const Datum& datum) { named(item, datum); },
                           [&](const ArrayItem& item, const Datum& datum) { named(item, datum); },
                           [&](const MatrixItem& item, const Datum& datum) { named(item, datum); },
                           [](const VertexItem&, const Datum&) {}, [](const PolygonItem&, const Datum&) {},
                           [](const ConditionItem&, const Datum&) {},
                           [&](const RepeatItem& item, const Datum& datum) {
                               for (const Instance& round : datum.rounds) walk(item.body, round);
                           },
                           [&](const EitherItem& item, const Datum& datum) {
                               walk(item.forms[datum.size], datum.rounds.front());
                           }});
}

void BoundCoverage::note(const NamedItem& item, const Datum& datum) {
    const Domain& domain = item.domain;
    const bool is_word = domain.is_word();
    const bool is_plain_integer = domain.traits().is_integer && !domain.only_primes();
    const auto low = evaluate(domain.low, bindings_);
    const auto high = evaluate(domain.high, bindings_);
    if (!(is_word || is_plain_integer) || !low || !high) return;
    Reached& reached = reached_[item.offset];
    reached.name = is_word ? "the length of " + item.name : item.name;
    // Near a large bound is as good as on it, and other bounds may forbid the bound itself.
    const auto is_near = [](double value, double bound) { return std::abs(value - bound) <= std::abs(bound) / 1000; };
    const auto see = [&](Int value) {
        reached.low |= is_near(value, *low);
        reached.high |= is_near(value, *high);
        reached.least = std::min(reached.least, value);
        reached.most = std::max(reached.most, value);
        reached.lowest_bound = std::min(reached.lowest_bound, *low);
        reached.highest_bound = std::max(reached.highest_bound, *high);
    };
    for (const Int value : datum.numbers) see(value);
    for (const std::string& word : datum.words) see(std::ssize(word));
}

Strings BoundCoverage::unreached() const {
    Strings gaps;
    for (const auto& [offset, reached] : reached_) {
        if (!reached.low && reached.least > reached.lowest_bound)
            gaps.push_back(
                fmt::format("{} is at least {}, but may be {}", reached.name, reached.least, reached.lowest_bound));
        if (!reached.high && reached.most < reached.highest_bound)
            gaps.push_back(
                fmt::format("{} is at most {}, but may be {}", reached.name, reached.most, reached.highest_bound));
    }
    return gaps;
}

}  // namespace gavel

#include "spec/parts.hpp"

namespace gavel {

void Parts::add_block(const SpecBlock& items, Instance& instance) {
    visit_items(items, instance,
                Overloaded{[&](const VariableItem& item, Datum& datum) {
                               if (item.is_size) return sizes.push_back(datum.numbers.data());
                               add_value(datum.numbers.front(), item.domain);
                           },
                           [&](const WordItem& item, Datum& datum) { add_sequence(item, datum); },
                           [&](const ArrayItem& item, Datum& datum) { add_sequence(item, datum); },
                           [&](const MatrixItem& item, Datum& datum) { add_sequence(item, datum); },
                           [&](const ParentsItem&, Datum& datum) {
                               for (Int& parent : datum.numbers) vertices.push_back(&parent);
                           },
                           [&](const TreeItem& item, Datum& datum) { add_edges(item, datum, false); },
                           [&](const GraphItem& item, Datum& datum) { add_edges(item, datum, item.rules.directed); },
                           [&](const PolygonItem& item, Datum& datum) {
                               for (Int& coordinate : datum.numbers) add_value(coordinate, item.coordinate);
                           },
                           [](const ConditionItem&, Datum&) {},
                           [&](const RepeatItem& item, Datum& datum) {
                               repeats.push_back({&item, &datum});
                               for (Instance& round : datum.rounds) add_block(item.body, round);
                           },
                           [&](const EitherItem& item, Datum& datum) {
                               add_block(item.forms[datum.size], datum.rounds.front());
                           }});
}

void Parts::add_value(Int& value, const Domain& domain) {
    const auto* choice = std::get_if<ChoiceDomain>(&domain.kind);
    if (choice && choice->choices.size() == 1) return;
    values.push_back(&value);
    domains.push_back(&domain);
}

void Parts::add_sequence(const NamedItem& item, Datum& datum) {
    sequences.push_back({&item, &datum});
    for (Int& number : datum.numbers) add_value(number, item.domain);
    for (std::string& word : datum.words) {
        words.push_back(&word);
        alphabets.push_back(item.domain.traits().alphabet);
    }
}

void Parts::add_edges(const EdgeLines& item, Datum& datum, bool directed) {
    graphs.push_back({&item, &datum, directed});
    for (std::size_t i = 0; i < datum.numbers.size(); ++i) {
        if (i % item.numbers_per_edge() < 2) {
            vertices.push_back(&datum.numbers[i]);
        } else {
            add_value(datum.numbers[i], *item.weight);
        }
    }
}

}  // namespace gavel

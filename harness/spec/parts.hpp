#pragma once

#include "spec/instance.hpp"

namespace gavel {

/// Pointers to an instance's parts, by what they mean.
struct Parts {
    /// An item whose tokens are of one domain.
    struct Row {
        const NamedItem* item;
        Datum* datum;
    };

    struct Graph {
        const EdgeLines* item;
        Datum* datum;
        bool directed;
    };

    struct Repeat {
        const RepeatItem* item;
        Datum* datum;
    };

    Parts(const Spec& spec, Instance& instance) { add_block(spec.items, instance); }

    std::vector<Int*> sizes;
    std::vector<Int*> values;
    /// The domain of each of `values`.
    std::vector<const Domain*> domains;
    std::vector<Int*> vertices;
    std::vector<std::string*> words;
    std::vector<const std::string*> alphabets;
    /// Arrays, words and matrices.
    std::vector<Row> sequences;
    std::vector<Graph> graphs;
    std::vector<Repeat> repeats;

private:
    void add_block(const SpecBlock& items, Instance& instance);
    void add_value(Int& value, const Domain& domain);
    void add_sequence(const NamedItem& item, Datum& datum);
    void add_edges(const EdgeLines& item, Datum& datum, bool directed);
};

}  // namespace gavel

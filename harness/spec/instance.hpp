#pragma once

#include "spec/syntax.hpp"

namespace gavel {

struct Datum;
/// One datum for each item of a block.
using Instance = std::vector<Datum>;

/// What one item is in one input.
struct Datum {
    /// The values of its tokens, row by row, as its domain's bounds count them. For a tree or graph: u, v, and the
    /// weight if there is one, edge by edge. A weight is never a word.
    Numbers numbers{};
    /// In place of `numbers`, if its domain is words.
    Strings words{};
    /// An either has one.
    std::vector<Instance> rounds{};
    /// The rows of a matrix, the vertices of a tree or graph, or the index of an either's form.
    Int size = 0;
};

/// Calls `visitor(item, datum)` for each item of a block, with the item as its own type.
template <class Data, class Visitor>
void visit_items(const SpecBlock& block, Data& instance, Visitor visitor) {
    for (std::size_t i = 0; i < block.size(); ++i)
        std::visit([&](const auto& kind) { visitor(kind, instance[i]); }, block[i]);
}

/// Lets later expressions see the item, if any uses it.
void bind_item(const VariableItem& item, const Datum& datum, Bindings& bindings);
void bind_item(const WordItem& item, const Datum& datum, Bindings& bindings);
void bind_item(const ArrayItem& item, const Datum& datum, Bindings& bindings);
void bind_item(const MatrixItem& item, const Datum& datum, Bindings& bindings);

/// Appends the token that stands for a value of a domain. For words it is the length.
void write_token(std::string& text, const Domain& domain, Int value);

/// Writes an input item by item: single spaces, and LF after every line.
struct InputWriter {
    std::string text{};
    /// A line has been begun, though it may have no token yet.
    bool is_in_line = false;

    /// Ends the line that the item must not share, or begins the one that it goes in.
    void begin(const SpecItem& item);
    /// The same, and then the item and any line end after it.
    void write(const SpecItem& item, const Datum& datum);
    void end_line();
};

/// The instance need not be legal.
std::string write_input(const Spec& spec, const Instance& instance);

}  // namespace gavel

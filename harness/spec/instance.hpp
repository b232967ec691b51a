#pragma once

#include "spec/syntax.hpp"

namespace gavel {

struct Datum;
/// One datum for each item of a block, in order.
using Instance = std::vector<Datum>;

/// What one item is in one input.
struct Datum {
    /// The values of its tokens, row by row, as its domain's bounds count them. For a tree or graph: u, v, and the
    /// weight if there is one, edge by edge. A weight is never a word.
    Numbers numbers{};
    /// In place of `numbers`, if its domain is words.
    Strings words{};
    std::vector<Instance> rounds{};
};

/// Calls `visitor(item, datum)` for each item of a block, with the item as its own type.
template <class Data, class Visitor>
void visit_items(const SpecBlock& block, Data& instance, Visitor visitor) {
    auto datum = instance.begin();
    for (const SpecLine& line : block) {
        for (const SpecItem& item : line) {
            std::visit([&](const auto& kind) { visitor(kind, *datum); }, item);
            ++datum;
        }
    }
}

/// The input's text: single spaces, and LF after every line. The instance need not be legal, but each matrix must have
/// as many tokens as its expressions say.
std::string write_input(const Spec& spec, const Instance& instance);

/// Appends the token that stands for a value of a domain. For words it is the length.
void write_token(std::string& text, const Domain& domain, Int value);

/// Appends an item, and stores a variable's value. Tokens that share a line with other items get no line end.
void write_item(std::string& text, const SpecItem& item, const Datum& datum, std::span<Int> variables);

}  // namespace gavel

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/syntax.hpp"

namespace gavel {

struct Datum;
/// One datum for each item of a block, in order.
using Instance = std::vector<Datum>;

/// What one item is in one input.
struct Datum {
    /// The values of its tokens, row by row, as its domain's bounds count them. For a tree or graph: u, v, and the
    /// weight if there is one, edge by edge. A weight is never a word.
    std::vector<std::int64_t> numbers{};
    /// In place of `numbers`, if its domain is words.
    Strings words{};
    std::vector<Instance> rounds{};
};

/// The variables' values, by slot. Nothing on overflow or division by zero. Division rounds down.
std::optional<std::int64_t> evaluate(const Expression& expression, std::span<const std::int64_t> variables);

/// The input's text: single spaces, and LF after every line. The instance need not be legal, but each matrix must have
/// as many tokens as its expressions say.
std::string write_input(const Spec& spec, const Instance& instance);

}  // namespace gavel

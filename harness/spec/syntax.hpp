#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace gavel {

/// A 64-bit integer expression over earlier names.
struct Expression {
    enum class Kind { constant, variable, add, subtract, multiply, divide, min, max };

    Kind kind = Kind::constant;
    /// The constant, or the variable's slot.
    std::int64_t value = 0;
    /// Two, for any other kind. A leading minus subtracts from zero.
    std::vector<Expression> operands{};
};

/// Inclusive.
struct Interval {
    std::int64_t low = INT64_MIN;
    std::int64_t high = INT64_MAX;
};

/// What one token may be.
struct Domain {
    enum class Kind { integer, prime, real, choice, word };

    Kind kind = Kind::integer;
    /// Inclusive bounds on an integer or a prime, on a real times 10^decimals, on an index into `choices`, or on a
    /// word's length.
    Expression low{};
    Expression high{};
    /// A real is written with exactly this many decimals, and read with at most this many.
    int decimals = 0;
    Strings choices{};
    /// A word's characters, each once, the simplest first.
    std::string alphabet{};
};

struct SpecItem;
/// Items side by side. A matrix, tree, graph or repeat has its line to itself, and makes its own lines.
using SpecLine = std::vector<SpecItem>;
using SpecBlock = std::vector<SpecLine>;

/// Over all rounds of a repeat, the sum of an expression over the names that a round makes is at most `most`.
struct SumBound {
    Expression term;
    Expression most;
};

struct SpecItem {
    enum class Kind {
        /// One token of `domain`.
        scalar,
        /// `count` tokens of `domain`, in `order`. A permutation is `distinct` in 1..count.
        array,
        /// `count` lines of `width` tokens of `domain`. A character grid has one word a line.
        matrix,
        /// `count` - 1 tokens: for each vertex from 2 to `count`, its parent, which has a lower number.
        parents,
        /// `count` - 1 lines "u v" over `count` vertices from 1.
        tree,
        /// `width` lines "u v" over `count` vertices from 1, with no loop or repeated edge.
        graph,
        /// `body`, `count` times.
        repeat,
    };
    enum class Order { any, distinct, sorted, increasing };

    Kind kind = Kind::scalar;
    std::string name{};
    /// Where it starts in the spec's text, for messages.
    std::size_t offset = 0;
    /// For a scalar integer or prime, its variable's slot. Every variable of a spec has its own.
    std::optional<std::size_t> slot{};
    /// Whether its variable feeds some count, width or word length, directly or through other variables' bounds.
    bool is_size = false;
    /// Whether any expression uses its variable.
    bool is_used = false;

    Domain domain{};
    Order order = Order::any;
    Expression count{};
    Expression width{};

    /// Each edge is followed by a token of `domain`.
    bool weighted = false;
    /// Ignoring direction.
    bool connected = false;
    /// "u v" and "v u" are then different edges.
    bool directed = false;
    /// Only with `directed`.
    bool acyclic = false;

    SpecBlock body{};
    std::vector<SumBound> sums{};

    /// No legal input has its variable outside this.
    Interval reach{};
    /// No legal input has more different values in its domain than this.
    std::int64_t most_distinct = INT64_MAX;
};

struct Spec {
    SpecBlock lines;
    std::size_t slots = 0;
    std::string text{};
};

}  // namespace gavel

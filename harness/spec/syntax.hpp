#pragma once

#include <algorithm>
#include <span>
#include <variant>

#include "base/overloaded.hpp"
#include "base/text.hpp"

namespace gavel {

using Int = std::int64_t;
/// Holds the product of any two Ints.
using Wide = __int128_t;
using Numbers = std::vector<Int>;
using OptionalInt = std::optional<Int>;

constexpr std::size_t max_spec_bytes = 65536;
/// Of brackets, calls and leading minuses in an expression, and of repeats.
constexpr int max_spec_nesting = 32;
constexpr int max_expression_operators = 200;
constexpr std::size_t max_choice_bytes = 24;
constexpr int max_real_decimals = 15;
/// Each number, choice, letter of a word, empty item and round of a repeat is one value.
constexpr Int max_input_values = 20'000'000;
/// No input of `max_input_values` takes more, unless it is padded with spaces.
constexpr std::size_t max_input_bytes = std::size_t{512} << 20;

/// A 64-bit integer expression over earlier names.
struct Expression {
    enum class Kind { constant, variable, add, subtract, multiply, divide, min, max };

    Kind kind = Kind::constant;
    /// The constant, or the variable's slot.
    Int value = 0;
    /// Two, for any other kind. A leading minus subtracts from zero.
    std::vector<Expression> operands{};
};

inline Int clamp_to_int(Wide value) {
    return static_cast<Int>(std::clamp<Wide>(value, INT64_MIN, INT64_MAX));
}

inline Wide floor_quotient(Wide a, Wide b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/// `variables` are by slot. Gives nothing on overflow or division by zero. Division rounds down.
OptionalInt evaluate(const Expression& expression, std::span<const Int> variables);

/// A range of integers, with both ends included.
struct Interval {
    Int low = INT64_MIN;
    Int high = INT64_MAX;

    bool empty() const { return low > high; }
};

/// Calls the case that takes the variant's alternative. List every alternative by its own type, so that a new one
/// does not compile until each visitor handles it.
template <class Variant, class... Cases>
decltype(auto) visit_cases(Variant& variant, Cases... cases) {
    return std::visit(Overloaded{cases...}, variant);
}

// The kinds of token: 1..n, prime(), real(), choice() and string().

struct IntegerDomain {};
struct PrimeDomain {};

struct RealDomain {
    /// A real is written with exactly this many decimals, and read with at most this many.
    int decimals = 0;
};

struct ChoiceDomain {
    Strings choices;
};

struct WordDomain {
    /// Its characters, each once, the simplest first.
    std::string alphabet;
};

/// What the code that is shared by all kinds of domain must know about one.
struct DomainTraits {
    /// An array of it can be distinct or sorted.
    bool is_number = false;
    /// An expression can use it.
    bool is_integer = false;
    bool only_primes = false;
    /// Null unless its values are words.
    const std::string* alphabet = nullptr;
};

/// What one token may be.
struct Domain {
    std::variant<IntegerDomain, PrimeDomain, RealDomain, ChoiceDomain, WordDomain> kind{};
    /// Inclusive bounds on an integer or a prime, on a real times 10^decimals, on an index into the choices, or on a
    /// word's length.
    Expression low{};
    Expression high{};

    DomainTraits traits() const {
        return visit_cases(
            kind, [](IntegerDomain) { return DomainTraits{.is_number = true, .is_integer = true}; },
            [](PrimeDomain) { return DomainTraits{.is_number = true, .is_integer = true, .only_primes = true}; },
            [](RealDomain) { return DomainTraits{.is_number = true}; },
            [](const ChoiceDomain&) { return DomainTraits{}; },
            [](const WordDomain& word) { return DomainTraits{.alphabet = &word.alphabet}; });
    }
    bool is_word() const { return traits().alphabet; }
    bool only_primes() const { return traits().only_primes; }
};

/// How an array's values relate to each other. With both rules they are strictly increasing.
struct ArrayOrder {
    bool distinct = false;
    bool sorted = false;
};

/// How messages refer to an item.
struct ItemLabel {
    std::string name;
    /// Where it starts in the spec's text.
    std::size_t offset = 0;
};

/// One token that no expression can use: a real, a choice or a word.
struct ScalarItem : ItemLabel {
    Domain domain;
};

/// One integer or prime, which later expressions can use.
struct VariableItem : ItemLabel {
    Domain domain;
    /// Every variable of a spec has its own.
    std::size_t slot = 0;
    /// Whether it feeds some count or word length, directly or through other variables' bounds.
    bool is_size = false;
    /// Whether any expression uses it.
    bool is_used = false;
    /// No legal input has a value outside this.
    Interval feasible{};
};

/// Tokens side by side. A permutation is a distinct array in 1..length.
struct ArrayItem : ItemLabel {
    Domain domain;
    Expression length;
    ArrayOrder order;
    /// No legal input has more different values in its domain than this.
    Int most_distinct = INT64_MAX;
};

/// Lines of tokens. A character grid has one column, of words.
struct MatrixItem : ItemLabel {
    Domain domain;
    Expression rows;
    Expression columns;
};

/// For each vertex from 2 on, its parent, which has a lower number.
struct ParentsItem : ItemLabel {
    Expression vertices;
};

/// What trees and graphs share: lines "u v" over vertices from 1, with no loop or repeated edge.
struct EdgeLines : ItemLabel {
    Expression vertices;
    /// The token that follows each edge. It is never a word.
    std::optional<Domain> weight{};

    Int numbers_per_edge() const { return weight ? 3 : 2; }
};

/// The edges of a tree: one fewer than its vertices.
struct TreeItem : EdgeLines {};

/// What a graph must be, besides simple.
struct GraphRules {
    /// Ignoring direction.
    bool connected = false;
    /// "u v" and "v u" are then different edges.
    bool directed = false;
    /// Only with `directed`.
    bool acyclic = false;
};

/// A stated number of edges.
struct GraphItem : EdgeLines {
    Expression edges{};
    GraphRules rules{};
};

struct RepeatItem;
using SpecItem =
    std::variant<ScalarItem, VariableItem, ArrayItem, MatrixItem, ParentsItem, TreeItem, GraphItem, RepeatItem>;
/// Items side by side. An item that makes its own lines is alone.
using SpecLine = std::vector<SpecItem>;
using SpecBlock = std::vector<SpecLine>;

/// Over all rounds of a repeat, the sum of an expression over the names that a round makes is at most `most`.
struct SumBound {
    Expression term;
    Expression most;
};

/// A block, `count` times.
struct RepeatItem : ItemLabel {
    Expression count;
    SpecBlock body{};
    std::vector<SumBound> sums{};
};

inline const ItemLabel& label_of(const SpecItem& item) {
    return std::visit([](const ItemLabel& label) -> const ItemLabel& { return label; }, item);
}

/// Whether the item writes whole lines, or none, instead of tokens in the spec's line.
bool makes_own_lines(const SpecItem& item);

/// A parsed and analysed description of a problem's input.
struct Spec {
    SpecBlock lines;
    std::size_t slots = 0;
    std::string text{};
};

}  // namespace gavel

#pragma once

#include <variant>

#include "base/overloaded.hpp"
#include "spec/expression.hpp"
#include "spec/pattern.hpp"

namespace gavel {

constexpr std::size_t max_spec_bytes = 65536;
/// Of brackets, calls and leading minuses in an expression, of groups in a pattern, and of repeats and forms.
constexpr int max_spec_nesting = 32;
constexpr int max_expression_operators = 200;
/// Of `let`, `either` and repeats with no stated count, each of which validation must search.
constexpr int max_spec_choices = 200;
constexpr std::size_t max_choice_bytes = 24;
constexpr int max_real_decimals = 15;
/// Each number, choice, letter of a word, empty item and round of a repeat is one value.
constexpr Int max_input_values = 20'000'000;
/// No input of `max_input_values` takes more, unless it is padded with spaces.
constexpr std::size_t max_input_bytes = std::size_t{512} << 20;

/// Calls the case that takes the variant's alternative. List every alternative by its own type, so that a new one
/// does not compile until each visitor handles it.
template <class Variant, class... Cases>
decltype(auto) visit_cases(Variant& variant, Cases... cases) {
    return std::visit(Overloaded{cases...}, variant);
}

// The kinds of token: 1..n, prime(), real(), choice(), string(), pattern() and brackets().

struct IntegerDomain {};

struct PrimeDomain {};

struct RealDomain {
    /// A real is written with exactly this many decimals, and read with at most this many.
    int decimals = 0;
};

/// A literal is a choice of one.
struct ChoiceDomain {
    Strings choices;
};

struct WordDomain {
    /// Its characters, each once, the simplest first.
    std::string alphabet;
    /// Other characters, each of which the whole item has exactly once.
    std::string marks{};
};

struct PatternDomain {
    Pattern pattern;
    std::string alphabet;
};

struct BracketsDomain {
    std::string alphabet = "()";
};

/// What the code that is shared by all kinds of domain must know about one.
struct DomainTraits {
    /// An array of it can be distinct or sorted.
    bool is_number = false;
    bool is_integer = false;
    bool only_primes = false;
    /// Null unless its values are words.
    const std::string* alphabet = nullptr;
};

/// What one token may be.
struct Domain {
    std::variant<IntegerDomain, PrimeDomain, RealDomain, ChoiceDomain, WordDomain, PatternDomain, BracketsDomain>
        kind{};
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
            [](const WordDomain& word) { return DomainTraits{.alphabet = &word.alphabet}; },
            [](const PatternDomain& word) { return DomainTraits{.alphabet = &word.alphabet}; },
            [](const BracketsDomain& word) { return DomainTraits{.alphabet = &word.alphabet}; });
    }
    bool is_word() const { return traits().alphabet; }
    bool only_primes() const { return std::holds_alternative<PrimeDomain>(kind); }
    /// Toward the limit on an input. A short pattern, such as that of a 128-bit number, counts as a number does.
    bool counts_each_letter() const {
        constexpr Int longest_short_pattern = 40;
        const auto* text = std::get_if<PatternDomain>(&kind);
        return text ? text->pattern.lengths.high > longest_short_pattern : is_word();
    }
    /// Such a word takes the rest of its line.
    bool holds_spaces() const {
        return std::holds_alternative<PatternDomain>(kind) && traits().alphabet->front() == ' ';
    }
    std::string_view marks() const {
        const auto* word = std::get_if<WordDomain>(&kind);
        return word ? std::string_view(word->marks) : "";
    }
};

/// How an array's values relate to each other. With both rules they are strictly increasing.
struct ArrayOrder {
    bool distinct = false;
    bool sorted = false;
};

/// What every item has.
struct ItemLabel {
    /// For messages.
    std::string name;
    /// Where it starts in the spec's text.
    std::size_t offset = 0;
    /// A semicolon or a new line follows it.
    bool ends_line = false;
};

/// An item whose tokens are all of one domain, and which later expressions can use by its name.
struct NamedItem : ItemLabel {
    Domain domain;
    /// A variable has one slot, and any other item one for each Measure.
    std::size_t slot = 0;
    /// Whether any expression or rule uses it.
    bool is_used = false;
};

/// One integer, prime, real or choice.
struct VariableItem : NamedItem {
    /// `rounds` is the count of the next item, a repeat, which the input does not state.
    enum class Hidden { no, by_let, rounds };

    Hidden hidden = Hidden::no;
    /// Whether it feeds some count or word length, directly or through other variables' bounds.
    bool is_size = false;
    /// Whether it is outside any repeat, and in the upper bound of some value, as the n of u:1..n is.
    bool is_ceiling = false;
    /// Whether it counts rounds that are cases of their own.
    bool counts_cases = false;
    /// No legal input has a value outside this.
    Interval feasible{};
};

/// One word.
struct WordItem : NamedItem {};

/// Tokens side by side. A permutation is a distinct array that fills its range.
struct ArrayItem : NamedItem {
    Expression length;
    ArrayOrder order;
    /// No legal input has more different values in its domain than this.
    Int most_distinct = INT64_MAX;
};

/// Lines of tokens. A character grid has one column, of words.
struct MatrixItem : NamedItem {
    Expression rows;
    Expression columns;
};

/// An item over vertices. An Instance numbers them from 1, whatever the text does.
struct VertexItem : ItemLabel {
    Expression vertices;
    Int first_vertex = 1;
};

/// For each vertex but the first, its parent, which has a lower number.
struct ParentsItem : VertexItem {};

/// What trees and graphs share: lines "u v".
struct EdgeLines : VertexItem {
    /// The token that follows each edge. It is never a word.
    std::optional<Domain> weight{};

    Int numbers_per_edge() const { return weight ? 3 : 2; }
};

/// The edges of a tree: one fewer than its vertices.
struct TreeItem : EdgeLines {};

/// What a graph must be, and may have.
struct GraphRules {
    /// Ignoring direction.
    bool connected = false;
    /// "u v" and "v u" are then different edges.
    bool directed = false;
    /// Only with `directed`.
    bool acyclic = false;
    /// Every vertex can be reached from the first. It comes with `connected`.
    bool reachable = false;
    /// An edge may be repeated.
    bool multi = false;
    bool loops = false;
};

/// A stated number of edges.
struct GraphItem : EdgeLines {
    Expression edges{};
    GraphRules rules{};
};

/// Lines "x y": the corners of a simple polygon, or of a strictly convex one counter-clockwise.
struct PolygonItem : ItemLabel {
    Expression corners;
    Domain coordinate;
    bool convex = false;
};

/// A condition on earlier names. It makes no token.
struct ConditionItem : ItemLabel {
    Expression condition;
};

struct RepeatItem;
struct EitherItem;

using SpecItem = std::variant<VariableItem, WordItem, ArrayItem, MatrixItem, ParentsItem, TreeItem, GraphItem,
                              PolygonItem, ConditionItem, RepeatItem, EitherItem>;
using SpecBlock = std::vector<SpecItem>;

/// Over all rounds of a repeat, the sum of an expression over the names that a round makes is at most `most`.
struct SumBound {
    Expression term;
    Expression most;
};

/// distinct(), sorted() or increasing(): how the rounds of a repeat relate to each other.
struct RoundRule {
    /// As it is written.
    std::string text;
    ArrayOrder order;
    /// Indices of named items in the repeat's body. An order has one, a variable.
    std::vector<std::size_t> items{};
};

/// The literals that end a repeat with no stated count. No round may start like them.
struct Terminator {
    std::string text;
    bool is_whole_line = false;

    bool starts(std::string_view lines) const;
};

/// A block, `count` times.
struct RepeatItem : ItemLabel {
    Expression count;
    SpecBlock body;
    std::vector<SumBound> sums{};
    std::vector<RoundRule> rules{};
    std::optional<Terminator> terminator{};
    /// Its rounds are cases of their own.
    bool has_cases = false;
};

/// One of several forms. A form goes on with the line that it starts in, and leaves its last line open.
struct EitherItem : ItemLabel {
    std::vector<SpecBlock> forms;
    /// Those of the forms' names. Each is 0 in a form that lacks it.
    std::vector<std::size_t> slots{};
};

inline const ItemLabel& label_of(const SpecItem& item) {
    return std::visit([](const ItemLabel& label) -> const ItemLabel& { return label; }, item);
}

inline ItemLabel& label_of(SpecItem& item) {
    return std::visit([](ItemLabel& label) -> ItemLabel& { return label; }, item);
}

/// Null if the item is not one.
const NamedItem* as_named(const SpecItem& item);

/// What an item adds to the text by itself.
enum class Layout { nothing, tokens, own_lines };

Layout layout_of(const SpecItem& item);

/// A parsed and analysed description of a problem's input.
struct Spec {
    SpecBlock items;
    std::size_t slots = 0;
    std::string text{};
    /// Some values are ruled out by more than their own bounds and the sums.
    bool has_conditions = false;
    /// Different choices may give one text, or a text that reads as other choices.
    bool may_be_ambiguous = false;
};

}  // namespace gavel

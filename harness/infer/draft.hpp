#pragma once

#include "infer/naming.hpp"

namespace gavel {

/// What the spec will say of one field. Its terms use the names of the spec.
struct ValueDraft {
    enum class Type { integer, real, word, choice, pattern };

    std::string name{};
    Type type = Type::integer;
    /// Of a number, or of a word's length.
    std::vector<Term> lows{};
    std::vector<Term> highs{};
    int decimals = 0;
    /// A word's characters, or a pattern.
    std::string text{};
    Strings choices{};
    bool is_prime = false;
    bool is_distinct = false;
    bool is_sorted = false;
    /// For an array of parents, the number of the first vertex.
    OptionalInt first_vertex{};
    /// For an array whose length is not stated.
    Interval hidden_length{0, 10'000'000};
    Strings conditions{};

    bool is_number() const { return type == Type::integer || type == Type::real; }
};

/// A repeat whose lines are edges.
struct GraphDraft {
    Term vertices;
    Int first_vertex = 1;
    bool is_tree = false;
    Strings options{};
};

/// What the spec will say of one repeat.
struct RepeatDraft {
    Strings rules{};
    std::optional<GraphDraft> graph{};
    /// If their number is not stated.
    Interval rounds{0, 10'000'000};
};

/// A spec in the making. A bound that it lacks is written as a very wide one.
struct Draft {
    std::vector<ValueDraft> values{};
    std::map<const FormatNode*, RepeatDraft> repeats{};
};

/// The spec, on one line.
std::string render_draft(const Format& format, const Draft& draft);

/// As string() and a pattern's class list them, with ranges.
std::string character_list(std::string characters);

}  // namespace gavel

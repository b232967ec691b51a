#pragma once

#include "infer/samples.hpp"
#include "infer/term.hpp"

namespace gavel {

/// How many tokens or rounds there are, from earlier fields a and b.
struct Count {
    /// `linear` is factor * a + offset, and `open` is as many as there are.
    enum class Kind { linear, power_of_two, product, sum, open };

    Kind kind = Kind::linear;
    /// With no field, a linear count is its offset.
    int a = -1;
    int b = -1;
    int factor = 1;
    int offset = 0;

    bool is_constant() const { return kind == Kind::linear && a < 0; }
    /// `values` is by field. Nothing if it is open or absurd.
    OptionalInt value(const std::vector<OptionalInt>& values) const;
    /// `name` gives a field's symbol.
    Term term(const std::function<Symbol(int)>& name) const;
};

/// The tokens in one place of a line. Fields are numbered in the order of the format.
struct Field {
    int id = 0;
    /// For an array.
    std::optional<Count> length{};
    /// It is the whole line, with any spaces.
    bool is_text = false;
};

/// A line, or a block of lines that is repeated.
struct FormatNode {
    /// One form of a line: its first token, if the line has several forms, and its fields.
    struct Form {
        std::string literal{};
        std::vector<Field> fields{};
    };

    /// Empty for a repeat.
    std::vector<Form> forms{};
    Count count{};
    std::vector<FormatNode> body{};
    /// The line that ends an open repeat, if there is one.
    std::string terminator{};
};

/// The shape of an input, with no names, types or bounds.
struct Format {
    std::vector<FormatNode> nodes{};
    int fields = 0;
    /// How unlikely it is, going by the samples alone.
    double cost = 0;
};

/// A place in a sample, and the integers that have been read on the way.
struct SampleCursor {
    const SampleLines* sample;
    std::size_t line = 0;
    std::vector<OptionalInt> values{};

    bool at_end() const { return line >= sample->lines.size(); }
    /// A blank one past the end, where the sample has one.
    const SampleLines::Line* current() const;
};

/// What a format has read of the samples.
struct Observations {
    /// By field.
    std::vector<std::vector<std::string_view>> tokens{};
    /// The most and the fewest tokens of an array, by field, and rounds of an open repeat, by its first field.
    std::map<int, Interval> lengths{};
    std::map<int, Interval> rounds{};
};

/// Moves the cursor past the nodes. If they do not fit, it stays at the line that they fail on.
bool match_nodes(const std::vector<FormatNode>& nodes, SampleCursor& cursor, Int& work, Observations* seen = nullptr);
bool match_node(const FormatNode& node, SampleCursor& cursor, Int& work, Observations* seen = nullptr);

/// The first field in a node, or -1.
int first_field(const FormatNode& node);

/// The likeliest formats that read all the samples, the cheapest first. There is always one, if only of free text.
std::vector<Format> find_formats(const std::vector<const SampleLines*>& samples);

}  // namespace gavel

#pragma once

#include "infer/format.hpp"
#include "infer/statement.hpp"

namespace gavel {

/// Where a field stands in its format.
struct FieldPlace {
    const Field* field = nullptr;
    const FormatNode::Form* form = nullptr;
    /// The repeats around it, the outermost first.
    std::vector<const FormatNode*> repeats{};
    /// Which of the format's own nodes it is in.
    std::size_t node = 0;
    /// What the statement calls it, if anything.
    std::optional<Mention> mention{};

    /// The sentence that gives it, if that is known.
    std::optional<std::size_t> sentence{};

    const FormatNode* repeat() const { return repeats.empty() ? nullptr : repeats.back(); }
    bool is_array() const { return field->length.has_value(); }
    /// Whether it is in a repeat of single lines.
    bool is_column() const { return repeat() && repeat()->body.size() == 1; }
};

/// By field. They point into the format, and have no mentions.
std::vector<FieldPlace> field_places(const Format& format);

/// Gives the fields their mentions, in order. Returns how badly the statement fits the format.
double name_fields(const Format& format, const Observations& seen, const Statement& statement,
                   std::vector<FieldPlace>& places);

/// Adds to a line of several forms those that the statement has and the samples lack.
void add_missing_forms(Format& format, const Statement& statement);

}  // namespace gavel

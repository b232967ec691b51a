#include "infer/format.hpp"

namespace gavel {
namespace {

void widen_to(std::map<int, Interval>& ranges, int key, Int value) {
    Interval& range = ranges.try_emplace(key, Interval{value, value}).first->second;
    range = {std::min(range.low, value), std::max(range.high, value)};
}

bool match_form(const FormatNode::Form& form, const SampleLines::Line& line, SampleCursor& cursor, Observations* seen) {
    Int at = !form.literal.empty();
    for (const Field& field : form.fields) {
        if (std::ssize(cursor.values) <= field.id) cursor.values.resize(field.id + 1);
        if (field.is_text) {
            if (seen) seen->tokens[field.id].push_back(line.text);
            return true;
        }
        const Int left = std::ssize(line.tokens) - at;
        const OptionalInt length = !field.length                             ? 1
                                   : field.length->kind == Count::Kind::open ? left
                                                                             : field.length->value(cursor.values);
        if (!length || *length > left) return false;
        if (!field.length) cursor.values[field.id] = plain_integer_of(line.tokens[at]);
        if (seen)
            seen->tokens[field.id].insert(seen->tokens[field.id].end(), line.tokens.begin() + at,
                                          line.tokens.begin() + at + *length);
        if (seen && field.length) widen_to(seen->lengths, field.id, *length);
        at += *length;
    }
    return at == std::ssize(line.tokens) && !line.is_loose;
}

}  // namespace

OptionalInt Count::value(const std::vector<OptionalInt>& values) const {
    constexpr Int most = 1 << 30;
    const auto value_of = [&](int field) {
        return field < 0 ? 0 : field < std::ssize(values) ? values[field].value_or(-1) : -1;
    };
    const Int first = value_of(a), second = value_of(b);
    if (kind == Kind::open || std::min(first, second) < 0 ||
        std::max(first, second) > (kind == Kind::power_of_two ? 30 : most))
        return std::nullopt;
    const Int count = offset + (kind == Kind::linear         ? factor * first
                                : kind == Kind::power_of_two ? Int{1} << first
                                : kind == Kind::product      ? first * second
                                                             : first + second);
    return count >= 0 ? OptionalInt(count) : std::nullopt;
}

Term Count::term(const std::function<Symbol(int)>& name) const {
    if (a < 0) return Term::of(offset);
    const Term first = Term::of(name(a));
    if (kind == Kind::linear)
        return (factor == 1 ? first : Term::of(Term::Kind::multiply, {Term::of(factor), first})).plus(offset);
    if (kind == Kind::power_of_two) return Term::of(Term::Kind::power, {Term::of(2), first}).plus(offset);
    return Term::of(kind == Kind::product ? Term::Kind::multiply : Term::Kind::add, {first, Term::of(name(b))})
        .plus(offset);
}

const SampleLines::Line* SampleCursor::current() const {
    static const SampleLines::Line blank;
    return !at_end() ? &sample->lines[line] : line < sample->lines.size() + sample->blank_lines ? &blank : nullptr;
}

int first_field(const FormatNode& node) {
    for (const FormatNode::Form& form : node.forms) {
        if (!form.fields.empty()) return form.fields.front().id;
    }
    return node.body.empty() ? -1 : first_field(node.body.front());
}

bool match_node(const FormatNode& node, SampleCursor& cursor, Int& work, Observations* seen) {
    ++work;
    if (cursor.sample->is_cut && cursor.at_end()) return true;
    if (!node.forms.empty()) {
        const SampleLines::Line* line = cursor.current();
        const auto starts_line = [&](const FormatNode::Form& form) {
            return form.literal.empty() || (!line->tokens.empty() && line->tokens.front() == form.literal);
        };
        const auto form = line ? std::ranges::find_if(node.forms, starts_line) : node.forms.end();
        if (form == node.forms.end() || !match_form(*form, *line, cursor, seen)) return false;
        ++cursor.line;
        return true;
    }
    if (node.count.kind != Count::Kind::open) {
        const OptionalInt count = node.count.value(cursor.values);
        for (Int left = count.value_or(0); left > 0 && !(cursor.sample->is_cut && cursor.at_end()); --left) {
            if (!match_nodes(node.body, cursor, work, seen)) return false;
        }
        return count.has_value();
    }
    Int rounds = 0;
    for (; !cursor.at_end() && (node.terminator.empty() || cursor.current()->text != node.terminator); ++rounds) {
        if (!match_nodes(node.body, cursor, work, seen)) return false;
    }
    if (seen) widen_to(seen->rounds, first_field(node), rounds);
    if (node.terminator.empty()) return true;
    return !cursor.at_end() && ++cursor.line > 0;
}

bool match_nodes(const std::vector<FormatNode>& nodes, SampleCursor& cursor, Int& work, Observations* seen) {
    return std::ranges::all_of(nodes, [&](const FormatNode& node) { return match_node(node, cursor, work, seen); });
}

}  // namespace gavel

#include "infer/draft.hpp"

#include <fmt/core.h>
#include <cmath>
#include <set>

namespace gavel {
namespace {

using ValueType = ValueDraft::Type;

std::string spec_text(const Term& term) {
    return term.text([](const Term& part) {
        if (part.is_symbol()) return part.symbol.base;
        return (part.kind == Term::Kind::size ? "len(" : "sum(") + part.operands[0].symbol.base + ")";
    });
}

std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text) result += (special.find(c) != std::string_view::npos ? "\\" : "") + std::string(1, c);
    return result;
}

std::string literal_text(std::string_view tokens) {
    return '"' + escaped(tokens, "\"\\") + '"';
}

class DraftRenderer {
public:
    explicit DraftRenderer(const Draft& draft) : draft_(draft) {}

    std::string block(const std::vector<FormatNode>& nodes) const {
        Strings parts;
        for (const FormatNode& node : nodes) parts.push_back(node.forms.empty() ? repeat(node) : line(node));
        return join(parts, "; ");
    }

private:
    std::string count(const Count& count) const {
        return spec_text(count.term([&](int field) { return Symbol{draft_.values[field].name}; }));
    }

    /// Whether one bound is at least as tight as another, as far as the bounds of a plain name in it show.
    bool implies(const Term& tight, const Term& loose, bool is_upper, int depth = 0) const {
        constexpr int most_depth = 4;
        if (tight.is_number() && loose.is_number())
            return is_upper ? tight.number <= loose.number : tight.number >= loose.number;
        const bool has_offset =
            (tight.kind == Term::Kind::add || tight.kind == Term::Kind::subtract) && tight.operands[1].is_number();
        const Term& name = has_offset ? tight.operands[0] : tight;
        const long double offset = !has_offset                     ? 0
                                   : tight.kind == Term::Kind::add ? tight.operands[1].number
                                                                   : -tight.operands[1].number;
        if (spec_text(tight) == spec_text(loose) ||
            (spec_text(name) == spec_text(loose) && (is_upper ? offset < 0 : offset > 0)))
            return true;
        const auto value = std::ranges::find(draft_.values, name.symbol.base, &ValueDraft::name);
        if (!name.is_symbol() || value == draft_.values.end() || depth == most_depth) return false;
        return std::ranges::any_of(is_upper ? value->highs : value->lows, [&](const Term& bound) {
            return implies(bound.plus(offset), loose, is_upper, depth + 1);
        });
    }

    std::string bound(const ValueDraft& value, bool is_upper) const {
        std::vector<Term> kept;
        for (const Term& term : is_upper ? value.highs : value.lows) {
            if (std::ranges::any_of(kept, [&](const Term& other) { return implies(other, term, is_upper); })) continue;
            std::erase_if(kept, [&](const Term& other) { return implies(term, other, is_upper); });
            kept.push_back(term);
        }
        if (kept.empty() && !value.is_number()) return is_upper ? "1e7" : "0";
        if (kept.empty()) return fmt::format("{}9e{}", is_upper ? "" : "-", 18 - value.decimals);
        Strings texts;
        for (const Term& term : kept) texts.push_back(spec_text(term));
        return texts.size() == 1 ? texts[0] : fmt::format("{}({})", is_upper ? "min" : "max", join(texts, ","));
    }

    std::string domain(const ValueDraft& value) const {
        if (value.type == ValueType::pattern) return "pattern(\"" + value.text + "\")";
        if (value.type == ValueType::choice) {
            Strings choices;
            for (const std::string& choice : value.choices) choices.push_back(escaped(choice, "\\,)"));
            return "choice(" + join(choices, ",") + ")";
        }
        const std::string low = bound(value, false), high = bound(value, true), range = low + ".." + high;
        if (value.type == ValueType::word)
            return fmt::format("string({},{})", low == high ? low : range, character_list(value.text));
        if (value.type == ValueType::real) return fmt::format("real({},{})", range, value.decimals);
        return value.is_prime ? "prime(" + range + ")" : range;
    }

    std::string array(const ValueDraft& value, const std::string& length, const Count& stated) const {
        if (value.first_vertex) {
            Count vertices = stated;
            ++vertices.offset;
            return fmt::format("{}:parents({}{})", value.name, count(vertices),
                               *value.first_vertex == 0 ? ",from:0" : "");
        }
        const std::string values = domain(value);
        if (value.is_distinct && !value.is_sorted && values == "1.." + length)
            return fmt::format("{}:perm({})", value.name, length);
        if (value.is_distinct && !value.is_sorted && values == "0.." + length + "-1")
            return fmt::format("{}:perm({},from:0)", value.name, length);
        const char* order = value.is_sorted ? (value.is_distinct ? "increasing" : "sorted") : "distinct";
        return fmt::format("{}[{}]:{}", value.name, length,
                           value.is_sorted || value.is_distinct ? fmt::format("{}({})", order, values) : values);
    }

    std::string item(const Field& field) const {
        const ValueDraft& value = draft_.values[field.id];
        const std::string condition = value.conditions.empty() ? "" : " where(" + join(value.conditions, " && ") + ")";
        if (!field.length) return value.name + ":" + domain(value) + condition;
        if (field.length->kind != Count::Kind::open)
            return array(value, count(*field.length), *field.length) + condition;
        const std::string length = "len_" + value.name;
        return fmt::format("let {}:{}..{} {}{}", length, value.hidden_length.low, value.hidden_length.high,
                           array(value, length, {}), condition);
    }

    std::string line(const FormatNode& node) const {
        Strings forms;
        for (const auto& [literal, fields] : node.forms) {
            Strings items;
            if (!literal.empty()) items.push_back(literal_text(literal));
            for (const Field& field : fields) items.push_back(item(field));
            forms.push_back(items.empty() ? fmt::format("blank{}[0]:0..0", ++blank_lines_) : join(items, " "));
        }
        return forms.size() == 1 ? forms[0] : "either { " + join(forms, " | ") + " }";
    }

    std::string graph(const FormatNode& node, const GraphDraft& graph) const {
        Strings arguments{spec_text(graph.vertices)};
        if (!graph.is_tree) arguments.push_back(count(node.count));
        append(arguments, graph.options);
        if (graph.first_vertex == 0) arguments.emplace_back("from:0");
        const std::vector<Field>& fields = node.body[0].forms[0].fields;
        if (fields.size() == 3)
            arguments.push_back(draft_.values[fields[2].id].name + ":" + domain(draft_.values[fields[2].id]));
        return (graph.is_tree ? "tree(" : "graph(") + join(arguments, ",") + ")";
    }

    /// A matrix or a grid, if the repeat is no more than that.
    std::optional<std::string> table(const FormatNode& node) const {
        const FormatNode& row = node.body[0];
        if (node.body.size() != 1 || row.forms.size() != 1 || row.forms[0].fields.size() != 1 ||
            node.count.kind == Count::Kind::open)
            return std::nullopt;
        const Field& field = row.forms[0].fields[0];
        const ValueDraft& value = draft_.values[field.id];
        if (!value.conditions.empty() || value.is_distinct || value.is_sorted) return std::nullopt;
        if (field.length && field.length->kind != Count::Kind::open)
            return fmt::format("{}[{}][{}]:{}", value.name, count(node.count), count(*field.length), domain(value));
        if (field.length || value.type != ValueType::word || bound(value, false) != bound(value, true))
            return std::nullopt;
        return fmt::format("{}:grid({},{},{})", value.name, count(node.count), bound(value, true),
                           character_list(value.text));
    }

    std::string repeat(const FormatNode& node) const {
        const auto known = draft_.repeats.find(&node);
        const RepeatDraft repeat = known == draft_.repeats.end() ? RepeatDraft() : known->second;
        if (repeat.graph) return graph(node, *repeat.graph);
        if (const auto text = repeat.rules.empty() ? table(node) : std::nullopt) return *text;
        Strings head{node.count.kind == Count::Kind::open ? fmt::format("{}..{}", repeat.rounds.low, repeat.rounds.high)
                                                          : count(node.count)};
        append(head, repeat.rules);
        return fmt::format("repeat {} {{ {} }}{}", join(head, " "), block(node.body),
                           node.terminator.empty() ? "" : "; " + literal_text(node.terminator));
    }

    const Draft& draft_;
    mutable int blank_lines_ = 0;
};

}  // namespace

std::string character_list(std::string characters) {
    // The simplest come first.
    const auto rank = [](char c) {
        return std::pair(c == '.' ? 0 : c >= 'a' && c <= 'z' ? 1 : is_digit(c) ? 2 : 3, c);
    };
    const bool is_nearly_all = std::set(characters.begin(), characters.end()).size() > 90;
    std::ranges::sort(characters, {}, [&](char c) { return is_nearly_all ? std::pair(0, c) : rank(c); });
    characters.erase(std::unique(characters.begin(), characters.end()), characters.end());
    std::string list;
    for (std::size_t start = 0, end = 0; start < characters.size(); start = end) {
        while (end < characters.size() && characters[end] - characters[start] == static_cast<int>(end - start)) ++end;
        if (end - start < 4) end = start + 1;
        const auto shown = [&](std::size_t at) { return escaped(characters.substr(at, 1), "\\-)[]^\""); };
        list += shown(start) + (end - start > 1 ? "-" + shown(end - 1) : "");
    }
    return list;
}

std::string render_draft(const Format& format, const Draft& draft) {
    return DraftRenderer(draft).block(format.nodes);
}

}  // namespace gavel

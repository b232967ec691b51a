// A spec as plain data, for the stand-alone validator.
#include <fmt/core.h>

#include "formats/export/parts.hpp"

namespace gavel::exporting {
namespace {

/// The validator tries each value in turn.
constexpr Int most_hidden_values = 1'000'000;

const char* operator_name(Expression::Kind kind) {
    using enum Expression::Kind;
    switch (kind) {
        case constant:
        case variable:
            return "variable";
        case add:
            return "+";
        case subtract:
            return "-";
        case multiply:
            return "*";
        case divide:
            return "/";
        case remainder:
            return "%";
        case power:
            return "^";
        case min:
            return "min";
        case max:
            return "max";
        case gcd:
            return "gcd";
        case abs:
            return "abs";
        case less:
            return "<";
        case equal:
            return "==";
        case logical_not:
            return "!";
        case logical_and:
            return "&&";
        case logical_or:
            return "||";
        case element:
            return "element";
        case count:
            return "count";
        case equals_text:
            return "is text";
        case equals_sequence:
            break;
    }
    return "is sequence";
}

Value expression_tree(const Expression& expression) {
    if (expression.kind == Expression::Kind::constant) return expression.value;
    Value tree = Value::list({operator_name(expression.kind), expression.value});
    for (const Expression& operand : expression.operands) tree.push(expression_tree(operand));
    return tree;
}

std::string regex_of_text(std::string_view text) {
    std::string regex;
    for (const char c : text) {
        if (c > 0 && std::isalnum(c) == 0) regex += '\\';
        regex += c;
    }
    return regex;
}

std::string regex_of_pattern(const Pattern& pattern) {
    if (pattern.kind == Pattern::Kind::character) return "[" + regex_of_text(pattern.characters) + "]";
    Strings parts;
    for (const Pattern& part : pattern.parts) parts.push_back(regex_of_pattern(part));
    const std::string group = "(?:" + join(parts, pattern.kind == Pattern::Kind::alternatives ? "|" : "") + ")";
    return pattern.kind == Pattern::Kind::repetition
               ? fmt::format("{}{{{},{}}}", group, pattern.times.low, pattern.times.high)
               : group;
}

Value domain_tree(const Domain& domain) {
    Value tree = Value::map({{"low", expression_tree(domain.low)}, {"high", expression_tree(domain.high)}});
    visit_cases(
        domain.kind, [](IntegerDomain) {}, [&](PrimeDomain) { tree.set("prime", true); },
        [&](RealDomain real) { tree.set("decimals", real.decimals); },
        [&](const ChoiceDomain& choice) { tree.set("choices", choice.choices); },
        [&](const WordDomain& word) {
            tree.set("regex", "[" + regex_of_text(word.alphabet + word.marks) + "]*");
            tree.set("marks", word.marks);
        },
        [&](const PatternDomain& word) {
            tree.set("regex", regex_of_pattern(word.pattern));
            tree.set("takes_line", domain.holds_spaces());
        },
        [&](const BracketsDomain&) {
            tree.set("regex", "[()]*");
            tree.set("brackets", true);
        });
    return tree;
}

class SpecDescriber {
public:
    explicit SpecDescriber(const ProblemExport& exported) : exported_(exported) {}

    Value block(const SpecBlock& items) {
        Value list = Value::list();
        for (const SpecItem& item : items) {
            Value tree = std::visit([&](const auto& kind) { return describe(kind); }, item);
            const Layout layout = layout_of(item);
            tree.set("layout", layout == Layout::tokens      ? "tokens"
                               : layout == Layout::own_lines ? "own lines"
                                                             : "nothing");
            tree.set("ends_line", label_of(item).ends_line);
            list.push(std::move(tree));
        }
        return list;
    }

private:
    static Value named(const char* kind, const NamedItem& item) {
        return Value::map(
            {{"kind", kind}, {"domain", domain_tree(item.domain)}, {"slot", item.slot}, {"is_used", item.is_used}});
    }

    Value describe(const VariableItem& item) {
        if (item.hidden == VariableItem::Hidden::no) return named("variable", item);
        if (item.hidden == VariableItem::Hidden::rounds) {
            rounds_ = &item.domain;
            return Value::map({{"kind", "nothing"}});
        }
        if (Wide{item.feasible.high} - item.feasible.low >= most_hidden_values)
            exported_.refuse(fmt::format("a spec whose 'let {}' has over {} values", item.name, most_hidden_values),
                             "give a 'validator' in place of the spec");
        return named("hidden", item);
    }

    static Value describe(const WordItem& item) { return named("word", item); }

    static Value describe(const ArrayItem& item) {
        Value tree = named("array", item);
        tree.set("length", expression_tree(item.length));
        tree.set("distinct", item.order.distinct);
        tree.set("sorted", item.order.sorted);
        return tree;
    }

    static Value describe(const MatrixItem& item) {
        Value tree = named("matrix", item);
        tree.set("rows", expression_tree(item.rows));
        tree.set("columns", expression_tree(item.columns));
        return tree;
    }

    static Value describe(const ParentsItem& item) {
        return Value::map(
            {{"kind", "parents"}, {"vertices", expression_tree(item.vertices)}, {"first", item.first_vertex}});
    }

    static Value edges(const EdgeLines& item, Int least_vertices, GraphRules rules) {
        Value tree = Value::map({{"kind", "edges"},
                                 {"vertices", expression_tree(item.vertices)},
                                 {"least_vertices", least_vertices},
                                 {"first", item.first_vertex},
                                 {"connected", rules.connected},
                                 {"directed", rules.directed},
                                 {"acyclic", rules.acyclic},
                                 {"reachable", rules.reachable},
                                 {"multi", rules.multi},
                                 {"loops", rules.loops}});
        if (item.weight) tree.set("weight", domain_tree(*item.weight));
        return tree;
    }

    static Value describe(const TreeItem& item) { return edges(item, 1, {.connected = true}); }

    static Value describe(const GraphItem& item) {
        Value tree = edges(item, 0, item.rules);
        tree.set("edges", expression_tree(item.edges));
        return tree;
    }

    static Value describe(const PolygonItem& item) {
        return Value::map({{"kind", "polygon"},
                           {"corners", expression_tree(item.corners)},
                           {"domain", domain_tree(item.coordinate)},
                           {"convex", item.convex}});
    }

    static Value describe(const ConditionItem& item) {
        return Value::map({{"kind", "condition"}, {"condition", expression_tree(item.condition)}});
    }

    Value describe(const RepeatItem& item) {
        const Domain* rounds = std::exchange(rounds_, nullptr);
        const auto sum_tree = [](const SumBound& sum) {
            return Value::list({expression_tree(sum.term), expression_tree(sum.most)});
        };
        const auto rule_tree = [&](const RoundRule& rule) {
            const auto slot_of = [&](std::size_t index) { return as_named(item.body[index])->slot; };
            return Value::map({{"distinct", rule.order.distinct},
                               {"sorted", rule.order.sorted},
                               {"slots", Value::list(rule.items, slot_of)}});
        };
        Value tree = Value::map({{"kind", rounds ? "uncounted" : "repeat"},
                                 {"count", expression_tree(item.count)},
                                 {"body", block(item.body)},
                                 {"sums", Value::list(item.sums, sum_tree)},
                                 {"rules", Value::list(item.rules, rule_tree)}});
        if (rounds) tree.set("least", expression_tree(rounds->low));
        if (rounds) tree.set("most", expression_tree(rounds->high));
        if (item.terminator)
            tree.set("terminator",
                     regex_of_text(item.terminator->text) + (item.terminator->is_whole_line ? "" : "( .*)?"));
        return tree;
    }

    Value describe(const EitherItem& item) {
        return Value::map({{"kind", "either"},
                           {"forms", Value::list(item.forms, [&](const SpecBlock& form) { return block(form); })},
                           {"slots", Value::list(item.slots, std::identity())}});
    }

    const ProblemExport& exported_;
    /// The bounds on the rounds of the next repeat, if the input does not state their number.
    const Domain* rounds_ = nullptr;
};

}  // namespace

Value describe_spec(const Spec& spec, const ProblemExport& exported) {
    return Value::map(
        {{"text", spec.text}, {"slots", spec.slots}, {"items", SpecDescriber(exported).block(spec.items)}});
}

}  // namespace gavel::exporting

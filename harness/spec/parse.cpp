#include "spec/forecast.hpp"

#include "spec/parse_value.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

constexpr const char* close_remedy = "close the bracket";
constexpr const char* sum_remedy = "write a bound on a sum as in sum(n)<=2e5";
constexpr const char* item_remedy = "write an item as in n:1..100, a[n]:1..9, tree(n) or repeat n { x:1..9 }";

/// Anywhere but at the end of a line, an empty word could not be told from the token after it.
void forbid_hidden_empty_words(SpecItem& item, bool ends_line) {
    const auto require_length = [](Domain& domain, Int shortest) {
        if (!domain.is_word()) return;
        Expression& low = domain.low;
        if (low.kind == Expression::Kind::constant) {
            low.value = std::max(low.value, shortest);
        } else if (shortest) {
            low = Expression{Expression::Kind::max, 0, {low, constant_expression(shortest)}};
        }
    };
    visit_cases(
        item, [&](ScalarItem& scalar) { require_length(scalar.domain, ends_line ? 0 : 1); },
        [&](ArrayItem& array) { require_length(array.domain, 1); },
        [&](MatrixItem& matrix) { require_length(matrix.domain, 1); }, [](VariableItem&) {}, [](ParentsItem&) {},
        [](TreeItem&) {}, [](GraphItem&) {}, [](RepeatItem&) {});
}

/// Parses lines and items by recursive descent, and tracks which names are in scope.
class SpecParser {
public:
    explicit SpecParser(SpecScanner& scanner) : scanner_(scanner) {}

    std::size_t slots() const { return slots_; }

    /// Stops at the end or at a closing brace.
    SpecBlock block(int depth) {
        SpecBlock lines;
        bool line_is_open = false;
        scanner_.skip_spaces();
        while (!scanner_.at_end() && scanner_.peek() != '}') {
            if (scanner_.take(";") || scanner_.take("\n")) {
                line_is_open = false;
            } else if (scanner_.take("#")) {
                while (!scanner_.at_end() && scanner_.peek() != '\n') scanner_.next();
            } else {
                SpecItem next = item(depth);
                if (!line_is_open || makes_own_lines(next)) lines.emplace_back();
                line_is_open = !makes_own_lines(next);
                lines.back().push_back(std::move(next));
                expect_item_end();
            }
            scanner_.skip_spaces();
        }
        for (SpecLine& line : lines) {
            for (SpecItem& each : line) forbid_hidden_empty_words(each, &each == &line.back());
        }
        return lines;
    }

private:
    Expression expression() { return parse_expression(scanner_, scope_); }

    void expect_item_end() const {
        const char c = scanner_.peek();
        if (scanner_.at_end() || is_ascii_space(c) || c == ';' || c == '}') return;
        scanner_.fail(scanner_.offset(), "unexpected " + scanner_.found(),
                      "put a space between items, and ; between lines; a bound may use + - * / min and max");
    }

    SpecItem item(int depth) {
        const std::size_t offset = scanner_.offset();
        if (scanner_.take_call("tree")) return tree({"tree", offset});
        if (scanner_.take_call("graph")) return graph({"graph", offset});
        const std::string name = scanner_.take_name();
        if (name.empty()) scanner_.fail(offset, "expected an item, found " + scanner_.found(), item_remedy);
        if (name == "repeat" && scanner_.peek() != ':' && scanner_.peek() != '[') return repeat({name, offset}, depth);
        if (scope_.contains(name))
            scanner_.fail(offset, "'" + name + "' is already defined", "give this one another name");
        SpecItem item = named_item({name, offset});
        // A variable is in scope already, with its slot.
        scope_.try_emplace(name);
        names_.push_back(name);
        return item;
    }

    /// An expression and the bracket that closes its call.
    Expression last_argument() {
        Expression argument = expression();
        scanner_.expect_close(close_remedy);
        return argument;
    }

    std::optional<Expression> dimension() {
        if (!scanner_.take("[")) return std::nullopt;
        Expression length = expression();
        scanner_.expect("]", "write a length without spaces, as in a[n-1]");
        return length;
    }

    SpecItem named_item(const ItemLabel& label) {
        const auto rows = dimension();
        const auto columns = dimension();
        scanner_.expect(":", item_remedy);
        if (rows) return values(label, rows, columns);
        if (scanner_.take_call("tree")) return tree(label);
        if (scanner_.take_call("graph")) return graph(label);
        if (scanner_.take_call("grid")) return grid(label);
        if (scanner_.take_call("parents")) return ParentsItem{label, last_argument()};
        if (!scanner_.take_call("perm")) return values(label, rows, columns);
        const Expression length = last_argument();
        return ArrayItem{label, {IntegerDomain{}, constant_expression(1), length}, length, {.distinct = true}};
    }

    ArrayOrder array_order() {
        if (scanner_.take_call("distinct")) return {.distinct = true};
        if (scanner_.take_call("sorted")) return {.sorted = true};
        if (scanner_.take_call("increasing")) return {.distinct = true, .sorted = true};
        return {};
    }

    SpecItem values(const ItemLabel& label, const std::optional<Expression>& rows,
                    const std::optional<Expression>& columns) {
        const std::size_t at = scanner_.offset();
        const ArrayOrder order = array_order();
        const Domain domain = parse_domain(scanner_, scope_);
        if (order.distinct || order.sorted) {
            if (!rows || columns || !domain.traits().is_number) {
                scanner_.fail(at, "only an array of numbers can be distinct, sorted or increasing",
                              "write it as in a[n]:distinct(1..100)");
            }
            scanner_.expect_close(close_remedy);
        }
        if (columns) return MatrixItem{label, domain, *rows, *columns};
        if (rows) return ArrayItem{label, domain, *rows, order};
        if (!domain.traits().is_integer) return ScalarItem{label, domain};
        scope_[label.name] = slots_;
        return VariableItem{label, domain, slots_++};
    }

    MatrixItem grid(const ItemLabel& label) {
        const std::string remedy = "give rows, columns and characters, as in grid(n,m,.#)";
        const Expression rows = expression();
        scanner_.expect_comma(remedy);
        const Expression width = expression();
        scanner_.expect_comma(remedy);
        const WordDomain word{parse_alphabet(scanner_)};
        scanner_.expect_close(close_remedy);
        return {label, {word, width, width}, rows, constant_expression(1)};
    }

    TreeItem tree(const ItemLabel& label) {
        TreeItem item{{label, expression()}};
        edge_options(item, {}, "a tree takes only a weight, such as w:1..9");
        return item;
    }

    GraphItem graph(const ItemLabel& label) {
        GraphItem item{{label, expression()}};
        scanner_.expect_comma("give the numbers of vertices and edges, as in graph(n,m)");
        item.edges = expression();
        auto& [connected, directed, acyclic] = item.rules;
        edge_options(item, {{"connected", &connected}, {"directed", &directed}, {"acyclic", &acyclic}},
                     "use connected, directed, acyclic or a weight such as w:1..9");
        if (acyclic && !directed)
            scanner_.fail(item.offset, "only a directed graph can be acyclic", "add directed, or use tree(n)");
        return item;
    }

    /// Parses a weight and any of `flags`, up to the end of the call.
    void edge_options(EdgeLines& item, const std::map<std::string, bool*>& flags, const char* remedy) {
        while (scanner_.take_comma()) {
            const std::size_t at = scanner_.offset();
            const std::string found = scanner_.found();
            const std::string option = scanner_.take_name();
            if (!option.empty() && scanner_.take(":")) {
                if (item.weight) scanner_.fail(at, "an edge has only one weight", "remove this one");
                item.weight = parse_domain(scanner_, scope_);
                if (item.weight->is_word()) scanner_.fail(at, "a weight is not a word", "use choice(a,b)");
            } else if (flags.contains(option)) {
                *flags.at(option) = true;
            } else {
                scanner_.fail(at, "unknown option at " + found, remedy);
            }
        }
        scanner_.expect_close(close_remedy);
    }

    RepeatItem repeat(const ItemLabel& label, int depth) {
        if (depth >= max_spec_nesting) {
            scanner_.fail(label.offset, "repeats nest deeper than the limit of " + std::to_string(max_spec_nesting),
                          "flatten them");
        }

        scanner_.skip_spaces();
        RepeatItem item{label, expression()};
        // A sum's term uses names that the body makes, so it is read after the body.
        std::vector<std::size_t> terms;
        scanner_.skip_spaces();
        while (scanner_.take_call("sum")) {
            terms.push_back(scanner_.offset());
            while (!scanner_.at_end() && scanner_.peek() != '<' && scanner_.peek() != '{') scanner_.next();
            scanner_.expect("<=", sum_remedy);
            scanner_.skip_spaces();
            item.sums.push_back({{}, expression()});
            scanner_.skip_spaces();
        }
        while (scanner_.take("\n")) scanner_.skip_spaces();
        const std::size_t brace = scanner_.offset();
        scanner_.expect("{", "write it as in repeat T { x:1..9 }");
        const std::size_t outer_names = names_.size();
        item.body = block(depth + 1);
        if (!scanner_.take("}")) scanner_.fail(brace, "this { is never closed", "add the closing brace }");
        if (item.body.empty()) scanner_.fail(brace, "this repeat is empty", "put an item between the braces");
        const std::size_t end = scanner_.offset();
        for (std::size_t i = 0; i < terms.size(); ++i) {
            scanner_.move_to(terms[i]);
            item.sums[i].term = expression();
            scanner_.expect_close(sum_remedy);
            scanner_.skip_spaces();
            scanner_.expect("<=", sum_remedy);
        }
        scanner_.move_to(end);
        while (names_.size() > outer_names) {
            scope_.erase(names_.back());
            names_.pop_back();
        }
        return item;
    }

    SpecScanner& scanner_;
    SpecScope scope_;
    /// Those of `scope_`, oldest first.
    Strings names_;
    std::size_t slots_ = 0;
};

}  // namespace

Spec parse_spec(std::string_view text, const Location& file, int line) {
    SpecScanner scanner(text, file, line);
    SpecParser parser(scanner);
    Spec spec{parser.block(0), parser.slots(), std::string(text)};
    if (!scanner.at_end()) scanner.fail(scanner.offset(), "this } closes nothing", "remove the brace");
    if (spec.lines.empty()) scanner.fail(0, "the spec is empty", item_remedy);
    analyse_spec(spec, scanner);
    return spec;
}

}  // namespace gavel

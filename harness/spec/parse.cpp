#include "spec/analyse.hpp"
#include "spec/limits.hpp"
#include "spec/parse_domain.hpp"
#include "spec/spec.hpp"
#include "spec/write.hpp"

namespace gavel {
namespace {

using Kind = SpecItem::Kind;
using Order = SpecItem::Order;

constexpr const char* item_remedy = "write an item as in n:1..100, a[n]:1..9, tree(n) or repeat n { x:1..9 }";

/// Anywhere but at the end of a line, an empty word could not be told from the token after it.
void forbid_hidden_empty_words(SpecLine& line) {
    for (SpecItem& item : line) {
        if (item.domain.kind != Domain::Kind::word) continue;
        const std::int64_t shortest = item.kind == Kind::scalar && &item == &line.back() ? 0 : 1;
        Expression& low = item.domain.low;
        if (low.kind == Expression::Kind::constant) {
            low.value = std::max(low.value, shortest);
        } else if (shortest) {
            low = Expression{Expression::Kind::max, 0, {low, constant_expression(shortest)}};
        }
    }
}

class SpecParser {
public:
    explicit SpecParser(SpecScanner& scanner) : scanner_(scanner) {}

    std::size_t slots() const { return slots_; }

    /// Stops at the end or at a closing brace.
    SpecBlock block(int depth) {
        SpecBlock lines;
        bool line_is_open = false;
        for (scanner_.skip_spaces(); !scanner_.at_end() && scanner_.peek() != '}'; scanner_.skip_spaces()) {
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
        }
        for (SpecLine& line : lines) forbid_hidden_empty_words(line);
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
        SpecItem item;
        item.offset = scanner_.offset();
        if (network(item)) return item;
        item.name = scanner_.take_name();
        if (item.name.empty()) scanner_.fail(item.offset, "expected an item, found " + scanner_.found(), item_remedy);
        if (item.name == "repeat" && scanner_.peek() != ':' && scanner_.peek() != '[') {
            repeat(item, depth);
            return item;
        }
        if (scope_.contains(item.name)) {
            scanner_.fail(item.offset, "'" + item.name + "' is already defined", "give this one another name");
        }
        if (dimension(item.count)) item.kind = dimension(item.width) ? Kind::matrix : Kind::array;
        scanner_.expect(":", item_remedy);
        if (item.kind != Kind::scalar || !(network(item) || sequence(item))) values(item);
        const bool is_integer = item.domain.kind == Domain::Kind::integer || item.domain.kind == Domain::Kind::prime;
        if (item.kind == Kind::scalar && is_integer) item.slot = slots_++;
        scope_[item.name] = item.slot;
        names_.push_back(item.name);
        return item;
    }

    bool dimension(Expression& length) {
        if (!scanner_.take("[")) return false;
        length = expression();
        scanner_.expect("]", "write a length without spaces, as in a[n-1]");
        return true;
    }

    void values(SpecItem& item) {
        const std::size_t at = scanner_.offset();
        if (scanner_.take_call("distinct")) {
            item.order = Order::distinct;
        } else if (scanner_.take_call("sorted")) {
            item.order = Order::sorted;
        } else if (scanner_.take_call("increasing")) {
            item.order = Order::increasing;
        }
        item.domain = parse_domain(scanner_, scope_);
        if (item.order == Order::any) return;
        if (item.kind != Kind::array || item.domain.kind == Domain::Kind::word ||
            item.domain.kind == Domain::Kind::choice) {
            scanner_.fail(at, "only an array of numbers can be distinct, sorted or increasing",
                          "write it as in a[n]:distinct(1..100)");
        }
        scanner_.expect_close("close the bracket");
    }

    bool sequence(SpecItem& item) {
        if (scanner_.take_call("perm")) {
            item.kind = Kind::array;
            item.order = Order::distinct;
            item.count = expression();
            item.domain = {Domain::Kind::integer, constant_expression(1), item.count};
        } else if (scanner_.take_call("parents")) {
            item.kind = Kind::parents;
            item.count = expression();
        } else if (scanner_.take_call("grid")) {
            const std::string remedy = "give rows, columns and characters, as in grid(n,m,.#)";
            item.kind = Kind::matrix;
            item.count = expression();
            item.width = constant_expression(1);
            scanner_.expect_comma(remedy);
            item.domain = {Domain::Kind::word, expression()};
            item.domain.high = item.domain.low;
            scanner_.expect_comma(remedy);
            item.domain.alphabet = parse_alphabet(scanner_);
        } else {
            return false;
        }
        scanner_.expect_close("close the bracket");
        return true;
    }

    bool network(SpecItem& item) {
        const bool is_tree = scanner_.take_call("tree");
        if (!is_tree && !scanner_.take_call("graph")) return false;
        item.kind = is_tree ? Kind::tree : Kind::graph;
        if (item.name.empty()) item.name = is_tree ? "tree" : "graph";
        item.count = expression();
        if (!is_tree) {
            scanner_.expect_comma("give the numbers of vertices and edges, as in graph(n,m)");
            item.width = expression();
        }
        while (scanner_.take_comma()) network_option(item);
        scanner_.expect_close("close the bracket");
        if (item.acyclic && !item.directed) {
            scanner_.fail(item.offset, "only a directed graph can be acyclic", "add directed, or use tree(n)");
        }
        return true;
    }

    void network_option(SpecItem& item) {
        const std::size_t at = scanner_.offset();
        const std::string found = scanner_.found();
        const std::string option = scanner_.take_name();
        const bool is_graph = item.kind == Kind::graph;
        if (!option.empty() && scanner_.take(":")) {
            if (item.weighted) scanner_.fail(at, "an edge has only one weight", "remove this one");
            item.weighted = true;
            item.domain = parse_domain(scanner_, scope_);
            if (item.domain.kind == Domain::Kind::word) scanner_.fail(at, "a weight is not a word", "use choice(a,b)");
        } else if (is_graph && option == "connected") {
            item.connected = true;
        } else if (is_graph && option == "directed") {
            item.directed = true;
        } else if (is_graph && option == "acyclic") {
            item.acyclic = true;
        } else {
            scanner_.fail(at, "unknown option at " + found,
                          is_graph ? "use connected, directed, acyclic or a weight such as w:1..9"
                                   : "a tree takes only a weight, such as w:1..9");
        }
    }

    void repeat(SpecItem& item, int depth) {
        if (depth >= max_spec_nesting) {
            scanner_.fail(item.offset, "repeats nest deeper than the limit of " + std::to_string(max_spec_nesting),
                          "flatten them");
        }
        item.kind = Kind::repeat;
        scanner_.skip_spaces();
        item.count = expression();
        // A sum's term uses names that the body makes, so it is read after the body.
        std::vector<std::size_t> terms;
        for (scanner_.skip_spaces(); scanner_.take_call("sum"); scanner_.skip_spaces()) {
            terms.push_back(scanner_.offset());
            while (!scanner_.at_end() && scanner_.peek() != '<' && scanner_.peek() != '{') scanner_.next();
            scanner_.expect("<=", "write a bound on a sum as in sum(n)<=2e5");
            scanner_.skip_spaces();
            item.sums.push_back({{}, expression()});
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
            scanner_.expect_close("write a bound on a sum as in sum(n)<=2e5");
            scanner_.skip_spaces();
            scanner_.expect("<=", "write a bound on a sum as in sum(n)<=2e5");
        }
        scanner_.move_to(end);
        for (; names_.size() > outer_names; names_.pop_back()) scope_.erase(names_.back());
    }

    SpecScanner& scanner_;
    SpecScope scope_;
    /// Those of `scope_`, oldest first.
    Strings names_;
    std::size_t slots_ = 0;
};

}  // namespace

Spec parse_spec(std::string_view text, const std::string& file, int line) {
    SpecScanner scanner(text, file, line);
    SpecParser parser(scanner);
    Spec spec{parser.block(0), parser.slots(), std::string(text)};
    if (!scanner.at_end()) scanner.fail(scanner.offset(), "this } closes nothing", "remove the brace");
    if (spec.lines.empty()) scanner.fail(0, "the spec is empty", item_remedy);
    analyse_spec(spec, scanner);
    return spec;
}

}  // namespace gavel

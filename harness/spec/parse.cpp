
#include "spec/analyse.hpp"
#include "spec/parse_value.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

constexpr const char* close_remedy = "close the bracket";
constexpr const char* sum_remedy = "write a bound on a sum as in sum(n)<=2e5";
constexpr const char* item_remedy = "write an item as in n:1..100, a[n]:1..9, tree(n) or repeat n { x:1..9 }";

SpecName describe_name(const NamedItem& item, SpecName::Shape shape) {
    const auto* real = std::get_if<RealDomain>(&item.domain.kind);
    const auto* choice = std::get_if<ChoiceDomain>(&item.domain.kind);
    return {shape, item.slot, real ? real->decimals : 0, choice ? choice->choices : Strings(), item.domain.is_word()};
}

/// Parses items by recursive descent, and tracks which names are in scope.
class SpecParser {
public:
    explicit SpecParser(SpecScanner& scanner) : scanner_(scanner) {}

    std::size_t slots() const { return slots_; }

    /// Stops at the end, at a closing brace, or between forms.
    SpecBlock block(int depth) {
        if (depth > max_spec_nesting)
            scanner_.fail(scanner_.offset() - 1,
                          "repeats and forms nest deeper than the limit of " + std::to_string(max_spec_nesting),
                          "flatten them");
        SpecBlock items;
        scanner_.skip_spaces();
        while (!scanner_.at_end() && scanner_.peek() != '}' && scanner_.peek() != '|') {
            if (scanner_.take(";") || scanner_.take("\n")) {
                if (!items.empty()) label_of(items.back()).ends_line = true;
            } else if (scanner_.take("#")) {
                while (!scanner_.at_end() && scanner_.peek() != '\n') scanner_.next();
            } else {
                add_item(items, depth);
                expect_item_end();
            }
            scanner_.skip_spaces();
        }
        return items;
    }

private:
    Expression expression() { return parse_expression(scanner_, scope_); }

    std::string text_since(std::size_t offset) const {
        SpecScanner earlier = scanner_;
        earlier.move_to(offset);
        return join(split_words(earlier.rest().substr(0, scanner_.offset() - offset)), " ");
    }

    void expect_item_end() const {
        const char c = scanner_.peek();
        if (scanner_.at_end() || is_ascii_space(c) || c == ';' || c == '}' || c == '|') return;
        scanner_.fail(scanner_.offset(), "unexpected " + scanner_.found(),
                      "put a space between items, and ; between lines; a comparison goes in where()");
    }

    void count_choice(std::size_t offset) {
        if (++choices_ > max_spec_choices)
            scanner_.fail(offset,
                          "let, either and unstated counts pass the limit of " + std::to_string(max_spec_choices),
                          "use fewer");
    }

    void add_item(SpecBlock& items, int depth) {
        const std::size_t offset = scanner_.offset();
        if (scanner_.peek() == '"') return add_literals(items);
        if (scanner_.take_call("once")) return add_marks(items, offset);
        if (scanner_.take_call("where")) return items.push_back(condition(offset));
        if (scanner_.take_call("tree")) return items.push_back(tree({"tree", offset}));
        if (scanner_.take_call("graph")) return items.push_back(graph({"graph", offset}));
        if (scanner_.take_call("polygon")) return items.push_back(polygon({"polygon", offset}));
        const std::string name = scanner_.take_name();
        if (name.empty())
            scanner_.fail(
                offset, "expected an item, found " + scanner_.found(),
                is_digit(scanner_.peek()) ? "put a literal token in double quotes, as in \"0\"" : item_remedy);
        const bool is_keyword = scanner_.peek() != ':' && scanner_.peek() != '[';
        if (is_keyword && name == "repeat") return add_repeat(items, {name, offset}, depth);
        if (is_keyword && name == "either") return items.push_back(either({name, offset}, depth));
        items.push_back(is_keyword && name == "let" ? hidden_variable(offset) : named_item({name, offset}));
    }

    void add_literals(SpecBlock& items) {
        const std::size_t offset = scanner_.offset();
        const Strings tokens = split_words(scanner_.take_quoted());
        if (tokens.empty()) scanner_.fail(offset, "this literal is empty", "put a token between the quotes");
        for (const std::string& token : tokens) {
            if (token.size() > max_choice_bytes)
                scanner_.fail(offset, "a literal token has at most " + count_of(max_choice_bytes, "character"),
                              "use pattern() for a longer one");
            items.push_back(VariableItem{{{'"' + token + '"', offset}, {ChoiceDomain{{token}}}, slots_++}});
        }
    }

    void add_marks(SpecBlock& items, std::size_t offset) {
        const auto word_of = Overloaded{[](NamedItem& item) { return std::get_if<WordDomain>(&item.domain.kind); },
                                        [](ItemLabel&) -> WordDomain* { return nullptr; }};
        WordDomain* word = items.empty() ? nullptr : std::visit(word_of, items.back());
        if (!word || !word->marks.empty())
            scanner_.fail(offset, "once must follow a string or a grid", "write it as in g:grid(n,m,.#) once(SG)");
        word->marks = parse_alphabet(scanner_);
        scanner_.expect_close(close_remedy);
        std::erase_if(word->alphabet, [&](char c) { return word->marks.find(c) != std::string::npos; });
        if (word->alphabet.empty())
            scanner_.fail(offset, "no character is left for the other places", "list some that are not in once()");
    }

    ConditionItem condition(std::size_t offset) {
        const Expression condition = parse_condition(scanner_, scope_);
        scanner_.expect_close("close the bracket; a condition has == != < <= > >= && || and !");
        return {{text_since(offset), offset}, condition};
    }

    SpecItem hidden_variable(std::size_t offset) {
        count_choice(offset);
        scanner_.skip_spaces();
        const std::string name = scanner_.take_name();
        if (name.empty()) scanner_.expect("a name", "write it as in let k:1..5");
        SpecItem item = named_item({name, offset});
        auto* variable = std::get_if<VariableItem>(&item);
        if (!variable || !variable->domain.traits().is_integer)
            scanner_.fail(offset, "only a single integer can be hidden", "write it as in let k:1..5");
        variable->hidden = VariableItem::Hidden::by_let;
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

    /// Gives the item its slots, and puts its name in scope. Forms that have a name in common share its slots.
    NamedItem define(const ItemLabel& label, const Domain& domain, SpecName::Shape shape) {
        NamedItem item{label, domain, slots_};
        const auto earlier = form_names_.find(label.name);
        const SpecName name = describe_name(item, shape);
        if (earlier != form_names_.end() && earlier->second.shape == shape &&
            earlier->second.decimals == name.decimals) {
            item.slot = earlier->second.slot;
        } else {
            slots_ += shape == SpecName::Shape::variable ? std::size_t{1} : measure_count;
        }
        scope_[label.name] = describe_name(item, shape);
        return item;
    }

    SpecItem named_item(const ItemLabel& label) {
        if (scope_.contains(label.name))
            scanner_.fail(label.offset, "'" + label.name + "' is already defined", "give this one another name");
        SpecItem item = definition(label);
        scope_.try_emplace(label.name);
        names_.push_back(label.name);
        return item;
    }

    SpecItem definition(const ItemLabel& label) {
        const auto rows = dimension();
        const auto columns = dimension();
        scanner_.expect(":", item_remedy);
        if (rows) return values(label, rows, columns);
        if (scanner_.take_call("tree")) return tree(label);
        if (scanner_.take_call("graph")) return graph(label);
        if (scanner_.take_call("polygon")) return polygon(label);
        if (scanner_.take_call("grid")) return grid(label);
        if (scanner_.take_call("perm")) return permutation(label);
        if (!scanner_.take_call("parents")) return values(label, rows, columns);
        ParentsItem item{{label, expression()}};
        item.first_vertex = last_option_from();
        return item;
    }

    Int first_number() {
        const std::size_t at = scanner_.offset();
        const Int first = parse_expression(scanner_, {}).value;
        if (first != 0 && first != 1) scanner_.fail(at, "numbering starts from 0 or 1", "write from:0");
        return first;
    }

    Int last_option_from() {
        const bool has_option = scanner_.take_comma();
        if (has_option) scanner_.expect("from:", "the only option here is from:0");
        const Int first = has_option ? first_number() : 1;
        scanner_.expect_close(close_remedy);
        return first;
    }

    ArrayItem permutation(const ItemLabel& label) {
        const Expression length = expression();
        const Int first = last_option_from();
        const Expression last =
            first == 1 ? length : Expression{Expression::Kind::subtract, 0, {length, constant_expression(1)}};
        return {define(label, {IntegerDomain{}, constant_expression(first), last}, SpecName::Shape::array),
                length,
                {.distinct = true}};
    }

    ArrayOrder take_order() {
        if (scanner_.take_call("distinct")) return {.distinct = true};
        if (scanner_.take_call("sorted")) return {.sorted = true};
        if (scanner_.take_call("increasing")) return {.distinct = true, .sorted = true};
        return {};
    }

    SpecItem values(const ItemLabel& label, const std::optional<Expression>& rows,
                    const std::optional<Expression>& columns) {
        using enum SpecName::Shape;
        const std::size_t at = scanner_.offset();
        const ArrayOrder order = take_order();
        const Domain domain = parse_domain(scanner_, scope_);
        if (order.distinct || order.sorted) {
            if (!rows || columns || !domain.traits().is_number)
                scanner_.fail(at, "only an array of numbers can be distinct, sorted or increasing",
                              "write it as in a[n]:distinct(1..100)");
            scanner_.expect_close(close_remedy);
        }
        if (columns) return MatrixItem{define(label, domain, table), *rows, *columns};
        if (rows) return ArrayItem{define(label, domain, domain.is_word() ? table : array), *rows, order};
        if (domain.is_word()) return WordItem{define(label, domain, word)};
        return VariableItem{define(label, domain, variable)};
    }

    MatrixItem grid(const ItemLabel& label) {
        const std::string remedy = "give rows, columns and characters, as in grid(n,m,.#)";
        const Expression rows = expression();
        scanner_.expect_comma(remedy);
        const Expression width = expression();
        scanner_.expect_comma(remedy);
        const WordDomain word{parse_alphabet(scanner_)};
        scanner_.expect_close(close_remedy);
        return {define(label, {word, width, width}, SpecName::Shape::table), rows, constant_expression(1)};
    }

    TreeItem tree(const ItemLabel& label) {
        TreeItem item{{{label, expression()}}};
        edge_options(item, {}, "a tree takes only from:0 and a weight, such as w:1..9");
        return item;
    }

    GraphItem graph(const ItemLabel& label) {
        GraphItem item{{{label, expression()}}};
        scanner_.expect_comma("give the numbers of vertices and edges, as in graph(n,m)");
        item.edges = expression();
        auto& [connected, directed, acyclic, reachable, multi, loops] = item.rules;
        edge_options(item,
                     {{"connected", &connected},
                      {"directed", &directed},
                      {"acyclic", &acyclic},
                      {"reachable", &reachable},
                      {"multi", &multi},
                      {"loops", &loops}},
                     "use connected, directed, acyclic, reachable, multi, loops, from:0 or a weight such as w:1..9");
        if (acyclic && !directed)
            scanner_.fail(item.offset, "only a directed graph can be acyclic", "add directed, or use tree(n)");
        if (acyclic && loops) scanner_.fail(item.offset, "an acyclic graph has no loops", "remove one of the two");
        connected |= reachable;
        reachable &= directed;
        return item;
    }

    /// Parses a weight, the first number and any of `flags`, up to the end of the call.
    void edge_options(EdgeLines& item, const std::map<std::string, bool*>& flags, const char* remedy) {
        while (scanner_.take_comma()) {
            const std::size_t at = scanner_.offset();
            const std::string found = scanner_.found();
            const std::string option = scanner_.take_name();
            if (!option.empty() && scanner_.take(":")) {
                // A weight may be named "from" too.
                if (option == "from" && is_digit(scanner_.peek()) &&
                    contains(",) ", std::string(1, scanner_.peek(1)))) {
                    item.first_vertex = first_number();
                    continue;
                }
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

    PolygonItem polygon(const ItemLabel& label) {
        const std::string remedy = "write it as in polygon(n,-1e9..1e9) or polygon(n,0..99,convex)";
        const Expression corners = expression();
        scanner_.expect_comma(remedy);
        const std::size_t at = scanner_.offset();
        const Domain coordinate = parse_domain(scanner_, scope_);
        if (!coordinate.traits().is_number || coordinate.only_primes())
            scanner_.fail(at, "coordinates are integers or reals", remedy);
        const bool convex = scanner_.take_comma();
        if (convex) scanner_.expect("convex", remedy);
        scanner_.expect_close(close_remedy);
        return {label, corners, coordinate, convex};
    }

    /// Returns where the brace is.
    std::size_t open_brace(const std::string& remedy) {
        scanner_.skip_spaces();
        while (scanner_.take("\n")) scanner_.skip_spaces();
        scanner_.expect("{", remedy);
        return scanner_.offset() - 1;
    }

    void close_brace(std::size_t opening) {
        if (scanner_.peek() == '|')
            scanner_.fail(scanner_.offset(), "a | belongs between the forms of either",
                          "write it as in either { \"1\" x:1..9 | \"2\" }");
        if (!scanner_.take("}")) scanner_.fail(opening, "this { is never closed", "add the closing brace }");
    }

    /// Takes the names after the first `kept` out of scope, and returns them.
    SpecScope close_scope(std::size_t kept) {
        SpecScope closed;
        for (; names_.size() > kept; names_.pop_back()) closed.insert(scope_.extract(names_.back()));
        return closed;
    }

    EitherItem either(const ItemLabel& label, int depth) {
        count_choice(label.offset);
        EitherItem item{label, {}};
        const std::size_t brace = open_brace("write it as in either { \"1\" x:1..9 | \"2\" }");
        const std::size_t outer_names = names_.size();
        SpecScope earlier_names = std::exchange(form_names_, {});
        const std::size_t first_slot = slots_;
        do {
            SpecBlock& form = item.forms.emplace_back(block(depth + 1));
            if (!form.empty()) label_of(form.back()).ends_line = false;
            form_names_.merge(close_scope(outer_names));
        } while (scanner_.take("|"));
        close_brace(brace);
        if (std::ranges::all_of(item.forms, &SpecBlock::empty))
            scanner_.fail(brace, "this either is empty", "put forms between the braces");
        for (const auto& [name, facts] : form_names_) {
            const std::size_t count = facts.shape == SpecName::Shape::variable ? std::size_t{1} : measure_count;
            for (std::size_t i = 0; i < count && facts.slot >= first_slot && facts.shape != SpecName::Shape::unusable;
                 ++i)
                item.slots.push_back(facts.slot + i);
        }
        summable_names_.merge(form_names_);
        form_names_ = std::move(earlier_names);
        return item;
    }

    /// Moves past the bracket that closes the call.
    void skip_arguments() {
        for (int depth = 1; depth > 0 && !scanner_.at_end() && scanner_.peek() != '{';) {
            if (scanner_.peek() == '\'' || scanner_.peek() == '"') {
                scanner_.take_quoted();
                continue;
            }
            const char c = scanner_.next();
            depth += (c == '(') - (c == ')');
        }
    }

    void add_repeat(SpecBlock& items, const ItemLabel& label, int depth) {
        scanner_.skip_spaces();
        RepeatItem item{label, expression(), {}};
        if (scanner_.take("..")) {
            count_choice(label.offset);
            items.push_back(VariableItem{
                {{"the number of rounds", label.offset}, {IntegerDomain{}, item.count, expression()}, slots_},
                VariableItem::Hidden::rounds});
            item.count = variable_expression(slots_++);
        }
        // The rules use names that the body makes, so they are read after the body.
        const std::vector<std::size_t> rule_offsets = skip_rules(item);
        const std::size_t brace = open_brace(
            "write it as in repeat T { x:1..9 }, with any sum(), distinct(), sorted() or increasing() before the "
            "brace");
        const std::size_t outer_names = names_.size();
        SpecScope outer_summable = std::exchange(summable_names_, {});
        SpecScope outer_forms = std::exchange(form_names_, {});
        item.body = block(depth + 1);
        close_brace(brace);
        if (item.body.empty()) scanner_.fail(brace, "this repeat is empty", "put an item between the braces");
        const std::size_t end = scanner_.offset();
        read_rules(item, rule_offsets);
        scanner_.move_to(end);
        close_scope(outer_names);
        summable_names_ = std::move(outer_summable);
        form_names_ = std::move(outer_forms);
        items.push_back(std::move(item));
    }

    /// Reads only the bounds of the sums, and returns where each rule starts.
    std::vector<std::size_t> skip_rules(RepeatItem& item) {
        std::vector<std::size_t> offsets;
        for (;;) {
            scanner_.skip_spaces();
            const std::size_t at = scanner_.offset();
            const bool is_sum = scanner_.take_call("sum");
            if (!is_sum) take_order();
            if (scanner_.offset() == at) return offsets;
            offsets.push_back(at);
            skip_arguments();
            if (!is_sum) continue;
            scanner_.skip_spaces();
            scanner_.expect("<=", sum_remedy);
            scanner_.skip_spaces();
            item.sums.push_back({Expression(), expression()});
        }
    }

    void read_rules(RepeatItem& item, const std::vector<std::size_t>& offsets) {
        SpecScope with_forms = scope_;
        with_forms.merge(summable_names_);
        auto sum = item.sums.begin();
        for (const std::size_t offset : offsets) {
            scanner_.move_to(offset);
            if (!scanner_.take_call("sum")) {
                item.rules.push_back(round_rule(item.body));
                continue;
            }
            sum->term = parse_expression(scanner_, with_forms);
            scanner_.expect_close(sum_remedy);
            ++sum;
        }
    }

    RoundRule round_rule(const SpecBlock& body) {
        const std::size_t start = scanner_.offset();
        RoundRule rule{"", take_order()};
        do {
            const std::size_t at = scanner_.offset();
            const std::string name = scanner_.take_name();
            const auto found = std::ranges::find_if(
                body, [&](const SpecItem& item) { return as_named(item) && label_of(item).name == name; });
            if (found == body.end())
                scanner_.fail(at, "this is not the name of a value that every round has",
                              "write it as in repeat n distinct(x,y) { x:0..9 y:0..9 }");
            const auto* variable = std::get_if<VariableItem>(&*found);
            if (rule.order.sorted && (!rule.items.empty() || !variable || !variable->domain.traits().is_number)) {
                scanner_.fail(at, "rounds are ordered by one single number",
                              "write it as in repeat n increasing(t) { t:1..1e5 }");
            }
            rule.items.push_back(found - body.begin());
        } while (scanner_.take_comma());
        scanner_.expect_close(close_remedy);
        rule.text = text_since(start);
        return rule;
    }

    SpecScanner& scanner_;
    SpecScope scope_;
    /// Those of `scope_`, oldest first.
    Strings names_;
    /// What the earlier forms of the current either made.
    SpecScope form_names_;
    /// What any form in the current round made, which only the repeat's sums can use.
    SpecScope summable_names_;
    std::size_t slots_ = 0;
    int choices_ = 0;
};

}  // namespace

Spec parse_spec(std::string_view text, const Location& file, int line) {
    SpecScanner scanner(text, file, line);
    SpecParser parser(scanner);
    Spec spec{parser.block(0), parser.slots(), std::string(text)};
    if (scanner.peek() == '|')
        scanner.fail(scanner.offset(), "a | belongs between the forms of either",
                     "write it as in either { \"1\" x:1..9 | \"2\" }");
    if (!scanner.at_end()) scanner.fail(scanner.offset(), "this } closes nothing", "remove the brace");
    if (spec.items.empty()) scanner.fail(0, "the spec is empty", item_remedy);
    analyse_spec(spec, scanner);
    return spec;
}

}  // namespace gavel

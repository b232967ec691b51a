#include "infer/formulas.hpp"

namespace gavel {
namespace {

using Token = StatementToken;

/// Parses a formula by recursive descent. Each step gives nothing, and stays where it is, if none starts there.
class TermParser {
public:
    TermParser(const StatementTokens& tokens, std::size_t& at) : tokens_(tokens), at_(at) {}

    std::optional<Term> sum(int depth) {
        constexpr int most_depth = 12;
        const std::size_t start = at_;
        const bool is_negative = take("-");
        auto left = depth < most_depth ? product(depth) : std::nullopt;
        if (!left) return back_to(start);
        if (is_negative) left = Term::of(Term::Kind::subtract, {Term::of(0), *left});
        while (extend(*left, "+", Term::Kind::add, [&] { return product(depth); }) ||
               extend(*left, "-", Term::Kind::subtract, [&] { return product(depth); }))
            continue;
        return left;
    }

private:
    bool take(std::string_view sign) {
        const bool is_next = at_ < tokens_.size() && tokens_[at_].is(sign);
        at_ += is_next;
        return is_next;
    }

    std::nullopt_t back_to(std::size_t start) {
        at_ = start;
        return std::nullopt;
    }

    template <class Read>
    bool extend(Term& left, std::string_view sign, Term::Kind kind, const Read& read) {
        const std::size_t start = at_;
        const std::optional<Term> right =
            (sign.empty() ? is_juxtaposed() : take(sign)) && --steps_left_ > 0 ? read() : std::nullopt;
        if (right) left = Term::of(kind, {left, *right});
        if (!right) at_ = start;
        return right.has_value();
    }

    /// As in 2n and n(n-1), but not in "n (1<=n)".
    bool is_juxtaposed() const {
        if (at_ >= tokens_.size() || tokens_[at_].follows_math_end) return false;
        const Token &before = tokens_[at_ - 1], &next = tokens_[at_];
        if (next.kind == Token::Kind::symbol)
            return before.kind == Token::Kind::number ? !next.follows_space || next.is_in_math : !next.follows_space;
        return next.is("(") && !next.follows_space;
    }

    std::optional<Term> product(int depth) {
        const auto factor = [&] { return power(depth); };
        auto left = factor();
        while (left &&
               (extend(*left, "*", Term::Kind::multiply, factor) || extend(*left, "/", Term::Kind::divide, factor) ||
                extend(*left, "mod", Term::Kind::remainder, factor) || extend(*left, "", Term::Kind::multiply, factor)))
            continue;
        return left;
    }

    static std::optional<Term> negated(const std::optional<Term>& term) {
        return term ? Term::of(Term::Kind::subtract, {Term::of(0), *term}) : term;
    }

    std::optional<Term> power(int depth) {
        auto base = atom(depth);
        if (base) extend(*base, "^", Term::Kind::power, [&] { return take("-") ? negated(atom(depth)) : atom(depth); });
        return base;
    }

    std::optional<Term> bracketed(std::string_view opening, std::string_view closing, int depth) {
        const std::size_t start = at_;
        if (!take(opening) || --steps_left_ <= 0) return back_to(start);
        auto inner = sum(depth + 1);
        return inner && take(closing) ? inner : back_to(start);
    }

    void skip_limits() {
        while (take("_") || take("^")) {
            const bool is_braced = take("{");
            for (int open = 1; open > 0 && at_ < tokens_.size(); ++at_)
                open = is_braced ? open + tokens_[at_].is("{") - tokens_[at_].is("}") : 0;
        }
    }

    std::optional<Term> atom(int depth) {
        const std::size_t start = at_;
        if (at_ >= tokens_.size()) return std::nullopt;
        const Token& token = tokens_[at_];
        if (token.kind == Token::Kind::number || token.kind == Token::Kind::symbol) {
            ++at_;
            return token.kind == Token::Kind::number ? Term::of(token.number) : Term::of(token.symbol);
        }
        if (auto inner = bracketed("(", ")", depth)) return inner;
        if (auto inner = bracketed("{", "}", depth)) return inner;
        if (auto inner = bracketed("|", "|", depth)) return Term::of(Term::Kind::size, {*inner});
        if (take("sum")) {
            skip_limits();
            const auto inner = --steps_left_ > 0 ? product(depth + 1) : std::nullopt;
            return inner ? Term::of(Term::Kind::sum, {*inner}) : std::optional<Term>(back_to(start));
        }
        if (!take("min") && !take("max")) return std::nullopt;
        auto result = take("(") || take("{") ? sum(depth + 1) : std::nullopt;
        while (result && extend(*result, ",", token.is("min") ? Term::Kind::min : Term::Kind::max,
                                [&] { return sum(depth + 1); }))
            continue;
        return result && (take(")") || take("}")) ? result : back_to(start);
    }

    const StatementTokens& tokens_;
    std::size_t& at_;
    int steps_left_ = 100;
};

/// A formula, or dots, with the tokens that it takes.
struct ChainItem {
    std::optional<Term> term;
    std::size_t start;
    std::size_t end;

    bool is_name() const {
        return !term || term->is_symbol() || (term->kind == Term::Kind::size && term->operands[0].is_symbol());
    }
};

using ItemList = std::vector<ChainItem>;

/// Lists of formulas with a sign between each two.
struct Chain {
    std::vector<ItemList> lists;
    Strings signs;
};

/// Formulas and dots with commas between them.
ItemList read_list(const StatementTokens& tokens, std::size_t& at) {
    ItemList items;
    for (std::size_t next = at; next < tokens.size(); ++next) {
        const std::size_t start = next;
        const bool is_dots = tokens[next].kind == Token::Kind::ellipsis;
        std::optional<Term> term = is_dots ? std::nullopt : read_term(tokens, next);
        if (!term && !is_dots) break;
        at = next += is_dots;
        items.push_back({std::move(term), start, at});
        if (next >= tokens.size() || !tokens[next].is(",")) break;
    }
    return items;
}

/// The part of a list that starts a chain: its last item, and any names before that one if it is a name.
ItemList chain_start(const ItemList& items, const StatementTokens& tokens) {
    auto first = items.end() - 1;
    const auto is_joined = [&](const ChainItem& item) {
        return !tokens[item.start].is_in_math ||
               (!tokens[item.start].follows_math_end && !tokens[item.start - 1].follows_math_end);
    };
    while (first != items.begin() && first->is_name() && std::prev(first)->is_name() && is_joined(*first)) --first;
    return {first, items.end()};
}

/// A comma in "1<=a,b<=9" makes a list, and one in "a<=b,c<=d" or "a<=9,1<=b" ends a chain.
bool is_one_list(const ItemList& before, const ItemList& items) {
    const bool has_dots = std::ranges::any_of(items, [](const ChainItem& item) { return !item.term; });
    return items.size() == 1 ||
           (std::ranges::all_of(items, &ChainItem::is_name) && (has_dots || !before.back().is_name()));
}

std::vector<Chain> read_chains(const StatementTokens& tokens) {
    std::vector<Chain> chains;
    for (std::size_t at = 0; at < tokens.size();) {
        const ItemList first = read_list(tokens, at);
        if (first.empty()) ++at;
        Chain chain{{first.empty() ? first : chain_start(first, tokens)}, {}};
        while (!first.empty() && at < tokens.size() && tokens[at].kind == Token::Kind::relation) {
            const std::string sign = tokens[at++].text;
            const ItemList items = read_list(tokens, at);
            if (items.empty()) break;
            chain.signs.push_back(sign);
            const bool is_list = is_one_list(chain.lists.back(), items);
            chain.lists.push_back(is_list ? items : ItemList{items.front()});
            if (!is_list)
                chains.push_back(std::exchange(chain, {{chain_start({items.begin() + 1, items.end()}, tokens)}, {}}));
        }
        if (!chain.signs.empty()) chains.push_back(std::move(chain));
    }
    return chains;
}

/// Where a chain has dots, a_1 and a_n stand for every a_i. Returns that name.
std::optional<Symbol> generalise(Chain& chain) {
    std::optional<Symbol> family;
    std::vector<ChainItem*> items;
    for (ItemList& list : chain.lists) {
        for (ChainItem& item : list) items.push_back(&item);
    }
    for (std::size_t i = 1; i < items.size(); ++i) {
        if (!items[i]->term && items[i - 1]->term && items[i - 1]->term->is_symbol())
            family = Symbol{items[i - 1]->term->symbol.base, "i"};
    }
    for (ChainItem* item : items) {
        if (family && (!item->term || (item->term->is_symbol() && item->term->symbol.base == family->base)))
            item->term = Term::of(*family);
    }
    return family;
}

/// Whether the chain that starts there depends on an "if". One in brackets, as in "n (1<=n<=9)", does not.
bool is_conditional(const StatementTokens& tokens, std::size_t start) {
    int depth = 0;
    for (std::size_t i = 0; i < start; ++i) depth += tokens[i].is("(") - tokens[i].is(")");
    for (std::size_t i = 0, open = 0; i < tokens.size(); ++i) {
        open += tokens[i].is("(") - tokens[i].is(")");
        const bool is_if =
            tokens[i].is("if") || tokens[i].is("when") || tokens[i].is("unless") || tokens[i].is("either");
        // A later "if" reaches back only to a chain that opens the sentence.
        if (is_if && static_cast<int>(open) == depth && (i < start || start == 0)) return true;
    }
    return false;
}

void add_relations(Chain chain, std::size_t sentence, std::vector<Relation>& relations) {
    using enum Relation::Kind;
    constexpr std::size_t most_relations = 2000;
    const std::optional<Term> first = chain.lists[0].back().term, second = chain.lists[1].front().term;
    const std::optional<Symbol> family = generalise(chain);
    if (family && chain.signs[0] == "=" && first && second) relations.push_back({*first, equal, *second, sentence});
    for (std::size_t i = 0; i < chain.signs.size(); ++i) {
        bool is_strict = false, rises = false, falls = false;
        for (std::size_t j = i + 1; j < chain.lists.size() && relations.size() < most_relations; ++j) {
            const std::string& sign = chain.signs[j - 1];
            is_strict |= sign == "<" || sign == ">";
            rises |= sign.front() == '<';
            falls |= sign.front() == '>';
            if ((rises && falls) || (j > i + 1 && (sign == "!=" || chain.signs[i] == "!="))) break;
            const Relation::Kind kind = sign == "!=" ? unequal : is_strict ? less : rises || falls ? at_most : equal;
            for (const ChainItem& a : chain.lists[i]) {
                for (const ChainItem& b : chain.lists[j]) {
                    if (!a.term || !b.term || (a.term->is_number() && b.term->is_number())) continue;
                    Relation relation{*a.term, kind, *b.term, sentence, j > i + 1};
                    if (family && a.term->symbol == *family && b.term->symbol == *family)
                        relation.left.symbol.subscript = "i-1";
                    // In 0 = a_0 < ... < a_n, only the first is equal.
                    if (family && kind == equal) relation.kind = at_most;
                    if (family && relation.is_implied && (a.term->symbol == *family || b.term->symbol == *family))
                        continue;
                    if (falls) std::swap(relation.left, relation.right);
                    relations.push_back(std::move(relation));
                }
            }
        }
    }
}

}  // namespace

std::optional<Term> read_term(const StatementTokens& tokens, std::size_t& at) {
    return TermParser(tokens, at).sum(0);
}

std::optional<Term> subscript_term(const std::string& subscript) {
    const StatementTokens tokens = formula_tokens(subscript);
    std::size_t at = 0;
    const auto term = read_term(tokens, at);
    return at == tokens.size() ? term : std::nullopt;
}

Comparisons read_comparisons(const Sentence& sentence, std::size_t index) {
    Comparisons found{{}, std::vector<bool>(sentence.tokens.size())};
    for (const Chain& chain : read_chains(sentence.tokens)) {
        std::fill(found.is_used.begin() + chain.lists.front().front().start,
                  found.is_used.begin() + chain.lists.back().back().end, true);
        const std::size_t first = found.relations.size();
        add_relations(chain, index, found.relations);
        for (std::size_t i = first; i < found.relations.size(); ++i)
            found.relations[i].is_conditional = is_conditional(sentence.tokens, chain.lists.front().front().start);
    }
    return found;
}

}  // namespace gavel

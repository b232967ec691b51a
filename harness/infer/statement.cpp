#include "infer/statement.hpp"

#include <fmt/core.h>
#include <cmath>
#include <set>

#include "infer/markup.hpp"
#include "infer/phrase.hpp"

namespace gavel {
namespace {

using WordKind = StatementToken::Kind;

bool is_about_input(const Sentence& sentence) {
    return sentence.section == Section::input || sentence.section == Section::constraints;
}

/// A browser's copy has 10^5 as 105. Such a text has no power anywhere.
void restore_flattened_powers(Statement& statement) {
    for (Sentence& sentence : statement.sentences) {
        for (std::size_t i = 0; i < sentence.tokens.size() && is_about_input(sentence); ++i) {
            StatementToken& token = sentence.tokens[i];
            if (token.kind != WordKind::number || token.is_in_math) continue;
            const bool is_of_ten =
                (token.number >= 103 && token.number <= 109) || (token.number >= 1010 && token.number <= 1018);
            const bool is_of_two =
                contains({"230", "231", "232", "260", "262", "263"}, token.text) && i > 0 &&
                (sentence.tokens[i - 1].is("<") || (i + 1 < sentence.tokens.size() && sentence.tokens[i + 1].is("-")));
            if (!is_of_ten && !is_of_two) continue;
            const std::string exponent = token.text.substr(is_of_ten ? 2 : 1);
            token.number = std::pow(is_of_ten ? 10.0L : 2.0L, *to_integer(exponent));
            const std::string guess = fmt::format("{} was read as {}^{}", token.text, is_of_ten ? 10 : 2, exponent);
            if (!contains(statement.guesses, guess)) statement.guesses.push_back(guess);
        }
    }
}

std::optional<int> number_of_word(const std::string& word) {
    static const Strings words{"zero",  "one",   "two",  "three", "four",   "five",  "six",
                               "seven", "eight", "nine", "ten",   "eleven", "twelve"};
    const auto found = std::ranges::find(words, word);
    return found == words.end() ? std::nullopt : std::optional<int>(found - words.begin());
}

Prose prose_of(const Sentence& sentence, const std::vector<bool>& is_compared) {
    const StatementTokens& tokens = sentence.tokens;
    Prose prose{" "};
    const auto add_term = [&](const Term& term) {
        prose.text += fmt::format("{}{} ", term.is_number() ? '#' : '$', prose.terms.size());
        prose.terms.push_back(term);
    };
    for (std::size_t at = 0; at < tokens.size();) {
        const StatementToken& token = tokens[at];
        const bool may_start_term =
            !token.is("(") && !token.is("{") && !token.is("sum") && (!token.is("-") || token.follows_space);
        if (is_compared[at]) {
            // A name may be given in its bounds, as in "an integer 1<=n<=9".
            if (at == 0 || !is_compared[at - 1]) prose.text += "<> ";
            ++at;
        } else if (const auto term = may_start_term ? read_term(tokens, at) : std::nullopt) {
            add_term(*term);
        } else if (++at; token.kind == WordKind::quoted && to_integer(token.text) &&
                         (prose.text.ends_with("exceed ") || prose.text.ends_with(" most "))) {
            add_term(Term::of(*to_integer(token.text)));
        } else if (token.kind == WordKind::quoted) {
            prose.text += fmt::format("@{} ", prose.quotes.size());
            prose.quotes.push_back(token.text);
        } else if (const auto number = number_of_word(token.text)) {
            add_term(Term::of(*number));
        } else if (!token.is("-") && !token.is("#") && !token.is("$") && !token.is("@")) {
            prose.text += token.text + " ";
        }
    }
    return prose;
}

/// Its parts, if the subscript has several.
Strings indices_of(const Symbol& symbol) {
    const std::string& subscript = symbol.subscript;
    const bool is_pair = subscript.size() == 2 && std::ranges::any_of(subscript, [](char c) { return c >= 'A'; }) &&
                         subscript != "2n" && subscript != "2N";
    return is_pair ? Strings{subscript.substr(0, 1), subscript.substr(1)} : split(subscript, ',');
}

/// How many there are from one subscript to another.
std::optional<Term> count_between(const std::string& first, const std::string& last) {
    const auto from = subscript_term(first), to = subscript_term(last);
    if (!from || !to || !from->is_number() || Symbol{"", last}.is_generic()) return std::nullopt;
    return to->plus(1 - from->number);
}

bool is_format_line(const Sentence& sentence) {
    const auto is_plain = [](const StatementToken& token) {
        return token.kind == WordKind::symbol || token.kind == WordKind::ellipsis || token.kind == WordKind::number ||
               token.is(":");
    };
    // It may start with fixed words, as "p cnf N M" does.
    const auto& tokens = sentence.tokens;
    const auto math = std::ranges::find(tokens, true, &StatementToken::is_in_math);
    const bool has_fixed_words =
        math != tokens.end() && math - tokens.begin() == 2 && tokens[0].text.size() == 1 && tokens[0].text != "a";
    return sentence.section == Section::input &&
           std::all_of(has_fixed_words ? math : tokens.begin(), tokens.end(), is_plain);
}

/// The "1 l r" that starts a line such as "1 l r: print the sum", or nothing.
StatementTokens listed_form(const Sentence& sentence) {
    const StatementTokens& tokens = sentence.tokens;
    const auto end = std::ranges::find_if(tokens.begin() + 1, tokens.end(),
                                          [](const StatementToken& token) { return token.kind != WordKind::symbol; });
    const bool ends_there = end == tokens.end() || end->is(":") || end->is("--") || end->is("-") ||
                            (end->is("(") && end > tokens.begin() + 1);
    return tokens.front().kind == WordKind::number && ends_there ? StatementTokens(tokens.begin(), end)
                                                                 : StatementTokens();
}

/// Lists the values of the input from its section, which may have a format block, prose, or both.
class MentionFinder {
public:
    explicit MentionFinder(Statement& statement) : statement_(statement), mentions_(statement.mentions) {}

    void run() {
        const auto has_names = [](const Sentence& line) {
            return is_format_line(line) && std::ranges::count(line.tokens, WordKind::symbol, &StatementToken::kind) > 0;
        };
        const bool has_block = std::ranges::any_of(statement_.sentences, has_names);
        for (std::size_t i = 0; i < statement_.sentences.size() && mentions_.size() < most_mentions; ++i) {
            const Sentence& sentence = statement_.sentences[i];
            if (is_format_line(sentence))
                read_format_line(sentence, i);
            else if (!has_block && sentence.section == Section::input && listed_form(sentence).size() < 2)
                read_prose(sentence, i);
        }
    }

private:
    static constexpr std::size_t most_mentions = 100;

    Mention* find(const Symbol& symbol) {
        const auto found = std::find_if(mentions_.rbegin(), mentions_.rend(),
                                        [&](const Mention& each) { return each.symbol == symbol; });
        return found == mentions_.rend() ? nullptr : &*found;
    }

    /// Puts one sequence in place of the elements of it that have been listed since `since`.
    Mention& make_sequence(const Symbol& last, std::size_t sentence, std::size_t since, std::string& first_subscript) {
        const auto is_element = [&](const Mention& each) {
            return each.symbol.base == last.base && !each.symbol.subscript.empty() && each.sentence >= since;
        };
        auto first = std::ranges::find_if(mentions_, is_element);
        if (first == mentions_.end()) first = mentions_.insert(mentions_.end(), {{last.base, "i"}, sentence});
        first_subscripts_.try_emplace({last.base, first->sentence}, first->symbol.subscript);
        first_subscript = first_subscripts_[{last.base, first->sentence}];
        first->symbol.subscript = "i";
        mentions_.erase(std::remove_if(first + 1, mentions_.end(), is_element), mentions_.end());
        return *first;
    }

    void read_format_line(const Sentence& sentence, std::size_t index) {
        const StatementTokens& tokens = sentence.tokens;
        if (std::ranges::count(tokens, WordKind::symbol, &StatementToken::kind) == 0) {
            follows_dots_ |= tokens.front().kind != WordKind::number;
            return;
        }
        const bool ends_rows = std::exchange(follows_dots_, false);
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (tokens[at].kind != WordKind::symbol) continue;
            const Symbol& symbol = tokens[at].symbol;
            const bool ends_row = at > 0 && tokens[at - 1].kind == WordKind::ellipsis;
            const bool is_element = !symbol.subscript.empty() && (ends_row || ends_rows || find({symbol.base, "i"}));
            if (!is_element) {
                if (!find(symbol)) mentions_.push_back({.symbol = symbol, .sentence = index, .is_declared = true});
                continue;
            }
            std::string first;
            Mention& sequence = make_sequence(symbol, index, 0, first);
            sequence.is_declared = true;
            const Strings from = indices_of({"", first.size() == 2 && is_digit(first[0]) && is_digit(first[1])
                                                     ? first.substr(0, 1)
                                                     : first}),
                          to = indices_of(symbol);
            if (ends_row && !sequence.length) sequence.length = count_between(from.back(), to.back());
            if (ends_rows && !sequence.rows) sequence.rows = count_between(from.front(), to.front());
            sequence.is_word |=
                ends_row && at >= 3 && !tokens[at - 2].follows_space && tokens[at - 3].kind == WordKind::symbol;
        }
    }

    /// The count in "the next n lines" or "n distinct integers", if a formula at that place is one.
    static std::optional<std::string> counted_noun(const StatementTokens& tokens, std::size_t at) {
        constexpr std::size_t most_adjectives = 6;
        for (std::size_t i = at; i < std::min(at + most_adjectives, tokens.size()) &&
                                 (tokens[i].kind == WordKind::word || tokens[i].is("-"));
             ++i) {
            if (tokens[i].is("lines") || tokens[i].is("rows")) return "lines";
            if (contains({"integers", "numbers", "values", "elements", "words", "strings"}, tokens[i].text))
                return "values";
            if (contains({"is", "of", "and", "the", "are", "th", "in", "with", "to"}, tokens[i].text)) break;
        }
        return std::nullopt;
    }

    void read_prose(const Sentence& sentence, std::size_t index) {
        const StatementTokens& tokens = sentence.tokens;
        const std::string& prose = statement_.prose[index].text;
        if (!rows_ || !find_phrase("^ (each|every|the \\$[0-9]+ (' )?th|this line) ", prose) ||
            find_phrase("^ each test ", prose))
            rows_.reset();
        std::optional<Term> length;
        bool is_declaring = false, declares_words = false;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const StatementToken& token = tokens[at];
            std::size_t end = at;
            const auto count = token.is("(") || (at > 0 && tokens[at - 1].kind == WordKind::relation)
                                   ? std::nullopt
                                   : read_term(tokens, end);
            if (const auto noun = count ? counted_noun(tokens, end) : std::nullopt) {
                (*noun == "lines" ? rows_ : length) = count->is_number() ? std::nullopt : count;
                at = end - 1;
            } else if (token.kind == WordKind::symbol) {
                const bool follows_dots =
                    at >= 2 && (tokens[at - 1].kind == WordKind::ellipsis || tokens[at - 2].kind == WordKind::ellipsis);
                note_symbol({token.symbol, index, length, rows_, is_declaring, is_declaring && declares_words},
                            follows_dots);
            } else if (token.kind == WordKind::word && !token.is("and")) {
                declares_words = contains({"string", "strings", "word", "words"}, token.text);
                is_declaring =
                    declares_words ||
                    contains({"integer", "integers", "number", "numbers", "character", "letter"}, token.text);
                if (token.is("line") && at > 0 &&
                    contains({"a", "next", "last", "second", "third", "final"}, tokens[at - 1].text) && at < 5)
                    rows_.reset();
            } else if (token.is("(") || token.is("--") ||
                       (token.kind == WordKind::relation && at > 0 && tokens[at - 1].kind == WordKind::symbol)) {
                is_declaring = false;
            }
        }
    }

    void note_symbol(Mention mention, bool follows_dots) {
        const Symbol& symbol = mention.symbol;
        if (follows_dots && !symbol.subscript.empty()) {
            std::string first;
            Mention& sequence = make_sequence(symbol, mention.sentence, mention.sentence, first);
            if (const auto length = count_between(first, symbol.subscript)) sequence.length = length;
            return;
        }
        if (symbol.is_generic()) mention.symbol.subscript = "i";
        const auto is_related = [&](const Mention& each) {
            return each.symbol.base == symbol.base && !each.symbol.subscript.empty();
        };
        const Mention* earlier = find(symbol);
        const bool is_known = earlier || (symbol.is_generic() && std::ranges::any_of(mentions_, is_related)) ||
                              (!symbol.subscript.empty() && find({symbol.base, "i"}));
        // A later block of lines may use a name again.
        const bool is_anew = mention.is_declared && earlier && earlier->sentence != mention.sentence && mention.rows;
        if (!is_known || is_anew) mentions_.push_back(std::move(mention));
    }

    Statement& statement_;
    std::vector<Mention>& mentions_;
    std::map<std::pair<std::string, std::size_t>, std::string> first_subscripts_;
    bool follows_dots_ = false;
    std::optional<Term> rows_;
};

void add_form(const StatementTokens& tokens, std::vector<QueryForm>& forms) {
    // As in "t = 1 l r".
    if (tokens.size() > 2 && tokens[1].is("=")) return add_form({tokens.begin() + 2, tokens.end()}, forms);
    if (tokens.empty() || tokens.front().kind == WordKind::ellipsis) return;
    QueryForm form{tokens.front().kind == WordKind::number || tokens.front().symbol.base.empty()
                       ? tokens.front().text
                       : tokens.front().symbol.base,
                   {}};
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (tokens[i].kind != WordKind::symbol || !tokens[i].follows_space) return;
        form.symbols.push_back(tokens[i].symbol);
    }
    const auto earlier = std::ranges::find(forms, form.literal, &QueryForm::literal);
    if (earlier == forms.end())
        forms.push_back(std::move(form));
    else if (earlier->symbols.empty())
        *earlier = std::move(form);
}

void find_forms(Statement& statement) {
    for (const Sentence& sentence : statement.sentences) {
        if (sentence.section != Section::story && sentence.section != Section::input) continue;
        for (const StatementToken& token : sentence.tokens) {
            if (token.kind == WordKind::quoted) add_form(quoted_tokens(token.text), statement.forms);
        }
        add_form(listed_form(sentence), statement.forms);
    }
}

/// In 2nm or NM, each letter is a name of its own.
void split_products(Statement& statement) {
    std::set<std::string> names;
    for (const Mention& mention : statement.mentions) {
        if (mention.is_declared || mention.symbol.base.size() == 1) names.insert(mention.symbol.text());
    }
    const auto split_product = [&](const Symbol& symbol) {
        const std::string& base = symbol.base;
        const bool is_product = base.size() == 2 && symbol.subscript.empty() && !names.contains(base) &&
                                names.contains(base.substr(0, 1)) && names.contains(base.substr(1));
        return is_product ? Term::of(Term::Kind::multiply,
                                     {Term::of(Symbol{base.substr(0, 1)}), Term::of(Symbol{base.substr(1)})})
                          : Term::of(symbol);
    };
    std::erase_if(statement.mentions,
                  [&](const Mention& mention) { return !split_product(mention.symbol).is_symbol(); });
    for (Relation& relation : statement.relations) {
        relation.left = relation.left.substituted(split_product);
        relation.right = relation.right.substituted(split_product);
    }
}

/// In s_e and a_{i_k}, the subscript stands for any element, as i does. And in "a string S of length N", an N that the
/// input lacks is |S|.
void resolve_other_names(Statement& statement) {
    const auto is_mentioned = [&](const Symbol& symbol) {
        return std::ranges::count(statement.mentions, symbol, &Mention::symbol) > 0;
    };
    std::map<Symbol, Term> lengths;
    for (const Prose& prose : statement.prose) {
        const auto match = find_phrase(
            "(\\$[0-9]+) (of|with|whose) length (is )?(\\$[0-9]+)|length (\\$[0-9]+) string (\\$[0-9]+)", prose.text);
        if (!match) continue;
        const Term &word = prose.term(match->groups[1] + match->groups[6]),
                   &length = prose.term(match->groups[4] + match->groups[5]);
        if (length.is_symbol() && !is_mentioned(length.symbol) && is_mentioned(word.symbol))
            lengths.emplace(length.symbol, Term::of(Term::Kind::size, {word}));
    }
    const auto resolved = [&](const Symbol& symbol) {
        if (lengths.contains(symbol)) return lengths.at(symbol);
        const std::string& subscript = symbol.subscript;
        const bool is_letter =
            subscript.size() == 1 && subscript[0] >= 'a' && !is_mentioned({subscript}) && !symbol.is_generic();
        const bool is_any = (is_letter || find_phrase("^[a-z]_[a-z]$", subscript)) && !is_mentioned(symbol) &&
                            is_mentioned({symbol.base, "i"});
        return Term::of(is_any ? Symbol{symbol.base, "i"} : symbol);
    };
    for (Relation& relation : statement.relations) {
        relation.left = relation.left.substituted(resolved);
        relation.right = relation.right.substituted(resolved);
    }
}

}  // namespace

Statement read_statement(std::string_view source) {
    constexpr std::size_t most_sentences = 2000;
    const std::string text = plain_statement(source);
    Statement statement{split_sentences(text)};
    if (statement.sentences.size() > most_sentences) {
        statement.sentences.resize(most_sentences);
        statement.guesses.push_back(fmt::format("only the first {} sentences were read", most_sentences));
    }
    if (!contains(text, "^")) restore_flattened_powers(statement);
    for (std::size_t i = 0; i < statement.sentences.size(); ++i) {
        const Sentence& sentence = statement.sentences[i];
        const Comparisons comparisons = read_comparisons(sentence, i);
        statement.prose.push_back(prose_of(sentence, comparisons.is_used));
        if (!is_about_input(sentence)) continue;
        append(statement.relations, comparisons.relations);
        const std::string& prose = statement.prose.back().text;
        statement.has_case_count |=
            contains_any(prose, {"number of test", "over all test", "number of cases", "number of scenarios",
                                 "number of data sets", "number of datasets"});
        statement.has_open_cases |= contains_any(prose, {"several test cases", "multiple test cases", "end of file",
                                                         "end of input", "end of the input", "terminated by", " eof "});
    }
    MentionFinder(statement).run();
    split_products(statement);
    resolve_other_names(statement);
    find_forms(statement);
    return statement;
}

}  // namespace gavel

// The types of fields, and the characters and lengths of words.
#include <fmt/core.h>
#include <cmath>
#include <set>

#include "infer/inference.hpp"
#include "infer/phrase.hpp"
#include "spec/syntax.hpp"

namespace gavel {
namespace {

using Type = ValueDraft::Type;
using Tokens = std::vector<std::string_view>;

std::string span_of(unsigned char first, unsigned char last) {
    std::string characters;
    for (int c = first; c <= last; ++c) characters += static_cast<char>(c);
    return characters;
}

std::string characters_in(const Tokens& tokens) {
    std::set<char> seen;
    for (const std::string_view token : tokens) seen.insert(token.begin(), token.end());
    return {seen.begin(), seen.end()};
}

bool covers(const std::string& alphabet, const std::string& characters) {
    return !alphabet.empty() && characters.find_first_not_of(alphabet) == std::string::npos;
}

/// The digits after the point, if the token is a plain decimal number.
std::optional<int> decimals_of(std::string_view token) {
    const std::size_t point = token.find('.');
    const std::string_view whole = token.substr(0, point),
                           fraction = point == std::string_view::npos ? "0" : token.substr(point + 1);
    const bool is_zero = token.find_first_not_of("-0.") == std::string_view::npos;
    if (!(plain_integer_of(whole) || (whole == "-0" && !is_zero)) || fraction.empty() ||
        !std::ranges::all_of(fraction, is_digit))
        return std::nullopt;
    return point == std::string_view::npos ? 0 : static_cast<int>(fraction.size());
}

std::string all_input_prose(const Inference& inference) {
    std::string text;
    for (const std::size_t sentence : inference.input_sentences())
        text += inference.statement.prose[sentence].text + "|";
    return text;
}

/// What the statement compares a field with.
struct StatedBounds {
    bool has_value = false;
    bool has_length = false;
    std::optional<Relation> huge{};
    long double low = 1;
};

StatedBounds stated_bounds(const Inference& inference, int field) {
    StatedBounds bounds;
    for (const Relation& relation : inference.statement.relations) {
        for (const Term* side : {&relation.left, &relation.right}) {
            const bool is_size = side->kind == Term::Kind::size;
            const Term& name = is_size ? side->operands[0] : *side;
            if (!name.is_symbol() ||
                std::ranges::count(inference.fields_of(name.symbol, relation.sentence), field) == 0)
                continue;
            bounds.has_value |= !is_size;
            bounds.has_length |=
                is_size && side == &relation.right && (!relation.left.is_number() || relation.left.number > 0);
            if (side == &relation.right && relation.left.is_number())
                bounds.low = is_size ? -1 : relation.left.number + (relation.kind == Relation::Kind::less);
            if (side == &relation.left && relation.right.is_number() && relation.right.number >= 1e19L)
                bounds.huge = relation;
        }
    }
    return bounds;
}

/// Whether its digits are a word's characters, going by the statement, or by a length that the input gives.
bool is_word_of_digits(const Inference& inference, int field, const StatedBounds& bounds) {
    const FieldPlace& place = inference.places[field];
    const Tokens& tokens = inference.seen.tokens[field];
    const auto counts_something = [&](const FieldPlace& other) {
        return (other.is_array() && other.field->length->a == field) ||
               (other.repeat() && other.repeat()->count.a == field);
    };
    if (bounds.has_value || tokens.empty() || contains(characters_in(tokens), "-") ||
        std::ranges::any_of(inference.places, counts_something))
        return false;
    if (bounds.has_length || (place.mention && place.mention->is_word)) return true;
    if (place.is_array() || place.form->fields.size() > 1) return false;
    if (find_phrase("string (of|consist|contain|\\$)|binary string|digits (only|each)|[#$][0-9]+ "
                    "(digits|characters)|length (is|equals|of the string)",
                    all_input_prose(inference)))
        return true;
    return std::ranges::any_of(inference.integers_before(field), [&](int earlier) {
        const Tokens& lengths = inference.seen.tokens[earlier];
        const auto is_its_length = [](std::string_view length, std::string_view token) {
            return plain_integer_of(length) == std::ssize(token);
        };
        return std::ranges::max(tokens, {}, &std::string_view::size).size() >= 3 &&
               std::ranges::equal(lengths, tokens, is_its_length);
    });
}

/// Whether its sentence gives reals, and no integer.
bool is_declared_real(const Inference& inference, int field) {
    const auto& mention = inference.places[field].mention;
    if (!mention || inference.statement.sentences.empty()) return false;
    const std::string& prose = inference.statement.prose[mention->sentence].text;
    return contains_any(prose, {" real numbers", " floating point numbers"}) && !contains(prose, "integer") &&
           inference.places[field].form->fields.size() > 1;
}

std::string huge_number_pattern(const StatedBounds& bounds) {
    const auto digits = static_cast<int>(std::floor(std::log10(bounds.huge->right.number) + 1e-9L));
    const bool has_top = bounds.huge->kind == Relation::Kind::at_most;
    const bool is_power_of_ten = std::abs(std::log10(bounds.huge->right.number) - digits) < 1e-9L;
    std::string positive = fmt::format("[1-9][0-9]{{0,{}}}", digits - 1);
    if (is_power_of_ten && has_top) positive += fmt::format("|10{{{}}}", digits);
    // A number as long as the bound agrees with it up to a digit that is smaller.
    const std::string top = is_power_of_ten || digits > 40 ? "" : fmt::format("{:.0f}", bounds.huge->right.number);
    for (std::size_t i = 0; i < top.size(); ++i) {
        const char least = i == 0 ? '1' : '0';
        if (top[i] > least)
            positive += fmt::format("|{}[{}-{:c}][0-9]{{{}}}", top.substr(0, i), least, top[i] - 1, top.size() - i - 1);
    }
    return bounds.low > 0 ? positive : bounds.low == 0 ? "0|" + positive : "0|-?(" + positive + ")";
}

/// Whole classes where the samples show enough of them, and otherwise just what they show.
std::string guessed_alphabet(const std::string& seen) {
    constexpr Int enough_of_a_class = 5;
    std::string alphabet = seen;
    for (const std::string& whole : {span_of('a', 'z'), span_of('A', 'Z'), span_of('0', '9')}) {
        if (std::ranges::count_if(seen, [&](char c) { return whole.find(c) != std::string::npos; }) >=
            enough_of_a_class)
            alphabet += whole;
    }
    return alphabet.empty() ? "a" : alphabet;
}

/// The most characters that the statement allows a line or a word with no name.
std::optional<std::size_t> stated_length(const Inference& inference) {
    constexpr long double longest = 100'000;
    for (const std::size_t sentence : inference.input_sentences()) {
        const Prose& prose = inference.statement.prose[sentence];
        const auto match = find_phrase(
            "(at most|up to|no more than) (#[0-9]+) ([a-z]+ ){0,4}(characters|letters)|length [a-z ]*(exceed|at most) "
            "(#[0-9]+)",
            prose.text);
        if (match)
            return static_cast<std::size_t>(
                std::clamp(prose.term(match->groups[2] + match->groups[6]).number, 2.0L, longest));
    }
    return std::nullopt;
}

std::string text_pattern(const Tokens& lines, std::optional<std::size_t> most) {
    std::size_t longest = 2, longest_word = 1, most_words = 1;
    bool is_loose = false, may_be_empty = false, is_indented = false;
    for (const std::string_view line : lines) {
        const Strings words = split_words(line);
        for (const std::string& word : words) longest_word = std::max(longest_word, word.size());
        longest = std::max(longest, line.size());
        most_words = std::max(most_words, words.size());
        is_loose |= join(words, " ") != line;
        may_be_empty |= line.empty();
        is_indented |= line.starts_with(' ');
    }
    std::string characters = characters_in(lines);
    std::erase(characters, ' ');
    const std::string letters = character_list(guessed_alphabet(characters));
    longest = std::max(longest, most.value_or(0));
    if (is_indented) return fmt::format("([{0} ]{{0,{1}}}[{0}]){2}", letters, longest - 1, may_be_empty ? "?" : "");
    if (is_loose)
        return fmt::format("([{0}]([{0} ]{{0,{1}}}[{0}])?){2}", letters, longest - 2, may_be_empty ? "?" : "");
    const std::string word = fmt::format("[{}]{{1,{}}}", letters, longest_word);
    return fmt::format("({}( {}){{0,{}}}){}", word, word, most_words, may_be_empty ? "?" : "");
}

/// The characters that a sentence names.
struct NamedCharacters {
    std::string listed;
    std::string classes;
};

NamedCharacters characters_named_in(const Sentence& sentence, const Prose& prose) {
    NamedCharacters named;
    const auto has = [&](const Strings& words) { return contains_any(prose.text, words); };
    if (has({"lowercase", "lower case", "small letters", "small latin", "small english", "lower and upper",
             "upper and lower"}))
        named.classes += span_of('a', 'z');
    if (has({"uppercase", "upper case", "capital", "large and small", "lower and upper", "upper and lower"}))
        named.classes += span_of('A', 'Z');
    if (has({" digits"}) && !has({"digits after"})) named.classes += span_of('0', '9');
    const std::pair<const char*, const char*> signs[] = {
        {"asterisk", "*"}, {"question mark", "?"}, {"underscore", "_"}, {"hyphen", "-"}, {"parenthes", "()"}};
    for (const auto& [word, characters] : signs) {
        if (has({word})) named.listed += characters;
    }
    if (has({"binary string", "zeros and ones", "zeroes and ones"})) named.listed += "01";
    if (has({"ascii"}) && contains(sentence.text, "33") && contains_any(sentence.text, {"126", "127"}))
        named.classes += span_of('!', '~');
    for (const std::string& quote : prose.quotes) {
        if (quote.size() == 1) named.listed += quote;
        if (quote.size() == 3 && quote[1] == '-') named.listed += span_of(quote[0], quote[2]);
    }
    const StatementTokens& tokens = sentence.tokens;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const auto is_character = [&](std::size_t at) {
            return at < tokens.size() && tokens[at].kind == StatementToken::Kind::quoted && tokens[at].text.size() == 1;
        };
        if (is_character(i) && is_character(i + 2) &&
            (tokens[i + 1].is("to") || tokens[i + 1].is("-") || tokens[i + 1].is("--")))
            named.listed += span_of(tokens[i].text[0], tokens[i + 2].text[0]);
        // As in "the letters L, R, U and D".
        const bool starts_list = tokens[i].is("letters") || tokens[i].is("characters");
        for (std::size_t at = i + 1; starts_list && at < tokens.size(); ++at) {
            const std::string text = tokens[at].symbol.base.empty() ? tokens[at].text : tokens[at].symbol.text();
            if (tokens[at].is(",") || tokens[at].is("and") || tokens[at].is("or")) continue;
            if (text.size() != 1 || !(is_digit(text[0]) || (text[0] >= 'A' && text[0] <= 'Z'))) break;
            named.listed += text;
        }
    }
    std::erase_if(named.listed, [](char c) { return c <= ' ' || c > '~'; });
    return named;
}

class WordRules {
public:
    WordRules(Inference& inference, int field)
        : inference_(inference), field_(field), tokens_(inference.seen.tokens[field]), seen_(characters_in(tokens_)) {}

    void run() {
        const std::optional<std::string> stated = stated_alphabet();
        const auto is_signed = [](std::string_view token) {
            return token.size() > 1 && (token[0] == '+' || token[0] == '-');
        };
        if (std::ranges::all_of(tokens_, is_signed) && !covers(stated.value_or(""), seen_) &&
            try_template(stated.value_or("")))
            return;
        if (try_length() || (!try_choice() && !try_template(stated.value_or("")))) {
            if (!stated) inference_.guess(fmt::format("the characters of {} are those of the samples", name()));
            inference_.try_change(
                [&](Draft& draft) { draft.values[field_].text = stated.value_or(guessed_alphabet(seen_)); });
        }
        if (find_phrase("(no|not|without|t) [a-z ]*leading zero", all_input_prose(inference_)) &&
            covers(span_of('0', '9'), seen_) && inference_.value(field_).type == Type::word) {
            inference_.try_condition(field_, name() + "[1]!='0'");
        }
    }

private:
    const std::string& name() const { return inference_.value(field_).name; }

    std::optional<std::string> stated_alphabet() const {
        std::vector<std::size_t> order = inference_.input_sentences();
        const auto& mention = inference_.places[field_].mention;
        std::ranges::stable_partition(order,
                                      [&](std::size_t sentence) { return mention && sentence >= mention->sentence; });
        NamedCharacters all;
        for (const std::size_t sentence : order) {
            const auto [listed, classes] =
                characters_named_in(inference_.statement.sentences[sentence], inference_.statement.prose[sentence]);
            all = {all.listed + listed, all.classes + classes};
            if (listed.size() > 1 && covers(listed, seen_) && seen_.size() > 1) return listed;
            if (!classes.empty() && covers(listed + classes, seen_)) return listed + classes;
        }
        if (all.listed.size() > 1 && covers(all.listed, seen_)) return all.listed;
        return !all.classes.empty() && covers(all.listed + all.classes, seen_) ? std::optional(all.listed + all.classes)
                                                                               : std::nullopt;
    }

    /// Its length is a number in the input.
    bool try_length() {
        if (!inference_.value(field_).highs.empty()) return true;
        const std::string prose = all_input_prose(inference_);
        const bool is_stated = find_phrase(
                                   "length (of |is |equals )?(exactly )?\\$|\\$[0-9]+ [a-z "
                                   "]{0,30}(characters|letters|digits|symbols)|length of the",
                                   prose)
                                   .has_value() ||
                               (inference_.places[field_].mention && inference_.places[field_].mention->length);
        std::vector<int> earlier = inference_.integers_before(field_);
        std::ranges::reverse(earlier);
        for (const int length : earlier) {
            const Term term = inference_.name_of(length);
            const bool fits = inference_.try_change(
                [&](Draft& draft) { draft.values[field_].lows = draft.values[field_].highs = {term}; });
            if (fits && !is_stated)
                inference_.guess(fmt::format("the length of {} is {}, as in the samples", name(), term.text()));
            if (fits) return true;
        }
        return false;
    }

    bool try_choice() {
        constexpr std::size_t most_choices = 8;
        std::set<std::string> choices(tokens_.begin(), tokens_.end());
        Strings quoted, in_lines;
        for (const std::size_t sentence : inference_.input_sentences()) {
            const Strings& quotes = inference_.statement.prose[sentence].quotes;
            if (std::ranges::any_of(quotes, [&](const std::string& quote) { return choices.contains(quote); }))
                append(quoted, quotes);
            // A quote may show the whole line.
            const FieldPlace& place = inference_.places[field_];
            for (const std::string& quote : quotes) {
                const Strings words = split_words(quote);
                if (words.size() > 1 && words.size() == place.form->fields.size())
                    in_lines.push_back(words[place.field - place.form->fields.data()]);
            }
        }
        if (quoted.empty()) quoted = in_lines;
        const auto is_fixed_word = [&](std::size_t sentence) {
            const Strings words = split_words(inference_.statement.sentences[sentence].text);
            const FieldPlace& place = inference_.places[field_];
            return words.size() == place.form->fields.size() && words.size() > 1 &&
                   words[place.field - place.form->fields.data()] == *choices.begin();
        };
        if (choices.size() == 1 && std::ranges::any_of(inference_.input_sentences(), is_fixed_word))
            quoted.assign(2, *choices.begin());
        std::erase_if(quoted, [](const std::string& quote) {
            return quote.empty() || quote.size() > max_choice_bytes || contains(quote, " ");
        });
        const bool is_stated = quoted.size() > 1 && std::ranges::all_of(choices, [&](const std::string& choice) {
                                   return contains(quoted, choice);
                               });
        const bool is_in_a_line =
            inference_.places[field_].form->fields.size() > 1 || inference_.places[field_].is_array();
        if (!is_stated && (choices.size() > most_choices || tokens_.size() < (is_in_a_line ? 2 : 3) * choices.size() ||
                           !is_in_a_line))
            return false;
        if (is_stated) choices.insert(quoted.begin(), quoted.end());
        const bool fits = inference_.try_change([&](Draft& draft) {
            draft.values[field_].type = Type::choice;
            draft.values[field_].choices.assign(choices.begin(), choices.end());
        });
        if (fits && !is_stated) inference_.guess(fmt::format("{} is one of the words in the samples", name()));
        return fits;
    }

    /// Runs of digits, runs of letters, and single other characters.
    static Strings runs_of(std::string_view token) {
        const auto class_of = [](char c) {
            return is_digit(c) ? '0' : ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z' ? 'a' : c;
        };
        Strings runs;
        for (std::size_t i = 0; i < token.size(); ++i) {
            if (i == 0 || class_of(token[i]) != class_of(token[i - 1]) ||
                (class_of(token[i]) != '0' && class_of(token[i]) != 'a'))
                runs.emplace_back();
            runs.back() += token[i];
        }
        return runs;
    }

    /// The numbers that the statement allows a name that is no field, if there is just one such name.
    std::optional<std::string> stated_number_pattern() const {
        constexpr long double most_listed = 30;
        std::map<Symbol, std::pair<long double, long double>> ranges;
        for (const Relation& relation : inference_.statement.relations) {
            const bool is_upper = relation.right.is_number();
            const Term &name = is_upper ? relation.left : relation.right,
                       &bound = is_upper ? relation.right : relation.left;
            if (relation.kind != Relation::Kind::at_most || !name.is_symbol() || !bound.is_number() ||
                !inference_.fields_of(name.symbol, relation.sentence).empty())
                continue;
            (is_upper ? ranges[name.symbol].second : ranges[name.symbol].first) = bound.number;
        }
        if (ranges.size() != 1) return std::nullopt;
        const auto [low, high] = ranges.begin()->second;
        if (low < 0 || high <= low || high > 1e100L) return std::nullopt;
        if (high - low > most_listed)
            return low > 1 ? std::nullopt
                           : std::optional(
                                 fmt::format("[1-9][0-9]{{0,{}}}", static_cast<int>(std::log10(high) + 1e-9L) - 1));
        Strings numbers;
        for (int offset = 0; low + offset <= high; ++offset) numbers.push_back(fmt::format("{:.0f}", low + offset));
        return "(" + join(numbers, "|") + ")";
    }

    std::string run_pattern(const Tokens& runs, const std::string& stated) const {
        const std::string seen = characters_in(runs);
        const auto [shortest, longest] = std::ranges::minmax(runs, {}, &std::string_view::size);
        if (std::isalnum(seen[0]) == 0) return "[" + character_list(seen) + "]";
        const std::string whole = is_digit(seen[0]) ? span_of('0', '9')
                                  : seen[0] >= 'a'  ? span_of('a', 'z')
                                                    : span_of('A', 'Z');
        std::string listed = stated;
        std::erase_if(listed, [&](char c) { return whole.find(c) == std::string::npos; });
        const std::string characters = covers(listed, seen)  ? listed
                                       : covers(whole, seen) ? span_of(seen.front(), seen.back())
                                                             : seen;
        const bool is_number = is_digit(seen[0]) && !covers(listed, seen) &&
                               std::ranges::none_of(runs, [](std::string_view run) { return run[0] == '0'; });
        if (is_number)
            return stated_number_pattern().value_or(
                longest.size() == 1 ? "[1-9]" : fmt::format("[1-9][0-9]{{0,{}}}", longest.size() - 1));
        const auto most = shortest.size() < longest.size() ? stated_length(inference_) : std::nullopt;
        if (most >= longest.size()) return fmt::format("[{}]{{1,{}}}", character_list(characters), *most);
        return "[" + character_list(characters) + "]" +
               (longest.size() == 1 ? "" : fmt::format("{{{},{}}}", shortest.size(), longest.size()));
    }

    bool try_pattern(const std::string& pattern) {
        const bool fits = inference_.try_change([&](Draft& draft) {
            draft.values[field_].type = Type::pattern;
            draft.values[field_].text = pattern;
        });
        if (fits) inference_.guess(fmt::format("{} has the form of its samples", name()));
        return fits;
    }

    /// For tokens that are all built alike, such as 23:59 or e4.
    bool try_template(const std::string& stated) {
        constexpr std::size_t most_runs = 7;
        if (tokens_.empty()) return false;
        if (contains(seen_, ":") &&
            (try_pattern("([01][0-9]|2[0-3]):[0-5][0-9]") || try_pattern("([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]")))
            return true;
        std::vector<Strings> split;
        for (const std::string_view token : tokens_) split.push_back(runs_of(token));
        const std::size_t runs = split[0].size();
        const bool has_letters_or_digits = std::ranges::any_of(seen_, [](char c) { return std::isalnum(c) != 0; });
        if (runs < 2 || runs > most_runs || !has_letters_or_digits ||
            (inference_.places[field_].is_column() && covers(stated, seen_)))
            return false;
        std::string pattern;
        for (std::size_t i = 0; i < runs; ++i) {
            Tokens column;
            for (const Strings& token : split) {
                if (token.size() != runs || is_digit(token[i][0]) != is_digit(split[0][i][0]) ||
                    ((std::isalnum(token[i][0]) == 0 || std::isalnum(split[0][i][0]) == 0) && token[i] != split[0][i] &&
                     !covers("+-", token[i] + split[0][i])))
                    return false;
                column.push_back(token[i]);
            }
            pattern += run_pattern(column, stated);
        }
        return try_pattern(pattern);
    }

    Inference& inference_;
    int field_;
    const Tokens& tokens_;
    std::string seen_;
};

}  // namespace

void settle_types(Inference& inference) {
    std::optional<int> stated_decimals;
    bool mentions_reals = false;
    for (const std::size_t sentence : inference.input_sentences()) {
        const Prose& prose = inference.statement.prose[sentence];
        mentions_reals |= contains_any(prose.text, {" real ", " floating ", " decimal"});
        const auto match =
            mentions_reals
                ? find_phrase("(at most |exactly |no more than |up to )?(#[0-9]+) (digits? after|decimal)", prose.text)
                : std::nullopt;
        if (!match) continue;
        stated_decimals =
            static_cast<int>(std::clamp<long double>(prose.term(match->groups[2]).number, 1, max_real_decimals));
        inference.understand(sentence, match->start, match->end);
    }
    for (int field = 0; field < inference.fields(); ++field) {
        ValueDraft& value = inference.draft.values[field];
        const Tokens& tokens = inference.seen.tokens[field];
        const StatedBounds bounds = stated_bounds(inference, field);
        bool are_numbers = true;
        for (const std::string_view token : tokens) {
            const auto decimals = decimals_of(token);
            are_numbers &= decimals && *decimals <= max_real_decimals && (*decimals == 0 || token.size() < 19);
            value.decimals = std::max(value.decimals, decimals.value_or(0));
        }
        if (inference.places[field].field->is_text) {
            value = {.name = value.name, .type = Type::pattern, .text = text_pattern(tokens, stated_length(inference))};
            inference.guess(fmt::format("{} is a line of text like those of the samples", value.name));
        } else if (bounds.huge && covers(span_of('0', '9') + "-", characters_in(tokens))) {
            value = {.name = value.name, .type = Type::pattern, .text = huge_number_pattern(bounds)};
            if (bounds.low > 1) inference.guess(fmt::format("the lower bound of {} is left out", value.name));
        } else if (!are_numbers || (value.decimals == 0 && is_word_of_digits(inference, field, bounds))) {
            value = {.name = value.name, .type = Type::word, .text = span_of('!', '~')};
        } else if (value.decimals > 0 || (stated_decimals && is_declared_real(inference, field))) {
            value.type = Type::real;
            if (stated_decimals < value.decimals)
                inference.guess(
                    fmt::format("{} has {}, as in the samples", value.name, count_of(value.decimals, "decimal")));
            value.decimals = std::max(value.decimals, stated_decimals.value_or(0));
        }
    }
    const auto is_real = [](const ValueDraft& value) { return value.type == Type::real; };
    if (mentions_reals && std::ranges::none_of(inference.draft.values, is_real))
        inference.guess("the statement speaks of reals, but the samples have only integers");
}

void apply_word_phrases(Inference& inference) {
    for (int field = 0; field < inference.fields(); ++field) {
        if (inference.value(field).type == Type::word) WordRules(inference, field).run();
    }
}

}  // namespace gavel

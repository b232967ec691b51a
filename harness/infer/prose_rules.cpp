// What English sentences say of the input besides their comparisons.
#include <fmt/core.h>

#include <cmath>
#include "infer/inference.hpp"
#include "infer/phrase.hpp"

namespace gavel {
namespace {

using Fields = std::vector<int>;

constexpr const char* any_term = "([#$][0-9]+)";

/// The rules for one sentence.
class SentenceRules {
public:
    SentenceRules(Inference& inference, std::size_t sentence)
        : inference_(inference), sentence_(sentence), prose_(inference.statement.prose[sentence]) {}

    void read_sums() {
        if (!has({" sum ", " total "})) return;
        const auto match = find(
            std::string("(sum|total)( [^#]*) (does not exceed|doesn ' t exceed|do not exceed|not exceed|at most|not "
                        "greater than|no greater than|no more than|not more than|less than or equal to|<=) ") +
            any_term);
        if (!match) return;
        const Term& most = prose_.term(match->groups[4]);
        std::vector<Term> terms;
        for (const PhraseMatch& name : find_phrases("\\$[0-9]+", match->groups[2]))
            terms.push_back(prose_.term(name.groups[0]));
        Fields words = all_fields([&](int field) {
            return inference_.value(field).type == ValueDraft::Type::word && inference_.places[field].repeat();
        });
        const bool is_of_lengths = contains(match->groups[2], "length") && !words.empty();
        bool is_understood =
            !terms.empty() ||
            (is_of_lengths && words.size() == 1 &&
             add_sum(words[0], Term::of(Term::Kind::size, {inference_.name_of(words[0])}), most, match->groups[2]));
        for (const Term& term : terms) {
            const Fields named = fields_in(term);
            const auto own = named.empty() ? std::nullopt : inference_.in_spec_names(term, sentence_, named.back());
            is_understood &= own && add_sum(named.back(),
                                            own->is_symbol() && !inference_.value(named.back()).is_number()
                                                ? Term::of(Term::Kind::size, {*own})
                                                : *own,
                                            most, match->groups[2]);
        }
        // Whatever came of it, its number is no bound on a single value.
        if (!is_understood) inference_.guess("not understood: " + inference_.statement.sentences[sentence_].text);
        take(*match);
    }

    void read_bounds() {
        static const std::string term = any_term;
        for (const PhraseMatch& match : find_all("(between|from|range|interval|numbered) (\\[ )?" + term +
                                                 " (and|to|through|,|\\.\\.\\.) " + term + "( \\])?")) {
            const bool has_low = add_bound(match, false, prose_.term(match.groups[3]));
            if (add_bound(match, true, prose_.term(match.groups[5])) && has_low) take(match);
        }
        for (const PhraseMatch& match : find_all("(is|are|either|digit|in) (\\{ )?(#[0-9]+) (or|,) (#[0-9]+)( \\})?")) {
            const Term &low = prose_.term(match.groups[3]), &high = prose_.term(match.groups[5]);
            if (high.number == low.number + 1 && add_bound(match, false, low) && add_bound(match, true, high))
                take(match);
        }
        for (const PhraseMatch& match :
             find_all("(at most|(not|t) exceed(ing|s)?|(not?|t have|not have|t be|not be) (more|greater|larger|longer) "
                      "than|up to|less than or equal to|bounded by) " +
                      term)) {
            const Term& most = prose_.term(match.groups[6]);
            if (has({"absolute value"})) add_bound(match, false, Term::of(Term::Kind::subtract, {Term::of(0), most}));
            if (add_bound(match, true, most)) take(match);
        }
        for (const PhraseMatch& match :
             find_all("(at least|not? (less|smaller|shorter) than|greater than or equal to) " + term)) {
            if (add_bound(match, false, prose_.term(match.groups[3]))) take(match);
        }
    }

    /// As in "a string of three letters".
    void read_lengths() {
        for (const PhraseMatch& match :
             find_all("(of|contains?|exactly|with) (#[0-9]+) ([a-z]+ ){0,3}(characters|letters|digits|symbols) ")) {
            const auto [fields, is_certain] = targets(match, true, true);
            const Term& length = prose_.term(match.groups[2]);
            const auto set = [&](int field) {
                return inference_.try_change(
                    [&](Draft& draft) { draft.values[field].lows = draft.values[field].highs = {length}; });
            };
            if (!fields.empty() && std::ranges::all_of(fields, set) && !is_certain)
                inference_.guess("this was taken to give a length: " + inference_.statement.sentences[sentence_].text);
        }
    }

    void read_signs() {
        for (const PhraseMatch& match : find_all(" (positive|natural|non ?negative) ")) {
            for (const int field : targets(match, false, false).first) {
                const bool is_zero = match.groups[1].starts_with("non");
                inference_.try_bound(field, false,
                                     Term::of(is_zero ? 0 : std::pow(10.0L, -inference_.value(field).decimals)));
            }
        }
    }

    void read_coprime() {
        const auto match = find(" (coprime|co prime|relatively prime) ");
        if (!match) return;
        const Fields named = named_here();
        const auto name = [&](std::size_t i) { return inference_.value(named[i]).name; };
        const bool is_stated = named.size() == 2 && !has({" not ", " whether ", " if "}) &&
                               !inference_.places[named[0]].is_array() && !inference_.places[named[1]].is_array();
        if (!is_stated || !inference_.try_condition(named[1], fmt::format("gcd({},{})==1", name(0), name(1))))
            inference_.guess("not understood: " + inference_.statement.sentences[sentence_].text);
        inference_.understand(sentence_, match->start + 1, match->end);
    }

    void read_multiples() {
        const auto match = find("(is a multiple|are (all |both )?multiples) of (#[0-9]+) $");
        const Fields fields = match && !has({" if ", " not ", " or "}) ? named_here() : Fields();
        const auto add = [&](int field) {
            return !inference_.places[field].is_array() &&
                   inference_.try_condition(
                       field, inference_.value(field).name + "%" + prose_.term(match->groups[3]).text() + "==0");
        };
        const bool is_about_all = fields.size() == 1 || (match && match->groups[1].starts_with("are"));
        if (!fields.empty() && is_about_all && std::ranges::all_of(fields, add)) take(*match);
    }

    void read_nonzero() {
        const auto match = find(" (nonzero|non (#[0-9]+)) (integer|number)s? ");
        const Fields fields = declared_here();
        if (!match || fields.empty() || (!match->groups[2].empty() && prose_.term(match->groups[2]).number != 0))
            return;
        const auto add = [&](int field) {
            const std::string& name = inference_.value(field).name;
            return inference_.try_condition(
                field, inference_.places[field].is_array() ? "count(" + name + ",0)==0" : name + "!=0");
        };
        // With a second noun, it may be about only some of the names.
        if (find_all(" (integer|number)s? [$<]").size() <= 1 && std::ranges::all_of(fields, add)) take(*match);
    }

    void read_properties() {
        if (const auto match = find("(\\$[0-9]+) or (\\$[0-9]+) (is )?even")) {
            const Term product =
                Term::of(Term::Kind::multiply, {prose_.term(match->groups[1]), prose_.term(match->groups[2])});
            const Fields fields = fields_in(product);
            const auto own =
                fields.empty() ? std::nullopt : inference_.in_spec_names(product, sentence_, fields.back());
            if (own && inference_.try_condition(
                           fields.back(),
                           fmt::format("({}%2==0 || {}%2==0)", own->operands[0].text(), own->operands[1].text())))
                take(*match);
        }
        for (const PhraseMatch& match :
             find_all("(\\$[0-9]+) (is|are)( all| an?)? (even|odd|prime)s? | (even|odd|prime)( "
                      "positive)? (integer|number)s? (\\$[0-9]+|<>)")) {
            const std::string property = match.groups[4] + match.groups[5];
            const std::string name = match.groups[1] + match.groups[8];
            const Fields fields = name == "<>" ? declared_here()
                                  : has({"are all", " are "}) && match.groups[2] == "are"
                                      ? named_here()
                                      : fields_in(prose_.term(name));
            const auto add = [&](int field) {
                if (property == "prime")
                    return inference_.try_change([&](Draft& draft) { draft.values[field].is_prime = true; });
                return !inference_.places[field].is_array() &&
                       inference_.try_condition(
                           field, inference_.value(field).name + (property == "even" ? "%2==0" : "%2==1"));
            };
            const std::string_view before = trim(std::string_view(prose_.text).substr(0, match.start));
            const bool is_alternative = before.ends_with(" or") || before.ends_with(" non") || before.ends_with(" not");
            if (!fields.empty() && !is_alternative && std::ranges::all_of(fields, add)) take(match);
        }
    }

    void read_orders() {
        if (has({"not necessarily", "may not be", "need not"})) {
            for (const PhraseMatch& match : find_all("not (necessarily|be)( [a-z]+)?")) take(match);
            return;
        }
        const Fields named = named_here();
        if (const auto match = find("permutation")) {
            const int field = last_sequence(named);
            if (field >= 0 && add_permutation(field)) take(*match);
        }
        if (const auto match =
                find("(sorted in |in )?(strictly )?(non ?decreasing|increasing|ascending)( order)?|sorted")) {
            const int field = has({"non increasing", "descending", " decreasing"}) && !has({"non decreasing"})
                                  ? -1
                                  : last_sequence(named);
            const bool is_strict = !match->groups[2].empty();
            if (field >= 0 && (add_order(field, true, is_strict) || add_order(field, true, false))) take(*match);
        }
        // Only as what the values are, and not as in "a coin that is different from the others".
        const auto match = find(
            "(#[0-9]+ |\\$[0-9]+ | are (all )?| be | each [a-z]+ is | at | of | all | and )(pairwise "
            ")?(distinct|different|unique)|\\) "
            "!= "
            "\\(|no "
            "#[0-9]+ [a-z ]+ "
            "(coincide|are equal|are the same|same (position|location|point|coordinates))|(distinct|different) "
            "(positive |prime )?(integers|numbers|primes)");
        if (!match || find("(distinct|different) (from|than)|(most|least|of) [#$][0-9]+ (distinct|different) [a-z]+ $"))
            return;
        const bool is_of_two =
            match->groups[1].starts_with('#') && prose_.term(std::string(trim(match->groups[1]))).number == 2;
        if (add_distinct(named, is_of_two)) take(*match);
    }

    /// For a sentence of the story, which must name the sequence.
    void read_given_orders() {
        // As in "sheets of different sizes", which says nothing of the numbers.
        if (has({" of different "})) return;
        const Fields named = named_here();
        if (std::ranges::count_if(named, [&](int field) { return is_sequence(field); }) == 1) read_orders();
    }

private:
    bool has(const Strings& parts) const { return contains_any(prose_.text, parts); }
    std::optional<PhraseMatch> find(const std::string& pattern) const {
        return find_phrase(pattern, inference_.unread[sentence_]);
    }
    std::vector<PhraseMatch> find_all(const std::string& pattern) const {
        return find_phrases(pattern, inference_.unread[sentence_]);
    }
    void take(const PhraseMatch& match) { inference_.understand(sentence_, match.start, match.end); }

    Fields all_fields(const std::function<bool(int)>& wanted) const {
        Fields fields;
        for (int field = 0; field < inference_.fields(); ++field) {
            if (wanted(field)) fields.push_back(field);
        }
        return fields;
    }

    Fields fields_in(const Term& term) const {
        Fields fields;
        for (const Symbol& symbol : term.symbols()) append(fields, inference_.fields_of(symbol, sentence_));
        std::ranges::sort(fields);
        return fields;
    }

    Fields declared_here() const {
        return all_fields([&](int field) { return inference_.places[field].sentence == sentence_; });
    }

    /// The fields that the sentence is about: those that it gives, or else those that it names.
    Fields named_here() const {
        Fields fields = declared_here();
        if (!fields.empty()) return fields;
        for (const StatementToken& token : inference_.statement.sentences[sentence_].tokens) {
            if (token.kind != StatementToken::Kind::symbol) continue;
            const Fields exact = inference_.fields_of(token.symbol, sentence_);
            append(fields, exact.empty() && !token.symbol.subscript.empty()
                               ? inference_.fields_of({token.symbol.base, "i"}, sentence_)
                               : exact);
        }
        return all_fields([&](int field) { return std::ranges::count(fields, field) > 0; });
    }

    bool is_sequence(int field) const {
        return inference_.places[field].is_array() || inference_.places[field].is_column();
    }

    /// The last among the named fields, or else the one that the statement has got to. -1 if there is none.
    int last_sequence(const Fields& named) const {
        Fields fields = named;
        std::erase_if(fields, [&](int field) { return !is_sequence(field); });
        if (fields.empty())
            fields = all_fields([&](int field) {
                return is_sequence(field) &&
                       (!inference_.places[field].mention || inference_.places[field].mention->sentence <= sentence_);
            });
        if (fields.empty()) fields = all_fields([&](int field) { return is_sequence(field); });
        return fields.empty() ? -1 : fields.back();
    }

    bool add_sum(int field, const Term& term, const Term& most, const std::string& subject) {
        const FieldPlace& place = inference_.places[field];
        const auto name = [](const Term& part) {
            return part.is_symbol() ? part.symbol.base : "len(" + part.operands[0].symbol.base + ")";
        };
        const auto limit = inference_.in_spec_names(most, sentence_, field);
        const bool is_over_cases = contains_any(subject, {"test", "cases"});
        if (!limit) return false;
        if (place.is_array() && !is_over_cases)
            return inference_.try_condition(field, fmt::format("sum({})<={}", term.text(name), limit->text(name)));
        if (place.repeats.size() != 1 && (is_over_cases || !place.repeat())) return false;
        return inference_.try_rule(place.repeat(),
                                   fmt::format(fmt::runtime(place.is_array() ? "sum(sum({}))<={}" : "sum({})<={}"),
                                               term.text(name), limit->text(name)));
    }

    /// The fields that lack that bound and that the phrase may be about, and whether the sentence leaves no doubt.
    std::pair<Fields, bool> targets(const PhraseMatch& match, bool is_upper, bool is_length) const {
        const auto lacks_it = [&](int field) {
            const ValueDraft& value = inference_.value(field);
            return (is_length ? value.type == ValueDraft::Type::word : value.is_number()) &&
                   (is_upper ? value.highs : value.lows).empty();
        };
        const auto subject =
            find_phrase("(\\$[0-9]+) (is |are |will be |\\( |, )?$", prose_.text.substr(0, match.start));
        if (const Fields direct = subject ? fields_in(prose_.term(subject->groups[1])) : Fields();
            direct.size() == 1 && named_here().size() == 1)
            return {direct, true};
        const Fields named = named_here();
        Fields fields = all_fields([&](int field) { return lacks_it(field) && std::ranges::count(named, field) > 0; });
        if (!fields.empty()) return {fields, fields.size() == named.size()};
        // What gives other names is not about a name from elsewhere.
        fields = all_fields([&](int field) {
            return lacks_it(field) && (declared_here().empty() || !inference_.places[field].mention);
        });
        const Strings ordinals{"first line", "second line", "third line"};
        for (std::size_t node = 0; node < ordinals.size(); ++node) {
            if (has({ordinals[node]}))
                std::erase_if(fields, [&](int field) { return inference_.places[field].node != node; });
        }
        return {fields, inference_.fields() == 1};
    }

    bool add_bound(const PhraseMatch& match, bool is_upper, const Term& bound) {
        const std::string after = prose_.text.substr(match.end);
        const bool has_unit =
            find_phrase("^ ([a-z]+ ){0,3}(characters?|letters?|digits?|symbols?) ", after).has_value();
        const bool is_length =
            has_unit || (has({" length ", " long "}) && !targets(match, is_upper, true).first.empty());
        const bool ends_there = has_unit || contains(match.groups[0], " have ") ||
                                find_phrase("^ ($|[,()@;]|<>|--|and |inclusive|in |each |by |that )", after);
        if (!ends_there) return false;
        const auto [fields, is_certain] = targets(match, is_upper, is_length);
        Strings names;
        for (const int field : fields) {
            const auto own = inference_.in_spec_names(bound, sentence_, field);
            if (own && std::ranges::count(own->symbols(), Symbol{inference_.value(field).name}) == 0 &&
                inference_.try_bound(field, is_upper, *own))
                names.push_back(inference_.value(field).name);
        }
        if (!is_certain && !names.empty())
            inference_.guess(fmt::format("this was taken to bound {}: {}", join(names, ", "),
                                         inference_.statement.sentences[sentence_].text));
        return !names.empty();
    }

    bool add_order(int field, bool is_sorted, bool is_distinct) {
        const FieldPlace& place = inference_.places[field];
        if (!place.is_array())
            return inference_.try_rule(place.repeat(), fmt::format("{}({})",
                                                                   !is_sorted    ? "distinct"
                                                                   : is_distinct ? "increasing"
                                                                                 : "sorted",
                                                                   inference_.value(field).name));
        return inference_.value(field).is_number() && inference_.try_change([&](Draft& draft) {
            draft.values[field].is_sorted |= is_sorted;
            draft.values[field].is_distinct |= is_distinct;
        });
    }

    bool add_permutation(int field) {
        const FieldPlace& place = inference_.places[field];
        const Count& count = place.is_array() ? *place.field->length : place.repeat()->count;
        if (count.kind == Count::Kind::open || !add_order(field, false, true)) return false;
        const long double first = inference_.extremes(field).first == 0 ? 0 : 1;
        const Term length = count.term([&](int counter) { return inference_.name_of(counter).symbol; });
        return inference_.try_bound(field, false, Term::of(first)) &&
               inference_.try_bound(field, true, length.plus(first - 1));
    }

    bool add_unequal(const Fields& fields) {
        bool holds = true;
        for (std::size_t i = 1; i < fields.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j)
                holds = holds && inference_.try_condition(fields[i], inference_.value(fields[j]).name +
                                                                         "!=" + inference_.value(fields[i]).name);
        }
        return holds;
    }

    bool add_distinct(Fields named, bool is_of_two) {
        const bool has_sequence = std::ranges::any_of(named, [&](int field) { return is_sequence(field); });
        if (named.size() >= 2 && !has_sequence && !has({"number of", "numbers of"})) return add_unequal(named);
        const int last = last_sequence(named);
        if (last < 0 || (!named.empty() && !has_sequence && !has({"elements", "all ", "values", " is distinct"})) ||
            has({"identifier between", "number of distinct", "number of different"}))
            return false;
        const FieldPlace& place = inference_.places[last];
        if (place.is_array()) return add_order(last, false, true);
        std::erase_if(named, [&](int field) { return inference_.places[field].form != place.form; });
        if (named.empty()) named = all_fields([&](int field) { return inference_.places[field].form == place.form; });
        if (is_of_two && named.size() >= 2) return add_unequal({named[0], named[1]});
        // Of points with more to them, the first two are the coordinates.
        if (named.size() > 2 && has({"point", "position", "location", "coordinates"})) named.resize(2);
        Strings names;
        for (const int field : named) names.push_back(inference_.value(field).name);
        return inference_.try_rule(place.repeat(), "distinct(" + join(names, ",") + ")");
    }

    Inference& inference_;
    std::size_t sentence_;
    const Prose& prose_;
};

/// Any word between "n" or "a" and a noun such as "integers" restricts the values, unless it is known not to.
bool has_unknown_adjective(const std::string& unread) {
    static const Strings nouns = split_words(
        "integer integers number numbers string strings word words matrix sequence array grid graph polygon points");
    static const Strings harmless = split_words(
        "space spaces separated single more other following next given input positive negative non nonnegative natural "
        "empty nonempty real decimal floating point whole binary lowercase uppercase lower upper case latin english "
        "undirected directed weighted rooted rectangular initial integer number lattice query test");
    static const Strings breaks =
        split_words("line lines of with contains contain has is are and or in the to for that which");
    for (const PhraseMatch& match : find_phrases(" (an?|[#$][0-9]+)(( +[a-z]+)+)", unread)) {
        bool has_unknown = false;
        for (const std::string& word : split_words(match.groups[2])) {
            if (contains(nouns, word) && has_unknown) return true;
            if (word == "a" || word == "an" || contains(breaks, word) || contains(nouns, word) || word.ends_with("ing"))
                has_unknown = false;
            else
                has_unknown |= !contains(harmless, word) &&
                               (has_unknown || match.groups[1].front() != '$' || !word.ends_with('s'));
        }
    }
    return false;
}

/// A sentence of the input section that `is_used` by no field or rule must be seen to be harmless.
bool seems_to_restrict(const std::string& unread, Section section, bool is_used) {
    static const std::string promise =
        "(it is|it ' s|it ' s also|is also|are|is) guaranteed|you (may|can) (also )?assume|it holds|we guarantee";
    static const std::string cue =
        " (at most|at least|exceeds?|exceeding|(more|less|greater|larger|smaller|fewer) "
        "than|distinct|different|unique|never|always|no|none|neither|only if|cannot|must|valid|correct|sorted|ordered|"
        "increasing|decreasing|ascending|descending|permutation|even|odd|primes?|divisible|multiple "
        "of|coprime|connected|convex|simple|tree|acyclic|reachable|once|twice|exists?|possible|except|overlap|"
        "intersect|touch|palindrom[a-z]*|symmetric[a-z]*|powers? of|perfect|nonzero|non "
        "#[0-9]+|balanced|regular|divisors?|"
        "divides|multiples|the order|[a-z]+est to|composite|bipartite|planar|cactus|monoton[a-z]*|exactly #[0-9]+ "
        "of|such "
        "that|satisfy[a-z]*|!=|<=|>=|<|>|=) ";
    static const std::string filler =
        "^( "
        "|<>|[#$@][0-9]+|[,;:()|{}]|that|and|also|all|the|for|each|every|any|in|input|values?|numbers?|given|is|are|an?"
        "|integers?|of|over|test|cases|it|them|both|implies|if|where|inclusive|these|this|edges|graph|forms?|"
        "characters?|consists?|consisting|contains?|only|strings?|with|length|lowercase|uppercase|english|latin|"
        "letters?|digits|or|has|have|contain|there|integral|its|word|s|'|non|empty|lower|upper|case|\\.\\.\\.)*$";
    std::string rest = unread;
    const std::vector<PhraseMatch> promises = find_phrases(promise, rest);
    for (const PhraseMatch& match : promises)
        rest.replace(match.start, match.end - match.start, match.end - match.start, ' ');
    if (section == Section::constraints || !promises.empty()) return !find_phrase(filler, rest);
    if (section != Section::input ||
        contains_any(rest, {"lld", " i64d", " specifier", " specificator", " prefer", " preffer"}))
        return false;
    const bool only_explains = contains_any(rest, {" line", " input ", " denote", " mean", " represent", " stands ",
                                                   " format", " separated ", " describ", " follow", " query ", " may ",
                                                   " can ", " they are ", " ascii ", "@", " test cases ", "<>"}) ||
                               find_phrase("^ (\\$[0-9]+ (is|are) the |[a-z]+ $)", rest);
    return find_phrase(cue, rest) || has_unknown_adjective(rest) ||
           (!is_used && !only_explains && !find_phrase(filler, rest));
}

/// What a sentence of the story says of the given data, up to where the task begins. Empty if it is about something
/// else.
std::string part_about_the_input(const std::string& unread) {
    if (!find_phrase("^ +(you are given|you ' re given|given|you have|note that|assume) ", unread)) return "";
    const auto task =
        find_phrase(" (find|calculate|compute|print|output|count|determine|check|process|your task) ", unread);
    return unread.substr(0, task ? task->start + 1 : unread.size());
}

bool story_restricts(const std::string& unread) {
    return find_phrase(
               " (at least|distinct|unique|sorted|increasing|decreasing|ascending|descending|permutation|even|odd|"
               "primes?|coprime|convex|palindrom[a-z]*|symmetric|powers? of|nonzero|non #[0-9]+|balanced|regular|"
               "no|never) ",
               part_about_the_input(unread))
        .has_value();
}

bool is_english(const Inference& inference) {
    constexpr std::size_t few_words = 12;
    std::size_t words = 0, common = 0;
    bool is_ascii = true;
    for (const std::size_t sentence : inference.input_sentences()) {
        for (const StatementToken& token : inference.statement.sentences[sentence].tokens) {
            words += token.kind == StatementToken::Kind::word;
            is_ascii &= token.kind != StatementToken::Kind::word || token.text.front() > 0;
            common +=
                token.kind == StatementToken::Kind::word &&
                contains({"the", "of", "and", "line", "is", "are", "integers", "integer", "with", "input"}, token.text);
        }
    }
    return common * few_words >= words || (is_ascii && words <= few_words);
}

}  // namespace

void locate_unnamed_fields(Inference& inference) {
    static const Strings ordinals{"first line", "second line", "third line"};
    std::size_t from = 0;
    for (FieldPlace& place : inference.places) {
        const auto gives_it = [&](std::size_t sentence) {
            const Prose& prose = inference.statement.prose[sentence];
            if (sentence < from || inference.statement.sentences[sentence].section != Section::input) return false;
            if (!place.repeat() && place.node < ordinals.size() && contains(prose.text, ordinals[place.node]))
                return true;
            const Count* count = place.is_column()  ? &place.repeat()->count
                                 : place.is_array() ? &*place.field->length
                                                    : nullptr;
            if (!count || count->kind == Count::Kind::open) return false;
            const Term wanted =
                count->term([&](int field) { return inference.places[field].mention.value_or(Mention{{"?"}}).symbol; });
            return std::ranges::any_of(
                find_phrases("([#$][0-9]+) ([a-z]+ ){0,3}(lines|rows|integers|numbers) ", prose.text),
                [&](const PhraseMatch& match) { return prose.term(match.groups[1]).is_equivalent(wanted); });
        };
        const std::vector<std::size_t> sentences = inference.input_sentences();
        const auto found = place.mention ? sentences.end() : std::ranges::find_if(sentences, gives_it);
        if (place.mention) place.sentence = place.mention->sentence;
        if (found != sentences.end()) place.sentence = *found;
        if (place.form->literal.empty()) from = place.sentence.value_or(from);
    }
}

void apply_phrases(Inference& inference) {
    for (void (SentenceRules::*rules)() :
         {&SentenceRules::read_sums, &SentenceRules::read_bounds, &SentenceRules::read_lengths,
          &SentenceRules::read_coprime, &SentenceRules::read_multiples, &SentenceRules::read_nonzero,
          &SentenceRules::read_properties, &SentenceRules::read_orders, &SentenceRules::read_signs}) {
        for (const std::size_t sentence : inference.input_sentences()) (SentenceRules(inference, sentence).*rules)();
    }
}

void apply_story_phrases(Inference& inference) {
    for (std::size_t i = 0; i < inference.unread.size(); ++i) {
        const bool has_no_task = part_about_the_input(inference.unread[i]) == inference.unread[i];
        if (inference.statement.sentences[i].section == Section::story && has_no_task)
            SentenceRules(inference, i).read_given_orders();
    }
}

void note_unread_sentences(Inference& inference) {
    if (!is_english(inference))
        return inference.guess("the statement is not in English, so only its formulas were read");
    for (std::size_t i = 0; i < inference.unread.size(); ++i) {
        const Sentence& sentence = inference.statement.sentences[i];
        const bool is_before_the_output = sentence.section != Section::output && sentence.section != Section::other;
        if (sentence.section == Section::story && story_restricts(inference.unread[i]))
            inference.guess("not understood: " + sentence.text);
        if (is_before_the_output &&
            seems_to_restrict(inference.unread[i], sentence.section,
                              std::ranges::count(inference.places, i, &FieldPlace::sentence) > 0 ||
                                  inference.unread[i] != inference.statement.prose[i].text))
            inference.guess("not understood: " + sentence.text);
    }
}

}  // namespace gavel

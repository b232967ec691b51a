#include "infer/inference.hpp"

#include <cmath>
#include <set>

#include "spec/spec.hpp"

namespace gavel {
namespace {

std::string default_name(const FieldPlace& place, const Format& format, const std::vector<FieldPlace>& places,
                         const std::set<std::string>& taken) {
    const int id = place.field->id;
    const auto counts = [&](const FieldPlace& other) {
        const auto uses_it = [&](const Count& count) { return count.a == id || count.b == id; };
        return (other.is_array() && uses_it(*other.field->length)) ||
               (other.repeat() && uses_it(other.repeat()->count));
    };
    const bool counts_cases =
        format.nodes.size() == 2 && format.nodes[1].count.a == id && format.nodes[1].body.size() > 1;
    const std::string_view letters = counts_cases                          ? "T"
                                     : std::ranges::any_of(places, counts) ? "nmqk"
                                     : place.is_column()                   ? "xyzwuv"
                                                                           : "abcdefgh";
    const auto free = std::ranges::find_if(letters, [&](char letter) { return !taken.contains({letter}); });
    return {free == letters.end() ? letters.front() : *free};
}

}  // namespace

Inference::Inference(const Format& format, std::vector<FieldPlace> places, Observations seen,
                     const Statement& statement, const std::vector<const SampleLines*>& samples)
    : format(format),
      places(std::move(places)),
      seen(std::move(seen)),
      statement(statement),
      guesses(statement.guesses),
      samples_(samples) {
    for (const Prose& prose : statement.prose) unread.push_back(prose.text);
    draft.values.resize(format.fields);
    std::set<std::string> taken;
    for (const bool is_named : {true, false}) {
        for (const FieldPlace& place : this->places) {
            if (place.mention.has_value() != is_named) continue;
            std::string stem = !is_named
                                   ? default_name(place, format, this->places, taken)
                                   : place.mention->symbol.base +
                                         (place.mention->symbol.is_generic() ? "" : place.mention->symbol.subscript);
            std::erase_if(stem, [](char c) { return !is_digit(c) && (ascii_lower(c) < 'a' || ascii_lower(c) > 'z'); });
            std::string& name = draft.values[place.field->id].name = stem;
            for (int number = 2; !taken.insert(name).second; ++number) name = stem + "_" + std::to_string(number);
        }
    }
}

std::optional<Diagnostic> Inference::fault_of(const Draft& tried) const {
    try {
        const Spec spec = parse_spec(render_draft(format, tried));
        for (const SampleLines* sample : samples_) {
            auto read = read_input(spec, sample->input->text);
            if (!read) return Diagnostic{read.error().message, "", sample->input->origin, read.error().line};
        }
        return std::nullopt;
    } catch (const Error& error) {
        return error.faults().front();
    }
}

bool Inference::try_change(const std::function<void(Draft&)>& change) {
    Draft tried = draft;
    change(tried);
    if (render_draft(format, tried) != render_draft(format, draft) && fault_of(tried)) return false;
    draft = std::move(tried);
    return true;
}

bool Inference::try_bound(int field, bool is_upper, const Term& bound) {
    return try_change(
        [&](Draft& tried) { (is_upper ? tried.values[field].highs : tried.values[field].lows).push_back(bound); });
}

bool Inference::try_condition(int field, const std::string& condition) {
    return contains(value(field).conditions, condition) ||
           try_change([&](Draft& tried) { tried.values[field].conditions.push_back(condition); });
}

bool Inference::try_rule(const FormatNode* repeat, const std::string& rule) {
    return contains(draft.repeats[repeat].rules, rule) ||
           try_change([&](Draft& tried) { tried.repeats[repeat].rules.push_back(rule); });
}

bool Inference::is_visible(int field, int user) const {
    const FieldPlace &named = places[field], &using_it = places[user];
    const bool is_outside = named.repeats.size() <= using_it.repeats.size() &&
                            std::equal(named.repeats.begin(), named.repeats.end(), using_it.repeats.begin());
    return field <= user && is_outside && (named.form->literal.empty() || named.form == using_it.form);
}

std::vector<int> Inference::integers_before(int user) const {
    std::vector<int> found;
    for (int field = 0; field < user; ++field) {
        if (is_visible(field, user) && !places[field].is_array() && value(field).type == ValueDraft::Type::integer)
            found.push_back(field);
    }
    return found;
}

std::vector<int> Inference::fields_of(const Symbol& symbol, std::size_t sentence) const {
    const std::function<bool(const Symbol&)> tests[] = {
        [&](const Symbol& name) {
            return name == symbol || (name.base == symbol.base && symbol.is_generic() && !name.subscript.empty());
        },
        [&](const Symbol& name) {
            return name.base == symbol.base && (symbol.is_generic() || (symbol.subscript.empty() && name.is_generic()));
        },
        [&](const Symbol& name) {
            return ascii_lower(name.text()) == ascii_lower(symbol.text()) ||
                   (symbol.is_generic() && name.is_generic() && ascii_lower(name.base) == ascii_lower(symbol.base));
        }};
    std::vector<int> found;
    for (const auto& stands_for : tests) {
        if (!found.empty() && &stands_for != &tests[1]) break;
        for (int field = 0; field < fields(); ++field) {
            const bool is_new = std::ranges::count(found, field) == 0 &&
                                (found.empty() || &stands_for != &tests[1] || !places[field].form->literal.empty());
            if (is_new && places[field].mention && stands_for(places[field].mention->symbol)) found.push_back(field);
        }
        if (&stands_for == &tests[1] && !found.empty()) break;
    }
    // Where a name is given twice in prose, a sentence is about the latest one.
    const auto is_given_here = [&](int field) { return places[field].mention->sentence == sentence; };
    if (std::ranges::any_of(found, is_given_here))
        std::erase_if(found, [&](int field) { return !is_given_here(field) && places[field].form->literal.empty(); });
    std::ranges::sort(found);
    return found;
}

std::optional<Term> Inference::in_spec_names(const Term& term, std::size_t sentence, int user) const {
    bool is_known = true;
    const auto field_for = [&](const Symbol& symbol) {
        std::vector<int> found = fields_of(symbol, sentence);
        std::erase_if(found, [&](int field) { return !is_visible(field, user); });
        // In x_i < m_i, x_2 goes with m_2.
        const auto partner = std::ranges::find_if(found, [&](int field) {
            return places[user].mention &&
                   places[field].mention->symbol.subscript == places[user].mention->symbol.subscript;
        });
        is_known &= !found.empty();
        return found.empty()                                                           ? user
               : symbol.is_generic() && partner != found.end() && found.back() != user ? *partner
                                                                                       : found.back();
    };
    const std::function<Term(const Term&)> translate = [&](const Term& part) {
        if (part.is_symbol()) return name_of(field_for(part.symbol));
        Term result = part;
        for (Term& operand : result.operands) operand = translate(operand);
        const bool is_absolute = part.kind == Term::Kind::size && part.operands[0].is_symbol() &&
                                 value(field_for(part.operands[0].symbol)).is_number();
        return is_absolute
                   ? Term::of(Term::Kind::max,
                              {result.operands[0], Term::of(Term::Kind::subtract, {Term::of(0), result.operands[0]})})
                   : result;
    };
    const Term result = translate(term);
    return is_known ? std::optional(result) : std::nullopt;
}

std::pair<long double, long double> Inference::extremes(int field) const {
    std::pair range{HUGE_VALL, -HUGE_VALL};
    for (const std::string_view token : seen.tokens[field]) {
        const long double number =
            value(field).is_number() ? std::strtold(std::string(token).c_str(), nullptr) : token.size();
        range = {std::min(range.first, number), std::max(range.second, number)};
    }
    return range;
}

void Inference::guess(const std::string& text) {
    if (!contains(guesses, text)) guesses.push_back(text);
}

void Inference::understand(std::size_t sentence, std::size_t start, std::size_t end) {
    unread[sentence].replace(start, end - start, end - start, ' ');
}

std::vector<std::size_t> Inference::input_sentences() const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < statement.sentences.size(); ++i) {
        if (statement.sentences[i].section == Section::input || statement.sentences[i].section == Section::constraints)
            found.push_back(i);
    }
    return found;
}

}  // namespace gavel

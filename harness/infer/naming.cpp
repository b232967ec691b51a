#include "infer/naming.hpp"

#include <cmath>
#include "infer/phrase.hpp"

namespace gavel {
namespace {

void add_places(const FormatNode& node, FieldPlace place, std::vector<FieldPlace>& places) {
    for (const FormatNode::Form& form : node.forms) {
        for (const Field& field : form.fields) places[field.id] = {&field, &form, place.repeats, place.node};
    }
    place.repeats.push_back(&node);
    for (const FormatNode& inner : node.body) add_places(inner, place, places);
}

bool may_stand_for(const Symbol& written, const Symbol& mentioned) {
    return written == mentioned || (written.base == mentioned.base &&
                                    (written.is_generic() || (written.subscript.empty() && mentioned.is_generic())));
}

/// The constant bounds that a statement gives a mention.
struct StatedRange {
    long double low = -HUGE_VALL;
    long double high = HUGE_VALL;
    bool is_compared = false;
    bool is_index = false;
};

StatedRange stated_range(const Mention& mention, const Statement& statement) {
    StatedRange range;
    for (const auto& [left, kind, right, sentence, is_implied, is_conditional] : statement.relations) {
        const bool is_order = !is_conditional && (kind == Relation::Kind::less || kind == Relation::Kind::at_most);
        if (is_order && left.is_number() && right.is_symbol() && may_stand_for(right.symbol, mention.symbol))
            range.low = std::max(range.low, left.number);
        if (is_order && right.is_number() && left.is_symbol() && may_stand_for(left.symbol, mention.symbol))
            range.high = std::min(range.high, right.number);
        for (const Term* side : {&left, &right}) {
            for (const Symbol& symbol : side->symbols()) {
                range.is_compared |= may_stand_for(symbol, mention.symbol);
                range.is_index |= symbol.is_generic() && symbol.subscript == mention.symbol.text();
            }
        }
    }
    return range;
}

/// Lines up fields with mentions, as an edit distance does.
class FieldNamer {
public:
    FieldNamer(const Observations& seen, const Statement& statement, std::vector<FieldPlace>& places)
        : seen_(seen), statement_(statement), places_(places) {
        for (const Mention& mention : statement.mentions) ranges_.push_back(stated_range(mention, statement));
    }

    double name_forms() {
        // Each form counts once, however many lines have it.
        std::map<std::string, std::size_t> fields_by_form;
        for (FieldPlace& place : places_) {
            const auto form = std::ranges::find(statement_.forms, place.form->literal, &QueryForm::literal);
            if (form == statement_.forms.end() || form->symbols.size() != place.form->fields.size()) continue;
            place.mention = {.symbol = form->symbols[place.field - place.form->fields.data()], .is_declared = true};
            fields_by_form[form->literal] = form->symbols.size();
        }
        double cost = 0;
        for (const auto& [literal, fields] : fields_by_form) cost -= 1.5 * static_cast<double>(fields);
        return cost;
    }

    double name_the_rest() {
        std::vector<FieldPlace*> fields;
        for (FieldPlace& place : places_) {
            if (!place.mention) fields.push_back(&place);
        }
        const std::size_t mentions = statement_.mentions.size();
        const double unnamed = mentions > 0 ? 1.2 : 0;
        // The least cost for the fields from f on, with the mentions from m on.
        std::vector<std::vector<double>> least(fields.size() + 1, std::vector<double>(mentions + 1));
        const auto matched = [&](std::size_t f, std::size_t m) {
            return f < fields.size() && m < mentions ? least[f + 1][m + 1] + match_cost(*fields[f], m) : HUGE_VAL;
        };
        const auto skipped = [&](std::size_t f, std::size_t m) {
            return m < mentions ? least[f][m + 1] + skip_cost(m) : HUGE_VAL;
        };
        for (std::size_t f = fields.size() + 1; f-- > 0;) {
            for (std::size_t m = mentions + (f < fields.size()); m-- > 0;) {
                least[f][m] =
                    std::min({matched(f, m), skipped(f, m), f < fields.size() ? least[f + 1][m] + unnamed : HUGE_VAL});
            }
        }
        for (std::size_t f = 0, m = 0; f < fields.size();) {
            if (least[f][m] == matched(f, m))
                fields[f++]->mention = statement_.mentions[m++];
            else if (least[f][m] == skipped(f, m))
                ++m;
            else
                ++f;
        }
        return least[0][0];
    }

    /// For the counts that the statement gives.
    double count_cost(const Format& format) const {
        double cost = 0;
        for (const FieldPlace& place : places_) {
            if (!place.mention) continue;
            const Mention& mention = *place.mention;
            if (place.is_array() && mention.length) cost += agrees(*place.field->length, *mention.length) ? -1.5 : 2;
            if (!place.is_array() && place.is_column() && !mention.rows && mention.length)
                cost += agrees(place.repeat()->count, *mention.length) ? -1 : 1;
            if (place.is_column() && mention.rows) cost += agrees(place.repeat()->count, *mention.rows) ? -1.5 : 2;
        }
        std::vector<Term> row_counts;
        for (std::size_t i = 0; i < statement_.prose.size(); ++i) {
            const Prose& prose = statement_.prose[i];
            if (statement_.sentences[i].section != Section::input ||
                !contains_any(prose.text, {"lines", "rows", "queries"}))
                continue;
            for (const PhraseMatch& match :
                 find_phrases("(\\$[0-9]+) (more |following )?(lines|rows|queries)", prose.text))
                row_counts.push_back(prose.term(match.groups[1]));
        }
        for (const Mention& mention : statement_.mentions) {
            if (mention.rows && mention.is_declared) row_counts.push_back(*mention.rows);
        }
        for (const Term& rows : row_counts) cost += has_repeat(format.nodes, rows) ? -1 : 0.5;
        return cost;
    }

private:
    bool agrees(const Count& count, const Term& stated) const {
        const auto symbol_of = [&](int field) {
            return places_[field].mention ? places_[field].mention->symbol : Symbol{"?"};
        };
        return count.kind != Count::Kind::open && count.term(symbol_of).is_equivalent(stated);
    }

    bool has_repeat(const std::vector<FormatNode>& nodes, const Term& rows) const {
        return std::ranges::any_of(nodes, [&](const FormatNode& node) {
            return !node.body.empty() && (agrees(node.count, rows) || has_repeat(node.body, rows));
        });
    }

    double skip_cost(std::size_t index) const {
        const Mention& mention = statement_.mentions[index];
        // The t and x of a line "t x" that has several forms.
        const auto is_in_a_form = [&](std::size_t at) {
            return at < statement_.mentions.size() && std::ranges::any_of(places_, [&](const FieldPlace& place) {
                       return !place.form->literal.empty() && place.mention &&
                              place.mention->symbol.base == statement_.mentions[at].symbol.base;
                   });
        };
        if (mention.is_placeholder() || is_in_a_form(index) || is_in_a_form(index + 1) ||
            (ranges_[index].is_index && !mention.is_declared))
            return 0.1;
        return mention.is_declared ? 2.5 : ranges_[index].is_compared ? 2 : 0.4;
    }

    double match_cost(const FieldPlace& place, std::size_t index) const {
        constexpr std::size_t most_tokens = 50;
        const Mention& mention = statement_.mentions[index];
        const StatedRange& range = ranges_[index];
        const auto& tokens = seen_.tokens[place.field->id];
        bool has_words = false, is_out_of_range = false;
        for (std::size_t i = 0; i < std::min(tokens.size(), most_tokens) && !mention.is_word; ++i) {
            const auto number = to_number(tokens[i]);
            has_words |= !number;
            is_out_of_range |= number && (*number < range.low - 1 || *number > range.high + range.high / 1e9 + 0.5);
        }
        double cost = mention.is_declared || range.is_compared ? -1 : 0.2;
        if (range.is_index && !mention.is_declared) cost += 3;
        if (mention.is_placeholder()) cost += 3;
        // One name seldom goes with just one form of a line.
        if (!place.form->literal.empty()) cost += 1.5;
        // A line of free text is no number, and holds no more than one name.
        if (place.field->is_text && (range.is_compared || mention.length)) cost += 2;
        if (has_words && range.high != HUGE_VALL) cost += 4;
        if (is_out_of_range && !has_words) cost += 4;
        if (mention.is_word && (place.is_array() || tokens.empty() || to_number(tokens.front()))) cost += 0.5;
        if (!mention.is_word && has_words && mention.is_declared) cost += 0.5;
        const bool is_sequence = mention.symbol.is_generic();
        // In "x_i y_i" on each line, x_i is no row of a matrix.
        if (place.is_array())
            return cost + (mention.length ? 0 : mention.rows && mention.is_declared ? 2 : is_sequence ? 0 : 2.8);
        if (!place.repeat()) return cost + (mention.rows || (is_sequence && !mention.is_word && !has_words) ? 3 : 0);
        return cost + (place.is_column()           ? (is_sequence || mention.rows ? 0 : 0.3)
                       : is_sequence && !has_words ? 1.5
                                                   : 0);
    }

    const Observations& seen_;
    const Statement& statement_;
    std::vector<FieldPlace>& places_;
    std::vector<StatedRange> ranges_;
};

void add_forms_to(FormatNode& node, const Statement& statement, int& fields) {
    for (FormatNode& inner : node.body) add_forms_to(inner, statement, fields);
    if (node.forms.size() < 2) return;
    for (const QueryForm& form : statement.forms) {
        const bool is_alike = form.literal.size() == 1 ? is_digit(form.literal[0]) && is_digit(node.forms[0].literal[0])
                                                       : !is_digit(node.forms[0].literal[0]);
        if (!is_alike || form.symbols.empty() ||
            std::ranges::count(node.forms, form.literal, &FormatNode::Form::literal) > 0)
            continue;
        FormatNode::Form& added = node.forms.emplace_back(FormatNode::Form{form.literal});
        while (added.fields.size() < form.symbols.size()) added.fields.push_back({fields++});
    }
}

}  // namespace

std::vector<FieldPlace> field_places(const Format& format) {
    std::vector<FieldPlace> places(format.fields);
    for (std::size_t i = 0; i < format.nodes.size(); ++i) add_places(format.nodes[i], {.node = i}, places);
    return places;
}

double name_fields(const Format& format, const Observations& seen, const Statement& statement,
                   std::vector<FieldPlace>& places) {
    FieldNamer namer(seen, statement, places);
    double cost = namer.name_forms();
    cost += namer.name_the_rest();
    const FormatNode& last = format.nodes.back();
    const auto has_forms = [](const FieldPlace& place) { return !place.form->literal.empty(); };
    if (std::ranges::any_of(statement.mentions, &Mention::is_placeholder) && std::ranges::any_of(places, has_forms))
        cost -= 3;
    if (!statement.sentences.empty() && !statement.has_open_cases && last.count.kind == Count::Kind::open) cost += 2;
    if (statement.has_case_count) cost += format.nodes.size() == 2 && !last.body.empty() && last.count.a >= 0 ? -4 : 2;
    if (statement.has_open_cases && !statement.has_case_count)
        cost += !last.body.empty() && last.count.kind == Count::Kind::open ? -7 : 0;
    return cost + namer.count_cost(format);
}

void add_missing_forms(Format& format, const Statement& statement) {
    for (FormatNode& node : format.nodes) add_forms_to(node, statement, format.fields);
}

}  // namespace gavel

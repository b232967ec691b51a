// What the samples alone suggest. Each of these is a guess.
#include <fmt/core.h>
#include <cmath>

#include <set>
#include "infer/inference.hpp"

namespace gavel {
namespace {

/// The least of 20, 50, 100, 200 and so on that is at least the value.
long double round_up(long double value) {
    for (long double power = 10;; power *= 10) {
        for (const long double step : {2, 5, 10}) {
            if (step * power >= value) return std::min(step * power, 9e18L);
        }
    }
}

class SampleRules {
public:
    SampleRules(Inference& inference, Reach reach)
        : inference_(inference), reach_(reach), has_statement_(!inference.statement.sentences.empty()) {}

    void run() {
        std::vector<bool> is_free(inference_.fields());
        for (int field = 0; field < inference_.fields(); ++field) {
            const ValueDraft& value = inference_.value(field);
            is_free[field] = value.is_number() && value.highs.empty() && value.lows.empty();
            if (value.type == ValueDraft::Type::integer && value.highs.empty()) guess_index(field);
        }
        for (int field = 0; field < inference_.fields(); ++field) {
            if (is_free[field] && !is_edge(field) && !is_bit(field))
                guess_order(field, field > 0 && is_free[field - 1]);
        }
        guess_graphs(inference_);
        for (int field = 0; field < inference_.fields(); ++field) guess_range(field);
        for (const FormatNode& node : inference_.format.nodes) {
            if (node.body.empty() || node.count.kind != Count::Kind::open) continue;
            inference_.draft.repeats[&node].rounds = guessed_count(inference_.seen.rounds.at(first_field(node)));
            inference_.guess(
                fmt::format("there are at most {}", count_of(inference_.draft.repeats[&node].rounds.high, "round")));
        }
    }

private:
    std::size_t tokens(int field) const { return inference_.seen.tokens[field].size(); }

    /// A narrower spec may rest on less, since it only leaves inputs out.
    bool is_enough(std::size_t evidence, std::size_t usual) const {
        return evidence >= (reach_ == Reach::around ? usual : 1);
    }

    bool is_edge(int field) const {
        const FieldPlace& place = inference_.places[field];
        return place.is_column() && place.repeat()->count.offset == -1;
    }

    bool is_count(int field) const {
        const auto uses_it = [&](const Count& count) { return count.a == field || count.b == field; };
        return std::ranges::any_of(inference_.places, [&](const FieldPlace& other) {
            const std::vector<Term>& lengths = inference_.value(other.field->id).highs;
            const bool is_length = !inference_.value(other.field->id).is_number() && !lengths.empty() &&
                                   lengths[0].symbol.base == inference_.value(field).name;
            return is_length || (other.is_array() && uses_it(*other.field->length)) ||
                   (other.repeat() && uses_it(other.repeat()->count));
        });
    }

    bool is_bit(int field) const {
        const auto [least, most] = inference_.extremes(field);
        return inference_.value(field).is_number() && least >= 0 && most <= 1 && tokens(field) >= 4 &&
               !is_count(field) && !is_edge(field);
    }

    /// Its values are positions or vertices.
    void guess_index(int field) {
        const FieldPlace& place = inference_.places[field];
        const bool is_paired = place.is_column() && place.form->fields.size() >= 2;
        const long double least = inference_.extremes(field).first;
        if ((!place.is_array() && !place.is_column()) || least < 0) return;
        if (place.is_array() && !has_statement_ && guess_permutation(field)) return;
        const auto is_graph = [](const auto& repeat) { return repeat.second.graph.has_value(); };
        const bool has_graph = std::ranges::any_of(inference_.draft.repeats, is_graph);
        const bool starts_pair = is_paired && place.form->fields[0].id == field &&
                                 inference_.value(field + 1).highs.empty() && !is_bit(field + 1);
        if ((is_bit(field) && !starts_pair) || !is_enough(tokens(field), is_edge(field) || has_graph ? 1
                                                                         : is_paired                 ? 3
                                                                                                     : 12))
            return;
        std::vector<int> counts = inference_.integers_before(field);
        std::erase_if(counts, [&](int earlier) {
            return inference_.places[earlier].repeats == place.repeats && place.is_column();
        });
        // The number of lines is the last choice, unless nothing else could be meant.
        std::ranges::stable_partition(counts, [&](int earlier) {
            return !place.is_column() || place.repeat()->count.a != earlier || is_edge(field);
        });
        bool has_zero = least == 0;
        for (std::size_t i = 0; i < 2 && is_paired; ++i)
            has_zero |= inference_.extremes(place.form->fields[i].id).first == 0;
        for (const int count : counts) {
            const Term name = inference_.name_of(count);
            const auto counts_from_zero = [&](const ValueDraft& other) {
                return !other.highs.empty() && other.highs[0].text() == name.plus(-1).text() && !other.lows.empty() &&
                       other.lows[0].text() == "0";
            };
            has_zero |= std::ranges::any_of(inference_.draft.values, counts_from_zero);
            if (!(has_zero && inference_.try_bound(field, true, name.plus(-1))) &&
                !inference_.try_bound(field, true, name))
                continue;
            if (inference_.value(field).lows.empty()) inference_.try_bound(field, false, Term::of(has_zero ? 0 : 1));
            return inference_.guess(fmt::format("{} is an index up to {}, as in the samples",
                                                inference_.value(field).name,
                                                inference_.value(field).highs.back().text()));
        }
    }

    bool guess_permutation(int field) {
        const Count& length = *inference_.places[field].field->length;
        if (length.a < 0 || !is_enough(tokens(field), 4)) return false;
        const long double first = inference_.extremes(field).first == 0 ? 0 : 1;
        const bool fits = inference_.try_change([&](Draft& draft) {
            draft.values[field].is_distinct = true;
            draft.values[field].lows = {Term::of(first)};
            draft.values[field].highs = {
                length.term([&](int counter) { return inference_.name_of(counter).symbol; }).plus(first - 1)};
        });
        if (fits) inference_.guess(fmt::format("{} is a permutation, as in the samples", inference_.value(field).name));
        return fits;
    }

    void guess_order(int field, bool follows_a_free_one) {
        const FieldPlace& place = inference_.places[field];
        const std::string name = inference_.value(field).name;
        if (place.is_array()) {
            const auto set = [&](bool ValueDraft::*flag) {
                return inference_.try_change([&](Draft& draft) { draft.values[field].*flag = true; });
            };
            if (is_enough(tokens(field), 9) && set(&ValueDraft::is_sorted))
                inference_.guess(name + " is sorted, as in the samples");
            if (reach_ == Reach::samples && set(&ValueDraft::is_distinct))
                inference_.guess(name + " has distinct values, as in the samples");
            return;
        }
        const int before = field - 1;
        if (!follows_a_free_one || inference_.places[before].form != place.form || is_count(field) ||
            !is_enough(tokens(field), place.is_column() ? 6 : 3))
            return;
        if (inference_.value(before).decimals != inference_.value(field).decimals) return;
        for (const bool is_upper : {false, true}) {
            if (!inference_.try_bound(field, is_upper, inference_.name_of(before))) continue;
            ordered_.emplace(field, is_upper);
            return inference_.guess(fmt::format("{} is at {} {}, as in the samples", name, is_upper ? "most" : "least",
                                                inference_.value(before).name));
        }
    }

    Interval guessed_count(Interval seen) const {
        if (reach_ == Reach::samples) return seen;
        return {reach_ == Reach::above ? seen.low : std::min<Int>(seen.low, 1),
                static_cast<Int>(round_up(2.0L * seen.high))};
    }

    std::pair<long double, long double> guessed_range(int field) const {
        auto [least, most] = inference_.extremes(field);
        if (least > most) return {1, 10};
        const ValueDraft& value = inference_.value(field);

        const bool has_one_length = !value.is_number() && least == most && (tokens(field) >= 3 || least == 1);
        if (is_bit(field)) return {0, 1};
        if (reach_ == Reach::samples || has_one_length) return {least, most};
        const long double size = std::max(std::abs(least), std::abs(most));
        const long double high =
            std::max(std::min(round_up(is_count(field) || !value.is_number() ? 2 * size : std::max(4 * size, 100.0L)),
                              9e18L / std::pow(10.0L, value.decimals)),
                     most);
        if (reach_ == Reach::above) return {least, high};
        return {least < 0 ? std::min(-high, least) : least < 1 ? (value.decimals > 0 ? least : 0) : 1, high};
    }

    void guess_range(int field) {
        ValueDraft& value = inference_.draft.values[field];
        if (const auto& length = inference_.places[field].field->length; length && length->kind == Count::Kind::open) {
            value.hidden_length = guessed_count(inference_.seen.lengths.at(field));
            inference_.guess(fmt::format("{} has at most {}", value.name, count_of(value.hidden_length.high, "value")));
        }
        if (!value.is_number() && value.type != ValueDraft::Type::word) return;
        const auto [low, high] = guessed_range(field);
        const std::string subject = value.is_number() ? value.name : "the length of " + value.name;
        // A word that has an upper bound is taken not to be empty.
        if (!value.is_number() && value.lows.empty() && !value.highs.empty())
            value.lows.push_back(Term::of(std::min(inference_.extremes(field).first, 1.0L)));
        const bool lacks_low = value.lows.size() == ordered_.count({field, false}),
                   lacks_high = value.highs.size() == ordered_.count({field, true});
        if (lacks_low) value.lows.push_back(Term::of(low));
        if (lacks_high) value.highs.push_back(Term::of(high));
        if (lacks_low && lacks_high)
            inference_.guess(fmt::format("{} is from {} to {}", subject, number_text(low), number_text(high)));
        else if (lacks_low || lacks_high)
            inference_.guess(fmt::format("{} is at {} {}", subject, lacks_low ? "least" : "most",
                                         number_text(lacks_low ? low : high)));
    }

    Inference& inference_;
    Reach reach_;
    bool has_statement_;
    /// The fields, and their sides, that are bounded by the field before.
    std::set<std::pair<int, bool>> ordered_;
};

}  // namespace

void guess_from_samples(Inference& inference, Reach reach) {
    SampleRules(inference, reach).run();
}

}  // namespace gavel

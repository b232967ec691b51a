#include "spec/refit.hpp"

#include <numeric>
#include <utility>

#include "spec/graph.hpp"
#include "spec/primes.hpp"
#include "spec/shrink_search.hpp"
#include "spec/words.hpp"

namespace gavel {
namespace {

using Way = Cut::Way;

constexpr Int most_growth = 1000;
constexpr Int most_vertices = 1 << 24;

/// Thrown when the instance cannot be mended.
struct RefitFailure {};

/// The values that a token may take, given the current variables.
struct Range {
    Int low = 0;
    Int high = 0;
    bool primes = false;

    /// The nearest legal value, looking upward first.
    Int nearest(Int value) const {
        if (low > high) throw RefitFailure{};
        value = std::clamp(value, low, high);
        if (!primes) return value;
        if (const auto prime = nearest_prime(value, {low, high})) return *prime;
        throw RefitFailure{};
    }
};

/// Moves equal or crowded values apart, keeping their relative order.
void make_distinct(Numbers& values, const Range& range) {
    std::vector<Int*> order;
    order.reserve(values.size());
    for (Int& value : values) order.push_back(&value);
    std::ranges::stable_sort(order, [](const Int* a, const Int* b) { return *a < *b; });
    Int floor = range.low;
    for (Int* value : order) {
        *value = range.nearest(std::max(*value, floor));
        floor = saturating_sum(*value, 1);
    }
    Int ceiling = range.high;
    for (auto value = order.rbegin(); value != order.rend(); ++value) {
        if (**value > ceiling) **value = Range{range.low, ceiling, range.primes}.nearest(ceiling);
        ceiling = saturating_sum(**value, -1);
    }
}

/// Walks an instance once, and mends each item to fit the variables before it.
class Refitter {
public:
    Refitter(const Spec& spec, const Cut& cut) : cut_(cut), now_(spec.slots), cells_(spec.slots), ranges_(spec.slots) {}

    void block(const SpecBlock& items, Instance& instance) {
        visit_items(items, instance, [this](const auto& item, Datum& datum) { fit(item, datum); });
    }

    /// Whether a graph changed its count of edges after other items had used it.
    bool recounted() const { return recounted_; }

private:
    static Int value_of(const Expression& expression, const Bindings& bindings, Int least = INT64_MIN) {
        const auto value = evaluate(expression, bindings);
        if (!value || *value < least) throw RefitFailure{};
        return *value;
    }

    Range range_of(const Domain& domain) const {
        return {value_of(domain.low, now_), value_of(domain.high, now_), domain.only_primes()};
    }

    bool uses_cut_variable(const Expression& expression) const {
        if (expression.kind == Expression::Kind::variable) return cells_[expression.value] == cut_.variable;
        return std::ranges::any_of(expression.operands, [&](const auto& part) { return uses_cut_variable(part); });
    }

    /// Where something that shrinks from `size` to `wanted` loses its part.
    Int take_start(Int size, Int wanted) {
        if (size <= wanted) return size;
        const Int start = std::exchange(cut_before_, true) ? cut_.later_start : cut_.start;
        const Int scale = cut_.amount > 0 ? std::max<Int>((size - wanted) / cut_.amount, 1) : 1;
        return std::min(std::min(start, size) * scale, wanted);
    }

    template <class Sequence>
    static void resize_at(Sequence& sequence, Int wanted, Int start) {
        const Int size = std::ssize(sequence);
        if (wanted > size + most_growth) throw RefitFailure{};
        if (wanted < size) sequence.erase(sequence.begin() + start, sequence.begin() + start + (size - wanted));
        sequence.resize(wanted, sequence.empty() ? typename Sequence::value_type{} : sequence.back());
    }

    template <class Sequence>
    Int resize(Sequence& sequence, Int wanted) {
        const Int start = take_start(std::ssize(sequence), wanted);
        resize_at(sequence, wanted, start);
        return start;
    }

    template <class Token>
    void reshape(std::vector<Token>& tokens, Int old_height, Int height, Int width) {
        const Int old_width = old_height > 0 ? std::ssize(tokens) / old_height : 0;
        if (width > old_width + most_growth) throw RefitFailure{};
        std::vector<std::vector<Token>> rows;
        for (auto row = tokens.begin(); old_width > 0 && row != tokens.end(); row += old_width) {
            rows.emplace_back(row, row + old_width);
        }
        resize(rows, height);
        const Int start = take_start(old_width, width);
        tokens.clear();
        for (auto& row : rows) {
            resize_at(row, width, start);
            tokens.insert(tokens.end(), row.begin(), row.end());
        }
    }

    static Int total_of(const Numbers& values) {
        return std::accumulate(values.begin(), values.end(), Int{0}, saturating_sum);
    }

    /// Lets the values that stay make up for those dropped at `start`, if the cut asks for that.
    void compensate(Numbers& values, const Domain& domain, Int old_total, Int start) const {
        if (values.empty()) return;
        const Range range = range_of(domain);
        if (cut_.way == Way::maximize) std::ranges::fill(values, range.high);
        if (cut_.way == Way::minimize) std::ranges::fill(values, range.low);
        if (cut_.way != Way::merge) return;
        Int remainder = saturating_sum(old_total, -std::max(total_of(values), -INT64_MAX));
        for (std::size_t i = 0; i < values.size() && remainder != 0; ++i) {
            Int& value = values[(std::max<Int>(start - 1, 0) + i) % values.size()];
            const Int target = saturating_sum(value, remainder);
            value = range.nearest(target);
            remainder = saturating_sum(target, -std::max(value, -INT64_MAX));
        }
    }

    void fit_words(const Domain& domain, Strings& words) {
        if (words.empty()) return;
        const Range lengths = range_of(domain);
        if (lengths.high < 0) throw RefitFailure{};
        const Int start = take_start(std::ssize(words.front()), lengths.nearest(std::ssize(words.front())));
        for (auto& word : words) {
            const Int wanted = lengths.nearest(std::ssize(word));
            if (wanted > std::ssize(word) + most_growth) throw RefitFailure{};
            if (std::holds_alternative<BracketsDomain>(domain.kind)) {
                fit_brackets(word, std::min(start, wanted) / 2, (std::ssize(word) - wanted) / 2, wanted / 2);
                continue;
            }
            if (word.empty() && wanted > 0) word = domain.traits().alphabet->substr(0, 1);
            resize_at(word, wanted, std::min(start, wanted));
        }
        const auto* plain = std::get_if<WordDomain>(&domain.kind);
        if (plain && !restore_marks(words, *plain)) throw RefitFailure{};
    }

    /// `resize_tokens` gives words or numbers their new count, and returns where it dropped some.
    template <class Resize>
    void fit_tokens(const Domain& domain, ArrayOrder order, Datum& datum, Resize resize_tokens) {
        if (domain.is_word()) {
            resize_tokens(datum.words);
            return fit_words(domain, datum.words);
        }
        Numbers& values = datum.numbers;
        const std::size_t old_size = values.size();
        const Int old_total = total_of(values);
        const Int start = resize_tokens(values);
        if (values.empty()) return;
        if (values.size() < old_size) compensate(values, domain, old_total, start);
        if (cut_.way == Way::renumber && uses_cut_variable(domain.high)) {
            for (Int& value : values) value = value > cut_.start ? std::max(value - cut_.amount, cut_.start) : value;
        }
        const Range range = range_of(domain);
        if (order.sorted) std::ranges::sort(values);
        if (order.distinct) return make_distinct(values, range);
        for (Int& value : values) value = range.nearest(value);
    }

    void fit_token(const Domain& domain, Datum& datum) {
        fit_tokens(domain, {}, datum, [](auto&) { return 0; });
    }

    void fit(const WordItem& item, Datum& datum) {
        fit_token(item.domain, datum);
        bind_item(item, datum, now_);
    }

    void fit(const ArrayItem& item, Datum& datum) {
        fit_tokens(item.domain, item.order, datum,
                   [&](auto& tokens) { return resize(tokens, value_of(item.length, now_, 0)); });
        bind_item(item, datum, now_);
    }

    void fit_rows(const Domain& domain, Datum& datum, Int old_height, Int height, Int width) {
        fit_tokens(domain, {}, datum, [&](auto& tokens) {
            reshape(tokens, old_height, height, width);
            return 0;
        });
    }

    void fit(const MatrixItem& item, Datum& datum) {
        const Int old_height = std::exchange(datum.size, value_of(item.rows, now_, 0));
        fit_rows(item.domain, datum, old_height, datum.size, value_of(item.columns, now_, 0));
        bind_item(item, datum, now_);
    }

    void fit(const PolygonItem& item, Datum& datum) {
        fit_rows(item.coordinate, datum, std::ssize(datum.numbers) / 2, value_of(item.corners, now_, 3), 2);
    }

    void fit(const ConditionItem& item, Datum&) const {
        if (!is_met(item.condition, now_)) throw RefitFailure{};
    }

    void fit(const EitherItem& item, Datum& datum) { block(item.forms[datum.size], datum.rounds.front()); }

    void fit(const VariableItem& item, Datum& datum) {
        const std::size_t slot = item.slot;
        Numbers& values = datum.numbers;
        cells_[slot] = values.data();
        if (cells_[slot] == cut_.variable) values[0] = toward_zero(values[0], cut_.amount);
        fit_token(item.domain, datum);
        ranges_[slot] = range_of(item.domain);
        bind_item(item, datum, now_);
    }

    static Numbers weights_of(const EdgeList& edges) {
        Numbers weights(edges.size());
        std::ranges::transform(edges, weights.begin(), &WeightedEdge::weight);
        return weights;
    }

    /// The item's edges, without the vertices that it loses in going down to `vertices`.
    EdgeList remaining_edges(const EdgeLines& item, const Datum& datum, Int vertices, bool contract,
                             bool keeps_loops = false) {
        const Int old_vertices = datum.size;
        if (std::max(vertices, old_vertices) > most_vertices) throw RefitFailure{};
        EdgeList edges = unpack_edges(item, datum.numbers);
        for (const auto& edge : edges) {
            if (std::min(edge.u, edge.v) < 1 || std::max(edge.u, edge.v) > old_vertices) throw RefitFailure{};
        }
        if (vertices < old_vertices) {
            remove_vertices(edges, old_vertices, take_start(old_vertices, vertices), old_vertices - vertices, contract,
                            keeps_loops);
        }
        return edges;
    }

    /// Brings `edges` to the wanted count, mends their weights, and stores them.
    void store_edges(const EdgeLines& item, Datum& datum, EdgeList edges, GraphRules rules, Int vertices, Int wanted) {
        const auto old_weights = weights_of(unpack_edges(item, datum.numbers));
        if (wanted > std::ssize(old_weights) + most_growth) throw RefitFailure{};
        resize_edges(edges, rules, vertices, wanted, take_start(std::ssize(edges), wanted));
        if (item.weight && !edges.empty()) {
            auto weights = weights_of(edges);
            if (weights.size() < old_weights.size()) compensate(weights, *item.weight, total_of(old_weights), 0);
            const Range range = range_of(*item.weight);
            for (std::size_t i = 0; i < edges.size(); ++i) edges[i].weight = range.nearest(weights[i]);
        }
        datum.numbers = pack_edges(item, edges);
        datum.size = vertices;
    }

    void fit(const TreeItem& item, Datum& datum) {
        const Int vertices = value_of(item.vertices, now_, 1);
        store_edges(item, datum, remaining_edges(item, datum, vertices, true), {}, vertices, vertices - 1);
    }

    void fit(const GraphItem& item, Datum& datum) {
        const Int vertices = value_of(item.vertices, now_, 0);
        EdgeList edges = remaining_edges(item, datum, vertices, cut_.way != Way::renumber, item.rules.loops);
        if (vertices < datum.size) {
            if (!item.rules.multi) remove_repeated_edges(edges, item.rules.directed);
            if (item.edges.kind == Expression::Kind::variable && cells_[item.edges.value] &&
                !uses_cut_variable(item.edges)) {
                const Int slot = item.edges.value;
                now_.numbers[slot] = ranges_[slot].nearest(std::ssize(edges));
                *cells_[slot] = now_.numbers[slot];
                recounted_ = true;
            }
        }
        store_edges(item, datum, std::move(edges), item.rules, vertices, value_of(item.edges, now_, 0));
    }

    void fit(const ParentsItem& item, Datum& datum) {
        const Int old_vertices = std::ssize(datum.numbers) + 1;
        const Int vertices = value_of(item.vertices, now_, 1);
        remove_children(datum.numbers, take_start(old_vertices, vertices), std::max<Int>(old_vertices - vertices, 0));
        resize_at(datum.numbers, vertices - 1, 0);
    }

    void fit(const RepeatItem& item, Datum& datum) {
        const Int wanted = value_of(item.count, now_, 0);
        if (datum.rounds.empty() && wanted > 0) throw RefitFailure{};
        resize(datum.rounds, wanted);
        for (auto& round : datum.rounds) block(item.body, round);
    }

    const Cut& cut_;
    Bindings now_;
    std::vector<Int*> cells_;
    std::vector<Range> ranges_;
    bool cut_before_ = false;
    bool recounted_ = false;
};

}  // namespace

bool refit(const Spec& spec, Instance& instance, const Cut& cut) {
    try {
        Refitter refitter(spec, cut);
        refitter.block(spec.items, instance);
        if (refitter.recounted()) Refitter(spec, Cut{}).block(spec.items, instance);
        return true;
    } catch (const RefitFailure&) {
        return false;
    }
}

}  // namespace gavel

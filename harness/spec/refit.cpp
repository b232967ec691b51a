#include "spec/refit.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "spec/descent.hpp"
#include "spec/graph_edits.hpp"
#include "spec/primes.hpp"

namespace gavel {
namespace {

using Int = std::int64_t;
using Kind = SpecItem::Kind;
using Order = SpecItem::Order;
using Way = Cut::Way;

constexpr Int most_growth = 1000;
constexpr Int most_vertices = 1 << 24;

struct Misfit {};

struct Range {
    Int low = 0;
    Int high = 0;
    bool primes = false;

    /// The nearest legal value, looking upward first.
    Int snap(Int value) const {
        if (low > high) throw Misfit{};
        value = std::clamp(value, low, high);
        if (!primes) return value;
        if (const auto above = first_prime({value, high})) return *above;
        if (const auto below = last_prime({low, value})) return *below;
        throw Misfit{};
    }
};

/// Moves equal or crowded values apart, keeping their relative order.
void make_distinct(std::vector<Int>& values, const Range& range) {
    std::vector<Int*> order;
    order.reserve(values.size());
    for (Int& value : values) order.push_back(&value);
    std::stable_sort(order.begin(), order.end(), [](const Int* a, const Int* b) { return *a < *b; });
    Int floor = range.low;
    for (Int* value : order) floor = saturating_sum(*value = range.snap(std::max(*value, floor)), 1);
    Int ceiling = range.high;
    for (auto value = order.rbegin(); value != order.rend(); ++value) {
        if (**value > ceiling) **value = Range{range.low, ceiling, range.primes}.snap(ceiling);
        ceiling = saturating_sum(**value, -1);
    }
}

class Refitter {
public:
    Refitter(const Spec& spec, const Cut& cut)
        : cut_(cut), now_(spec.slots), before_(spec.slots), cells_(spec.slots), ranges_(spec.slots) {}

    void block(const SpecBlock& lines, Instance& instance) {
        auto datum = instance.begin();
        for (const auto& line : lines) {
            for (const auto& item : line) fit(item, *datum++);
        }
    }

    /// Whether a graph changed its count of edges after other items had used it.
    bool recounted() const { return recounted_; }

private:
    static Int value_of(const Expression& expression, const std::vector<Int>& variables, Int least = INT64_MIN) {
        const auto value = evaluate(expression, variables);
        if (!value || *value < least) throw Misfit{};
        return *value;
    }

    Range range_of(const Domain& domain) const {
        return {value_of(domain.low, now_), value_of(domain.high, now_), domain.kind == Domain::Kind::prime};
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
        if (wanted > size + most_growth) throw Misfit{};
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
    void reshape(const SpecItem& item, std::vector<Token>& tokens) {
        const Int old_width = value_of(item.width, before_, 0);
        const Int width = value_of(item.width, now_, 0);
        if (old_width > 0 && std::ssize(tokens) % old_width != 0) throw Misfit{};
        std::vector<std::vector<Token>> rows;
        for (auto row = tokens.begin(); old_width > 0 && row != tokens.end(); row += old_width) {
            rows.emplace_back(row, row + old_width);
        }
        resize(rows, value_of(item.count, now_, 0));
        const Int start = take_start(old_width, width);
        tokens.clear();
        for (auto& row : rows) {
            resize_at(row, width, start);
            tokens.insert(tokens.end(), row.begin(), row.end());
        }
    }

    static Int total_of(const std::vector<Int>& values) {
        return std::accumulate(values.begin(), values.end(), Int{0}, saturating_sum);
    }

    /// Lets the values that stay make up for those dropped at `start`, if the cut asks for that.
    void compensate(std::vector<Int>& values, const Domain& domain, Int old_total, Int start) const {
        if (values.empty()) return;
        const Range range = range_of(domain);
        if (cut_.way == Way::maximize) std::ranges::fill(values, range.high);
        if (cut_.way == Way::minimize) std::ranges::fill(values, range.low);
        if (cut_.way != Way::merge) return;
        Int owed = saturating_sum(old_total, -std::max(total_of(values), -INT64_MAX));
        for (std::size_t i = 0; i < values.size() && owed != 0; ++i) {
            Int& value = values[(std::max<Int>(start - 1, 0) + i) % values.size()];
            const Int wish = saturating_sum(value, owed);
            value = range.snap(wish);
            owed = saturating_sum(wish, -std::max(value, -INT64_MAX));
        }
    }

    void fit_words(const SpecItem& item, Strings& words) {
        if (item.kind == Kind::array) resize(words, value_of(item.count, now_, 0));
        if (item.kind == Kind::matrix) reshape(item, words);
        if (words.empty()) return;
        const Range lengths = range_of(item.domain);
        const Int start = take_start(std::ssize(words.front()), lengths.snap(std::ssize(words.front())));
        for (auto& word : words) {
            const Int wanted = std::max<Int>(lengths.snap(std::ssize(word)), 0);
            if (word.empty() && wanted > 0) word = item.domain.alphabet.substr(0, 1);
            resize_at(word, wanted, std::min(start, wanted));
        }
    }

    void fit_numbers(const SpecItem& item, std::vector<Int>& values) {
        const std::size_t old_size = values.size();
        const Int old_total = total_of(values);
        Int start = 0;
        if (item.kind == Kind::array) start = resize(values, value_of(item.count, now_, 0));
        if (item.kind == Kind::matrix) reshape(item, values);
        if (values.empty()) return;
        if (values.size() < old_size) compensate(values, item.domain, old_total, start);
        if (cut_.way == Way::renumber && uses_cut_variable(item.domain.high)) {
            for (Int& value : values) value = value > cut_.start ? std::max(value - cut_.amount, cut_.start) : value;
        }
        const Range range = range_of(item.domain);
        if (item.order == Order::sorted || item.order == Order::increasing) std::ranges::sort(values);
        if (item.order == Order::distinct || item.order == Order::increasing) return make_distinct(values, range);
        for (Int& value : values) value = range.snap(value);
    }

    void fit_variable(const SpecItem& item, std::vector<Int>& values) {
        const std::size_t slot = *item.slot;
        cells_[slot] = values.data();
        before_[slot] = values[0];
        if (cells_[slot] == cut_.variable) values[0] = toward_zero(values[0], cut_.amount);
        fit_numbers(item, values);
        ranges_[slot] = range_of(item.domain);
        now_[slot] = values[0];
    }

    static std::vector<Int> weights_of(const EdgeList& edges) {
        std::vector<Int> weights(edges.size());
        std::ranges::transform(edges, weights.begin(), &WeightedEdge::weight);
        return weights;
    }

    void fit_edges(const SpecItem& item, std::vector<Int>& numbers) {
        const bool tree = item.kind == Kind::tree;
        const Int old_vertices = value_of(item.count, before_, 0);
        const Int vertices = value_of(item.count, now_, tree ? 1 : 0);
        if (std::max(vertices, old_vertices) > most_vertices) throw Misfit{};
        EdgeList edges = unpack_edges(item, numbers);
        for (const auto& edge : edges) {
            if (std::min(edge.u, edge.v) < 1 || std::max(edge.u, edge.v) > old_vertices) throw Misfit{};
        }
        const auto old_weights = weights_of(edges);
        if (vertices < old_vertices) {
            remove_vertices(item, edges, old_vertices, take_start(old_vertices, vertices), old_vertices - vertices,
                            tree || cut_.way != Way::renumber);
            if (!tree && item.width.kind == Expression::Kind::variable && !uses_cut_variable(item.width)) {
                const Int slot = item.width.value;
                *cells_[slot] = now_[slot] = ranges_[slot].snap(std::ssize(edges));
                recounted_ = true;
            }
        }
        const Int wanted = tree ? vertices - 1 : value_of(item.width, now_, 0);
        if (wanted > std::ssize(old_weights) + most_growth) throw Misfit{};
        resize_edges(item, edges, vertices, wanted, take_start(std::ssize(edges), wanted));
        if (item.weighted && !edges.empty()) {
            auto weights = weights_of(edges);
            if (weights.size() < old_weights.size()) compensate(weights, item.domain, total_of(old_weights), 0);
            const Range range = range_of(item.domain);
            for (std::size_t i = 0; i < edges.size(); ++i) edges[i].weight = range.snap(weights[i]);
        }
        numbers = pack_edges(item, edges);
    }

    void fit_parents(const SpecItem& item, std::vector<Int>& parents) {
        const Int old_vertices = std::ssize(parents) + 1;
        const Int vertices = value_of(item.count, now_, 1);
        remove_children(parents, take_start(old_vertices, vertices), std::max<Int>(old_vertices - vertices, 0));
        resize_at(parents, vertices - 1, 0);
    }

    void fit(const SpecItem& item, Datum& datum) {
        if (item.kind == Kind::tree || item.kind == Kind::graph) return fit_edges(item, datum.numbers);
        if (item.kind == Kind::parents) return fit_parents(item, datum.numbers);
        if (item.kind == Kind::repeat) {
            const Int wanted = value_of(item.count, now_, 0);
            if (datum.rounds.empty() && wanted > 0) throw Misfit{};
            resize(datum.rounds, wanted);
            for (auto& round : datum.rounds) block(item.body, round);
            return;
        }
        if (item.domain.kind == Domain::Kind::word) return fit_words(item, datum.words);
        if (item.slot) return fit_variable(item, datum.numbers);
        fit_numbers(item, datum.numbers);
    }

    const Cut& cut_;
    std::vector<Int> now_;
    std::vector<Int> before_;
    std::vector<Int*> cells_;
    std::vector<Range> ranges_;
    bool cut_before_ = false;
    bool recounted_ = false;
};

}  // namespace

bool refit(const Spec& spec, Instance& instance, const Cut& cut) {
    try {
        Refitter refitter(spec, cut);
        refitter.block(spec.lines, instance);
        if (refitter.recounted()) Refitter(spec, Cut{}).block(spec.lines, instance);
        return true;
    } catch (const Misfit&) {
        return false;
    }
}

}  // namespace gavel

#include <algorithm>
#include <memory>

#include "spec/graph_edits.hpp"
#include "spec/refit.hpp"
#include "spec/shrink.hpp"
#include "spec/shrink_tokens.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

using Int = std::int64_t;
using Kind = SpecItem::Kind;

/// Up to this size, every pair of positions is tried.
constexpr Int small_size = 10;

/// Pointers to an instance's parts, by what they mean.
struct Parts {
    std::vector<Int*> sizes;
    std::vector<Int*> values;
    std::vector<Int*> vertices;
    std::vector<std::string*> words;
    std::vector<const Domain*> word_domains;
    std::vector<std::pair<const SpecItem*, Datum*>> graphs;

    Parts(const Spec& spec, Instance& instance) { add(spec.lines, instance); }

    void add(const SpecBlock& lines, Instance& instance) {
        auto datum = instance.begin();
        for (const auto& line : lines) {
            for (const auto& item : line) add(item, *datum++);
        }
    }

    void add(const SpecItem& item, Datum& datum) {
        const bool has_edges = item.kind == Kind::tree || item.kind == Kind::graph;
        if (has_edges) graphs.emplace_back(&item, &datum);
        for (std::size_t i = 0; i < datum.numbers.size(); ++i) {
            const bool is_vertex = has_edges ? !item.weighted || i % 3 != 2 : item.kind == Kind::parents;
            (is_vertex ? vertices : (item.is_size ? sizes : values)).push_back(&datum.numbers[i]);
        }
        for (auto& word : datum.words) {
            words.push_back(&word);
            word_domains.push_back(&item.domain);
        }
        for (auto& round : datum.rounds) add(item.body, round);
    }
};

Result<Instance> read_text(const Spec& spec, const std::string& text) {
    MemoryReader reader(text);
    return read_input(spec, reader);
}

class InputShrinker {
public:
    InputShrinker(const Spec& spec, std::string input, const ShrinkOracle& oracle)
        : spec_(spec),
          descent_(
              std::move(input), oracle, [this](const std::string& text) { return read_text(spec_, text).has_value(); },
              [this](const std::string& text) { adopt(text); }) {}

    std::string run() {
        return descent_.run([this](Int effort) {
            const std::size_t before = descent_.gains();
            for (Int i = 0; i < std::min(std::ssize(parts_->sizes), effort); ++i) cut_size(i, effort);
            // Each value costs many tries, so none is lowered while it may yet be dropped.
            if (descent_.gains() != before) return;
            for (Int i = 0; i < std::min(std::ssize(parts_->graphs), effort); ++i) relabel(i);
            lower_numbers(descent_, effort, [this] { return tokens(&Parts::values); });
            simplify_words(
                descent_, effort, [this] { return tokens(&Parts::words); },
                [this](std::size_t word) { return parts_->word_domains[word]->alphabet; });
            if (descent_.gains() != before) return;
            if (std::ssize(parts_->vertices) <= std::min(effort, small_size * small_size)) {
                lower_numbers(descent_, effort, [this] { return tokens(&Parts::vertices); });
            }
            for (Int i = 0; i < std::min(std::ssize(parts_->sizes), effort); ++i) cut_unevenly(i);
        });
    }

private:
    void adopt(const std::string& text) {
        best_ = std::make_shared<Instance>(value_or_throw(read_text(spec_, text)));
        parts_.emplace(spec_, *best_);
    }

    /// `edit` changes a copy of `base`, and returns the cut to make in it, if any.
    template <class Edit>
    Descent::Candidate edited(Instance base, Edit edit) const {
        Parts parts(spec_, base);
        if (!refit(spec_, base, edit(parts))) return std::nullopt;
        return write_input(spec_, base);
    }

    template <class Token>
    Tokens<Token> tokens(std::vector<Token*> Parts::*kind) const {
        Tokens<Token> result;
        for (const Token* token : *parts_.*kind) result.values.push_back(*token);
        result.write = [this, kind, base = best_](const std::vector<Token>& values) {
            return edited(*base, [&](Parts& parts) {
                for (std::size_t i = 0; i < values.size(); ++i) *(parts.*kind)[i] = values[i];
                return Cut{};
            });
        };
        return result;
    }

    Int size_at(Int i) const { return i < std::ssize(parts_->sizes) ? distance_from_zero(*parts_->sizes[i]) : 0; }

    Descent::Candidate cut(Int i, Int amount, Int start, Int later_start, Cut::Way way) const {
        return edited(*best_, [&](Parts& parts) { return Cut{parts.sizes[i], amount, start, later_start, way}; });
    }

    void cut_size(Int i, Int effort) {
        using enum Cut::Way;
        for (const Cut::Way way : {drop, merge, renumber, maximize, minimize}) {
            const Int pieces = way == maximize || way == minimize ? std::min<Int>(effort, 16) : effort;
            descent_.chunks([&] { return size_at(i); }, pieces, 1,
                            [&](Int start, Int length, Int) { return cut(i, length, start, start, way); });
        }
    }

    /// Items that share a size may each need to lose a different position.
    void cut_unevenly(Int i) {
        const Int places = size_at(i) + 1;
        if (size_at(i) > small_size || places == 1) return;
        descent_.first(0, places * places, [&](Int k) { return cut(i, 1, k / places, k % places, Cut::Way::drop); });
    }

    void relabel(Int graph) {
        const auto with_edges = [&](const auto& change) {
            return edited(*best_, [&](Parts& parts) {
                const auto [item, datum] = parts.graphs[graph];
                EdgeList edges = unpack_edges(*item, datum->numbers);
                change(*item, edges);
                datum->numbers = pack_edges(*item, edges);
                return Cut{};
            });
        };
        descent_.first(0, 1, [&](Int) { return with_edges(relabel_by_search); });
        if (std::ssize(parts_->vertices) > small_size * small_size) return;
        descent_.first(0, small_size * small_size, [&](Int k) -> Descent::Candidate {
            const Int a = k / small_size + 1;
            const Int b = k % small_size + 1;
            if (a >= b) return std::nullopt;
            return with_edges([&](const SpecItem&, EdgeList& edges) {
                for (auto& edge : edges) {
                    for (Int* end : {&edge.u, &edge.v}) *end = *end == a ? b : (*end == b ? a : *end);
                }
            });
        });
    }

    const Spec& spec_;
    Descent descent_;
    std::shared_ptr<Instance> best_;
    std::optional<Parts> parts_;
};

}  // namespace

std::string shrink_input(const Spec& spec, std::string input, const ShrinkOracle& oracle) {
    if (!read_text(spec, input)) return input;
    return InputShrinker(spec, std::move(input), oracle).run();
}

}  // namespace gavel

#include <memory>

#include "spec/graph.hpp"
#include "spec/parts.hpp"
#include "spec/refit.hpp"
#include "spec/shrink.hpp"
#include "spec/shrink_search.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

/// Up to this size, every pair of positions is tried.
constexpr Int most_paired_positions = 10;
constexpr Int most_extreme_pieces = 16;

/// Shrinks an input by its structure: it lowers sizes, then values, and refits the rest so that it stays legal.
class InputShrinker {
public:
    InputShrinker(const Spec& spec, std::string input, const ShrinkOracle& oracle)
        : spec_(spec),
          search_(
              std::move(input), oracle, [this](const std::string& text) { return read_input(spec_, text).has_value(); },
              [this](const std::string& text) { adopt(text); }) {}

    std::string run() {
        return search_.run([this](Int effort) {
            const std::size_t before = search_.improvements();
            for (Int i = 0; i < std::min(std::ssize(parts_->sizes), effort); ++i) cut_size(i, effort);
            // Each value costs many tries, so none is lowered while it may yet be dropped.
            if (search_.improvements() != before) return;
            for (Int i = 0; i < std::min(std::ssize(parts_->graphs), effort); ++i) relabel(i);
            lower_numbers(search_, effort, [this] { return tokens(&Parts::values); });
            simplify_words(
                search_, effort, [this] { return tokens(&Parts::words); },
                [this](std::size_t word) { return *parts_->alphabets[word]; });
            if (search_.improvements() != before) return;
            if (std::ssize(parts_->vertices) <= std::min(effort, most_paired_positions * most_paired_positions)) {
                lower_numbers(search_, effort, [this] { return tokens(&Parts::vertices); });
            }
            for (Int i = 0; i < std::min(std::ssize(parts_->sizes), effort); ++i) cut_unevenly(i);
        });
    }

private:
    void adopt(const std::string& text) {
        best_ = std::make_shared<Instance>(value_or_throw(read_input(spec_, text)));
        parts_.emplace(spec_, *best_);
    }

    /// `edit` changes a copy of `base`, and returns the cut to make in it, if any.
    template <class Edit>
    ShrinkSearch::Candidate edited(Instance base, Edit edit) const {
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

    ShrinkSearch::Candidate cut(Int i, Int amount, Int start, Int later_start, Cut::Way way) const {
        return edited(*best_, [&](Parts& parts) { return Cut{parts.sizes[i], amount, start, later_start, way}; });
    }

    void cut_size(Int i, Int effort) {
        using enum Cut::Way;
        for (const Cut::Way way : {drop, merge, renumber, maximize, minimize}) {
            const Int pieces = way == maximize || way == minimize ? std::min(effort, most_extreme_pieces) : effort;
            search_.try_chunks([&] { return size_at(i); }, pieces, 1,
                               [&](Int start, Int length, Int) { return cut(i, length, start, start, way); });
        }
    }

    /// Items that share a size may each need to lose a different position.
    void cut_unevenly(Int i) {
        const Int places = size_at(i) + 1;
        if (size_at(i) > most_paired_positions || places == 1) return;
        search_.try_each(0, places * places, [&](Int k) { return cut(i, 1, k / places, k % places, Cut::Way::drop); });
    }

    void relabel(Int graph) {
        const auto with_edges = [&](const auto& change) {
            return edited(*best_, [&](Parts& parts) {
                const auto [item, datum, directed] = parts.graphs[graph];
                EdgeList edges = unpack_edges(*item, datum->numbers);
                change(edges, directed);
                datum->numbers = pack_edges(*item, edges);
                return Cut{};
            });
        };
        search_.try_each(0, 1, [&](Int) { return with_edges(relabel_by_search); });
        if (std::ssize(parts_->vertices) > most_paired_positions * most_paired_positions) return;
        search_.try_each(0, most_paired_positions * most_paired_positions, [&](Int k) -> ShrinkSearch::Candidate {
            const Int a = k / most_paired_positions + 1;
            const Int b = k % most_paired_positions + 1;
            if (a >= b) return std::nullopt;
            return with_edges([&](EdgeList& edges, bool) {
                for (auto& edge : edges) {
                    for (Int* end : {&edge.u, &edge.v}) *end = *end == a ? b : (*end == b ? a : *end);
                }
            });
        });
    }

    const Spec& spec_;
    ShrinkSearch search_;
    std::shared_ptr<Instance> best_;
    std::optional<Parts> parts_;
};

}  // namespace

std::string shrink_input(const Spec& spec, std::string input, const ShrinkOracle& oracle) {
    if (!read_input(spec, input)) return input;
    return InputShrinker(spec, std::move(input), oracle).run();
}

}  // namespace gavel

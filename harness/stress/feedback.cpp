// The strategies that build on the inputs that did best.
#include <bit>

#include "spec/mutate.hpp"
#include "stress/strategy.hpp"

namespace gavel {
namespace {

class Mutation final : public Strategy {
public:
    explicit Mutation(bool is_traced) : is_traced_(is_traced) {}

    std::optional<Draw> next(SearchState& state, SpecRandom& random) override {
        constexpr Int caps[] = {3, 5, 8, 12, 16, 24};
        Draw draw;
        if (!state.examples.empty() && random.one_in(3)) {
            draw.text = random.pick(state.examples);
        } else if (corpus_.empty() || random.one_in(8)) {
            const std::uint64_t seed = random.bits();
            draw = state.draw({.seed = seed, .size_cap = random.pick(caps)});
        } else {
            // The latest are the furthest along.
            draw.text = corpus_[corpus_.size() - 1 - random.logarithmic(corpus_.size() - 1)];
        }
        if (auto changed = mutate_input(state.spec, draw.text, state.hints, random.bits()))
            draw = {.text = std::move(*changed)};
        draw.instrument = is_traced_ ? Instrument::tracing : Instrument::none;
        return draw;
    }

    void observe(const TryFacts& facts, bool is_own, SearchState&) override {
        constexpr std::size_t most_kept = 4096;
        if (!is_own || facts.draw.text.empty() || facts.reference_timed_out) return;
        seen_.resize(std::max(seen_.size(), facts.coverage.size()));
        bool is_new = false;
        for (std::size_t i = 0; i < facts.coverage.size(); ++i) {
            // Counts are told apart by their number of binary digits.
            const unsigned char bucket = std::bit_floor(static_cast<unsigned char>(facts.coverage[i]));
            is_new |= (bucket & ~seen_[i]) != 0;
            seen_[i] |= bucket;
        }
        if (is_new && corpus_.size() < most_kept) corpus_.push_back(facts.draw.text);
    }

private:
    bool is_traced_;
    Strings corpus_;
    std::vector<unsigned char> seen_;
};

class Climb final : public Strategy {
public:
    explicit Climb(bool eager) : eager_(eager) {}

    std::optional<Draw> next(SearchState& state, SpecRandom& random) override {
        if (!state.is_ladder_done) return std::nullopt;
        if (auto recipe = std::exchange(promising_, std::nullopt)) {
            recipe->size_cap = INT64_MAX;
            return state.draw(*recipe, true);
        }
        // Both sizes get about the same number of bytes.
        const bool is_cheap = state.top_size > 2 * cheap_size && cheap_.bytes < largest_.bytes;
        Peak& peak = is_cheap ? cheap_ : largest_;
        Draw draw = step_from(peak, is_cheap ? cheap_size : INT64_MAX, state, random);
        peak.bytes += draw.text.size() + 10'000;
        return draw;
    }

    void observe(const TryFacts& facts, bool, SearchState&) override {
        const std::optional<Recipe>& recipe = facts.draw.recipe;
        const bool is_cheap = recipe && recipe->size_cap == cheap_size;
        Peak& peak = is_cheap ? cheap_ : largest_;
        const bool is_higher = eager_ ? facts.solution_time > peak.time + peak.time / 30
                                      : facts.solution_was_slow && facts.solution_time > peak.time + peak.time / 4;
        if (!is_higher) return;
        peak.time = facts.solution_time;
        peak.text = facts.draw.text;
        if (recipe) peak.recipe = recipe;
        if (recipe && recipe->size_cap != INT64_MAX && facts.draw.was_capped) promising_ = recipe;
    }

private:
    /// Large enough for quadratic time to stand out.
    static constexpr Int cheap_size = 16'000;

    /// The slowest input so far of one size.
    struct Peak {
        Duration time{};
        std::optional<Recipe> recipe;
        /// Empty if it is long.
        std::string text;
        std::size_t bytes = 0;
    };

    static Draw step_from(const Peak& peak, Int size_cap, const SearchState& state, SpecRandom& random) {
        if (!peak.text.empty() && random.one_in(3)) {
            if (auto text = mutate_input(state.spec, peak.text, state.hints, random.bits()))
                return {.text = std::move(*text), .is_alone = true};
        }
        const bool is_fresh = !peak.recipe || random.one_in(2);
        Recipe recipe = is_fresh ? Recipe{.seed = random.bits()} : *peak.recipe;
        if (is_fresh && !random.one_in(3))
            recipe.sizes = random.one_in(3) ? Recipe::Sizes::few_cases : Recipe::Sizes::largest;
        if (!is_fresh || random.one_in(2)) recipe = vary_recipe(state.spec, recipe, random.bits());
        recipe.size_cap = size_cap;
        recipe.magnitude_cap = INT64_MAX;
        return state.draw(recipe, true);
    }

    bool eager_;
    Peak cheap_;
    Peak largest_;
    /// A recipe that was slow below the largest size.
    std::optional<Recipe> promising_;
};

}  // namespace

StrategyPtr mutation_strategy(bool is_traced) {
    return std::make_unique<Mutation>(is_traced);
}

StrategyPtr climbing_strategy(bool eager) {
    return std::make_unique<Climb>(eager);
}

}  // namespace gavel

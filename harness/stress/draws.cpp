// The strategies that need little or no feedback.

#include "spec/enumerate.hpp"
#include "spec/rounds.hpp"
#include "stress/strategy.hpp"

namespace gavel {
namespace {

using Sizes = Recipe::Sizes;

constexpr Int most_packed_cases = 200;

class Examples final : public Strategy {
    std::optional<Draw> next(SearchState& state, SpecRandom&) override {
        return given_ < state.examples.size() ? std::optional(Draw{.text = state.examples[given_++]}) : std::nullopt;
    }

    std::size_t given_ = 0;
};

class Enumeration final : public Strategy {
public:
    explicit Enumeration(const Spec& spec) : enumerator_(spec) {}

    std::optional<Draw> next(SearchState&, SpecRandom&) override {
        auto text = enumerator_.next();
        return text ? std::optional(Draw{.text = std::move(*text), .enumerated = true}) : std::nullopt;
    }

    bool has_given_all() const override { return enumerator_.exhausted(); }

private:
    Enumerator enumerator_;
};

/// Packs ever more cases while the reference keeps up.
class CasePacker : public Strategy {
public:
    void observe(const TryFacts& facts, bool is_own, SearchState&) override {
        constexpr std::chrono::milliseconds too_slow(100);
        if (!is_own) return;
        const bool lags = facts.reference_timed_out || facts.slow_time > too_slow || !facts.is_legal;
        cases_ = lags ? std::max<Int>(cases_ / 4, 2) : std::min(cases_ + cases_ / 2, most_packed_cases);
    }

protected:
    Int cases_ = 8;
};

class PackedEnumeration final : public CasePacker {
public:
    explicit PackedEnumeration(Spec single) : single_(std::move(single)), enumerator_(single_) {}

    std::optional<Draw> next(SearchState& state, SpecRandom&) override {
        while (std::ssize(waiting_) < cases_) {
            const auto text = enumerator_.next();
            if (!text) break;
            waiting_.push_back(text->substr(text->find('\n') + 1));
        }
        // The spec may allow fewer.
        for (Int count = std::min(std::ssize(waiting_), cases_); count > 0; count = count * 2 / 3) {
            std::string text = std::to_string(count) + "\n" + join({waiting_.begin(), waiting_.begin() + count}, "");
            if (!read_input(state.spec, text)) continue;
            waiting_.erase(waiting_.begin(), waiting_.begin() + count);
            return Draw{.text = std::move(text), .packed_cases = count};
        }
        return std::nullopt;
    }

private:
    Spec single_;
    Enumerator enumerator_;
    Strings waiting_;
};

class Packing final : public CasePacker {
    std::optional<Draw> next(SearchState& state, SpecRandom& random) override {
        constexpr Int caps[] = {3, 4, 6, 8, 8, 12, 16};
        const std::uint64_t seed = random.bits();
        Draw draw =
            state.draw({.seed = seed, .size_cap = random.pick(caps), .sizes = Sizes::packed, .packed_cases = cases_});
        draw.packed_cases = case_repeat(state.spec) ? std::max<Int>(count_cases(state.spec, draw.text), 1) : cases_;
        return draw;
    }
};

class RandomDraws final : public Strategy {
public:
    explicit RandomDraws(Int size_cap) : size_cap_(size_cap) {}

    std::optional<Draw> next(SearchState& state, SpecRandom& random) override {
        if (size_cap_ > state.open_size || size_cap_ / 8 >= state.top_size) return std::nullopt;
        Recipe recipe{.seed = random.bits(), .size_cap = size_cap_};
        if (random.one_in(6)) recipe.sizes = Sizes::few_cases;
        // Plain random values are as quick as any to show a common bug.
        if (drawn_++ % 4 == 0) {
            recipe.theme = drawn_ % 8 == 1 ? Theme::small : Theme::even;
            recipe.is_pure = true;
        }
        return state.draw(recipe);
    }

private:
    Int size_cap_;
    std::uint64_t drawn_ = 0;
};

class Ladder final : public Strategy {
    std::optional<Draw> next(SearchState& state, SpecRandom& random) override {
        if (state.is_ladder_done || is_waiting_) return std::nullopt;
        const Int size = size_;
        // A brute force gives out between two small sizes, and a quadratic one between two large ones.
        size_ = size_ > max_input_values ? INT64_MAX : size_ * (size_ < 64 ? 2 : 4);
        state.is_ladder_done = size == INT64_MAX;
        if (state.is_ladder_done) state.open_size = INT64_MAX;
        Draw draw = state.draw({.seed = random.bits(),
                                .size_cap = size,
                                .sizes = Sizes::few_cases,
                                .theme = Theme::even,
                                .is_pure = true});
        if (!draw.was_capped) state.top_size = size;
        is_waiting_ = true;
        last_ = {size, draw.was_capped};
        state_ = &state;
        return draw;
    }

    void observe(const TryFacts& facts, bool is_own, SearchState&) override {
        if (is_own) step(facts.reference_timed_out || facts.draw.is_alone);
    }

    void skip_last() override { step(false); }

    void step(bool is_beyond_reference) {
        is_waiting_ = false;
        state_->is_ladder_done |= is_beyond_reference || !last_.second;
        state_->open_size = state_->is_ladder_done ? INT64_MAX : last_.first;
    }

    Int size_ = 16;
    bool is_waiting_ = false;
    /// The last draw's cap, and whether that held it down.
    std::pair<Int, bool> last_;
    SearchState* state_ = nullptr;
};

class Extremes final : public Strategy {
public:
    Extremes(bool is_alone, Instrument instrument) : is_alone_(is_alone), instrument_(instrument) {}

    std::optional<Draw> next(SearchState& state, SpecRandom& random) override {
        if (!state.is_ladder_done) return std::nullopt;
        using enum Theme;
        constexpr Theme themes[] = {highest, both_ends, lowest, even, descending, ascending, near_high, tiny};
        // Sanitizers start on small inputs, where the reference can show that what they find is harmless.
        const bool is_small =
            instrument_ == Instrument::sanitizers && (small_draws_ < 3 || small_draws_ < turn_) && ++small_draws_;
        Recipe recipe{.seed = random.bits(), .size_cap = is_small ? 12 : INT64_MAX};
        if (is_small) recipe.theme = small_draws_ < 3 ? even : highest;
        if (!is_small) {
            const bool is_systematic = turn_ < 2 * std::size(themes);
            const bool has_cases = case_repeat(state.spec);
            recipe.sizes = !is_systematic && random.one_in(3) ? Sizes::mixed
                           : has_cases && turn_ % 3 != 0      ? Sizes::few_cases
                                                              : Sizes::largest;
            recipe.is_pure = turn_ < std::size(themes) || (is_systematic && has_cases);
            if (is_systematic || random.one_in(2)) recipe.theme = themes[turn_ % std::size(themes)];
            ++turn_;
        }
        Draw draw = state.draw(recipe, is_alone_ && !is_small);
        draw.is_long_shot = !is_alone_ && recipe.is_pure && recipe.theme != even && !state.reference.covers(draw);
        if (!is_alone_ && !draw.is_long_shot) keep_in_range(draw, state);
        draw.instrument = instrument_;
        return draw;
    }

private:
    /// The extremes of what the reference can still answer.
    void keep_in_range(Draw& draw, const SearchState& state) {
        for (Recipe recipe = *draw.recipe; !state.reference.covers(draw) && draw.size > 1 && recipe.size_cap > 1;) {
            recipe.size_cap = std::min({recipe.size_cap, draw.size, size_in_range_ * 2}) * 2 / 3;
            draw = state.draw(recipe);
            size_in_range_ = std::max<Int>(recipe.size_cap, 2);
        }
    }

    bool is_alone_;
    Instrument instrument_;
    std::size_t turn_ = 0;
    std::size_t small_draws_ = 0;
    Int size_in_range_ = max_input_values;
};

class Attacks final : public Strategy {
public:
    explicit Attacks(bool on_time) : on_time_(on_time) {}

    std::optional<Draw> next(SearchState& state, SpecRandom& random) override {
        using enum Theme;
        constexpr Theme time_attacks[] = {hash_table, crowded,    hash_table,      large_primes,
                                          quicksort,  hash_table, special_numbers, hash_table};
        constexpr std::pair<Theme, Int> answer_attacks[] = {
            {power_sums, 16},  {thue_morse, 4096},      {polynomial_hash, 64}, {from_source, 16},
            {power_sums, 128}, {polynomial_hash, 8192}, {from_source, 4096},   {special_numbers, 8}};
        if (!state.is_ladder_done) return std::nullopt;
        Recipe recipe{
            .seed = random.bits(), .sizes = random.one_in(2) ? Sizes::few_cases : Sizes::largest, .is_pure = true};
        if (on_time_) {
            recipe.theme = time_attacks[turn_ % std::size(time_attacks)];
            recipe.variant = uses_[*recipe.theme]++;
        } else {
            std::tie(recipe.theme, recipe.size_cap) = answer_attacks[turn_ % std::size(answer_attacks)];
            recipe.sizes = Sizes::mixed;
        }
        ++turn_;
        return state.draw(recipe, on_time_);
    }

private:
    bool on_time_;
    std::map<Theme, std::uint64_t> uses_;
    std::size_t turn_ = 0;
};

}  // namespace

Draw SearchState::draw(Recipe recipe, bool is_alone) const {
    if (!is_alone) recipe.magnitude_cap = reference.magnitude_cap();
    SizedInput input = draw_input(spec, recipe, hints);
    return {.text = std::move(input.text),
            .recipe = std::move(recipe),
            .size = input.size,
            .size_name = std::move(input.size_name),
            .was_capped = input.was_capped,
            .is_alone = is_alone};
}

StrategyPtr example_strategy() {
    return std::make_unique<Examples>();
}

StrategyPtr enumeration_strategy(const Spec& spec) {
    return std::make_unique<Enumeration>(spec);
}

StrategyPtr packed_enumeration_strategy(const Spec& spec) {
    if (!case_repeat(spec)) return nullptr;
    Spec single = spec;
    auto& count = std::get<VariableItem>(single.items.front());
    count.domain = {IntegerDomain{}, constant_expression(1), constant_expression(1)};
    count.feasible = {};
    return std::make_unique<PackedEnumeration>(std::move(single));
}

StrategyPtr packing_strategy() {
    return std::make_unique<Packing>();
}

StrategyPtr random_strategy(Int size_cap) {
    return std::make_unique<RandomDraws>(size_cap);
}

StrategyPtr ladder_strategy() {
    return std::make_unique<Ladder>();
}

StrategyPtr extremes_strategy(bool is_alone, Instrument instrument) {
    return std::make_unique<Extremes>(is_alone, instrument);
}

StrategyPtr attack_strategy(bool on_time) {
    return std::make_unique<Attacks>(on_time);
}

}  // namespace gavel

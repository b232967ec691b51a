#pragma once

#include "spec/recipe.hpp"
#include "spec/sampler.hpp"

namespace gavel {

/// Chooses the sizes and values of an input that hunts for bugs. Each item has a habit, which it keeps from round to
/// round and which does not depend on the sizes.
class BiasedSampler final : public Sampler {
public:
    /// Both must outlive it.
    BiasedSampler(const Recipe& recipe, const SourceHints& hints);

    void begin_item(const ItemLabel& item, const RoundPlace& place) override;
    Int size(Interval range, bool counts_cases) override;
    bool sizes_ceilings(const Spec&) override { return habit().seed % 3 != 0; }
    Int word_length(Interval range) override;
    bool has_greedy_rounds() override;
    Int scalar(const Domain& domain, Interval range) override;
    bool fill(Numbers& values, const Domain& domain, ArrayOrder order, Interval range, std::size_t count) override;
    std::string letters(const std::string& alphabet, std::size_t count, std::size_t width) override;
    Numbers parents(Int vertices) override { return random_parents(random_, vertices, habit().shape); }
    std::vector<VertexPair> edges(GraphRules rules, Int vertices, Int count) override;

private:
    /// How many different values a sequence has.
    enum class Variety { any, constant, few, periodic, progression };
    enum class Arrangement { as_drawn, ascending, descending, runs, mountain, valley, zigzag, mirrored };
    enum class SizeChoice { largest, any, logarithmic, least, square_root, special };

    struct Habit {
        Theme theme = Theme::even;
        Variety variety = Variety::any;
        Arrangement arrangement = Arrangement::as_drawn;
        SizeChoice size = SizeChoice::largest;
        TreeShape shape = TreeShape::bushy;
        /// Whether a graph's labels and edges stay in the order of its shape.
        bool keeps_order = false;
        bool has_outlier = false;
        /// The second half of a sequence has another habit.
        bool has_two_phases = false;
        std::uint64_t nearness = 0;
        /// For the choices that an attack makes.
        std::uint64_t seed = 0;
    };

    /// An item's habit, and the values that it will take in the rounds of its repeat.
    struct ItemState {
        Habit habit;
        std::optional<std::uint64_t> case_number;
        SpecRandom random{0};
        Numbers column;
        Interval column_range;
        std::uint64_t column_serial = 0;
    };

    const Habit& habit() const { return state_->habit; }
    Habit make_habit(std::uint64_t seed, std::optional<Theme> theme, bool is_pure) const;
    Interval within_magnitude(Interval range) const;
    Int draw(const Habit& habit, const Domain& domain, Interval range);
    Int from_source(Interval range);
    Numbers attack(const Habit& habit, Interval range, Int count);
    Numbers sequence(const Habit& habit, const Domain& domain, Interval range, std::size_t count);
    void arrange(Numbers& values, const Habit& habit);
    std::string themed_word(const std::string& alphabet, std::size_t count);
    std::string word_from_source(const std::string& alphabet, std::size_t count);
    std::string colliding_word(const std::string& alphabet);
    std::string patterned_grid(const std::string& alphabet, std::size_t count, std::size_t width);

    const Recipe& recipe_;
    const SourceHints& hints_;
    std::map<std::size_t, ItemState> states_;
    ItemState* state_ = nullptr;
    RoundPlace place_;
    /// Attacks that need two different sequences give them out in turn.
    bool is_second_ = false;
    std::map<std::string, std::optional<std::pair<std::string, std::string>>> collisions_;
};

}  // namespace gavel

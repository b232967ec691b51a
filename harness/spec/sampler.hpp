#pragma once

#include "spec/random_graph.hpp"

namespace gavel {

/// How values lie in their range.
enum class Spread { even, logarithmic, small, tiny, at_low, at_high, near_low, near_high, near_ends };

/// The part of `range` that is at most `distance` from `centre`, which it holds.
Interval around(Int centre, std::uint64_t distance, Interval range);

/// Which round of its repeat an item is in.
struct RoundPlace {
    /// Tells one run through a repeat from the others.
    std::uint64_t serial = 0;
    Int index = 0;
    Int count = 1;
    /// Counts the rounds so far that were cases of their own.
    std::uint64_t case_number = 0;
    bool is_case = false;
};

/// Chooses the sizes and values of one input, evenly. What it gives for a seed is part of the format of specs.
class Sampler {
public:
    /// `size_cap` holds for each size, unless its range demands more. With `at_cap`, each is as large as it can be.
    Sampler(std::uint64_t seed, Spread spread, Int size_cap, bool at_cap)
        : random_(seed), spread_(spread), size_cap_(size_cap), at_cap_(at_cap) {}
    virtual ~Sampler() = default;

    SpecRandom& random() { return random_; }
    Int size_cap() const { return size_cap_; }
    /// For when the sizes that it prefers cannot be completed.
    void give_up_sizes() { at_cap_ = false; }
    /// For when a condition may need larger sizes.
    void raise_cap() { size_cap_ = clamp_to_int(Wide{size_cap_} * 2); }
    /// While this is set, values are spread over their whole range, since the preferred ones have failed.
    void widen(bool is_wide) { is_wide_ = is_wide; }
    /// Whether the cap has kept any size down.
    bool was_capped() const { return was_capped_; }

    /// The draws that follow are for this item.
    virtual void begin_item(const ItemLabel& /*item*/, const RoundPlace& /*place*/) {}
    virtual Int size(Interval range, bool counts_cases);
    /// Whether a name that only bounds other values is chosen as a size is. `--size max` must not do that for a spec
    /// with no conditions or choices, whose bytes are fixed.
    virtual bool sizes_ceilings(const Spec& spec) { return at_cap_ && (spec.has_conditions || spec.may_be_ambiguous); }
    virtual Int word_length(Interval range) { return size(range, false); }
    /// Whether the first rounds of a repeat take all that they can. Otherwise each takes about its share.
    virtual bool has_greedy_rounds() { return at_cap_ || random_.one_in(4); }
    /// The range must hold a value of the domain.
    virtual Int scalar(const Domain& domain, Interval range) { return value(domain, range, spread()); }
    /// Replaces `values` with `count` of the domain, in that order. False if too few are distinct.
    virtual bool fill(Numbers& values, const Domain& domain, ArrayOrder order, Interval range, std::size_t count);
    /// A word, or the cells of a grid whose rows have `width` letters.
    virtual std::string letters(const std::string& alphabet, std::size_t count, std::size_t width);
    virtual Numbers parents(Int vertices) { return random_parents(random_, vertices, random_shape(random_)); }
    virtual std::vector<VertexPair> edges(GraphRules rules, Int vertices, Int count);

protected:
    Spread spread() const { return is_wide_ ? Spread::even : spread_; }
    Interval capped(Interval range, Int cap);
    Int integer(Interval range, Spread spread);
    Int value(const Domain& domain, Interval range, Spread spread);
    /// In random order. It keeps the different ones among `values`.
    bool fill_distinct(Numbers& values, const Domain& domain, Interval range, std::size_t count, Spread spread);

    SpecRandom random_;
    Spread spread_;
    Int size_cap_;
    bool at_cap_;
    bool is_wide_ = false;
    bool was_capped_ = false;
    /// How far "near" reaches.
    std::uint64_t nearness_ = 16;
};

}  // namespace gavel

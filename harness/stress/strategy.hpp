#pragma once

#include "spec/random.hpp"
#include "stress/reference_range.hpp"

namespace gavel {

/// What the strategies of one search share.
struct SearchState {
    const Spec& spec;
    const SourceHints& hints;
    /// Inputs that came with the problem.
    const Strings& examples;
    const ReferenceRange& reference;
    /// No draw should have a larger cap yet.
    Int open_size = 16;
    /// The ladder of sizes has reached the top, or the end of the reference's range.
    bool is_ladder_done = false;
    /// The least cap that is known to hold no size down.
    Int top_size = INT64_MAX;

    /// Throws if it finds no legal input. A draw that is not alone keeps to the values that the reference can take.
    Draw draw(Recipe recipe, bool is_alone = false) const;
};

/// One way of choosing inputs. What it gives depends only on its seed and on what it has been told.
class Strategy {
public:
    virtual ~Strategy() = default;

    /// Nothing if it has none until it is told more.
    virtual std::optional<Draw> next(SearchState& state, SpecRandom& random) = 0;
    /// Every try is told to every strategy, in the order of the tries.
    virtual void observe(const TryFacts& /*facts*/, bool /*is_own*/, SearchState& /*state*/) {}
    /// Its last draw has been tried before, and will not be run.
    virtual void skip_last() {}
    /// Whether it has given every legal input.
    virtual bool has_given_all() const { return false; }
};

using StrategyPtr = std::unique_ptr<Strategy>;

// In draws.cpp.
StrategyPtr example_strategy();
/// Every input, the smallest first.
StrategyPtr enumeration_strategy(const Spec& spec);
/// Every single case, the smallest first and many to an input. Null unless the spec is a number of cases.
StrategyPtr packed_enumeration_strategy(const Spec& spec);
/// Many small random cases to an input.
StrategyPtr packing_strategy();
/// Random inputs up to a size.
StrategyPtr random_strategy(Int size_cap);
/// One input of each size in turn, which opens that size to the other strategies.
StrategyPtr ladder_strategy();
/// The largest inputs, with their values at the bounds, in order and so on.
StrategyPtr extremes_strategy(bool is_alone, Instrument instrument = Instrument::none);
/// The classic attacks on hashes, which need the reference, or those on running time, which do not.
StrategyPtr attack_strategy(bool on_time);

// In feedback.cpp.
/// Small changes to small inputs. With tracing, it keeps and changes those that reach new branches.
StrategyPtr mutation_strategy(bool is_traced);
/// Varies the recipe that has cost the solution most, at the largest size and at one where tries are cheap. Unless it
/// is `eager`, only a try that is clearly slow counts, so that noise seldom decides anything.
StrategyPtr climbing_strategy(bool eager);

// In probes.cpp.
/// Varies one number, to find where the answer changes or is zero modulo a prime from the source.
StrategyPtr probing_strategy();

}  // namespace gavel

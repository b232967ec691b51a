#pragma once

#include "spec/forecast.hpp"
#include "spec/rounds.hpp"
#include "spec/sampler.hpp"

namespace gavel {

/// What a variable should be in the round that is being made.
struct PlannedValue {
    OptionalInt value{};
    /// If so, the round is begun again when the value will not do. Otherwise one near it is taken.
    bool is_required = false;
    Int floor = INT64_MIN;
};

/// Chooses ahead the values that a repeat's rules are about, where drawing them round by round would run out of room.
class RoundPlan {
public:
    explicit RoundPlan(const RepeatItem& repeat) : repeat_(repeat), checker_(repeat), columns_(repeat.rules.size()) {}

    /// The forecast has just looked at the body. False if so many rounds do not fit.
    bool prepare(Int count, Forecast& forecast, Sampler& sampler);
    /// Sets `planned`, which is by slot, for one try at a round. False if nothing is left to try.
    bool begin_try(Int round, int failures, std::vector<PlannedValue>& planned);
    /// Takes the round that `bindings` holds, unless it breaks a rule.
    bool accept(const Bindings& bindings) { return !checker_.add(bindings); }
    void clear(std::vector<PlannedValue>& planned) const;

private:
    bool plan_order(std::size_t rule, Int count, Forecast& forecast, Sampler& sampler);
    void list_keys(const RoundRule& rule, Int count, Forecast& forecast, SpecRandom& random);

    const RepeatItem& repeat_;
    RoundChecker checker_;
    /// For each order, its value in each round.
    std::vector<Numbers> columns_;
    /// If distinct values are scarce: the slot and range of each part of the key, and the numbers of the unused keys.
    std::vector<std::pair<std::size_t, Interval>> key_parts_;
    Numbers unused_keys_;
};

}  // namespace gavel

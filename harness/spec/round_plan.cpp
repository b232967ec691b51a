#include "spec/round_plan.hpp"
#include "spec/primes.hpp"

namespace gavel {
namespace {

/// With more keys than this for each round, a random one is nearly always new.
constexpr Int scarce_keys_per_round = 8;

}  // namespace

bool RoundPlan::prepare(Int count, Forecast& forecast, Sampler& sampler) {
    const bool has_order = std::ranges::any_of(repeat_.rules, [](const RoundRule& rule) { return rule.order.sorted; });
    for (std::size_t i = 0; i < repeat_.rules.size() && count > 0; ++i) {
        const RoundRule& rule = repeat_.rules[i];
        if (rule.order.sorted && !plan_order(i, count, forecast, sampler)) return false;
        if (!has_order && key_parts_.empty()) list_keys(rule, count, forecast, sampler.random());
    }
    return true;
}

bool RoundPlan::plan_order(std::size_t rule, Int count, Forecast& forecast, Sampler& sampler) {
    constexpr int steps = 200;
    const std::size_t index = repeat_.rules[rule].items.front();
    const NamedItem& item = *as_named(repeat_.body[index]);
    const auto range = allowed_part(forecast.assumed(item.slot), steps, [&](Interval part) {
        forecast.assume(item.slot, part);
        return forecast.least_values(repeat_.body, index + 1).has_value();
    });
    if (!range || !forecast.least_values(repeat_.body) || (item.domain.only_primes() && !first_prime(*range)))
        return false;
    sampler.begin_item(item, {});
    return sampler.fill(columns_[rule], item.domain, repeat_.rules[rule].order, *range, count);
}

void RoundPlan::list_keys(const RoundRule& rule, Int count, Forecast& forecast, SpecRandom& random) {
    const Wide keys = forecast.most_keys(repeat_.body, rule);
    const auto is_variable = [&](std::size_t index) {
        return std::holds_alternative<VariableItem>(repeat_.body[index]);
    };
    if (keys > std::min(scarce_keys_per_round * count, max_input_values) ||
        !std::ranges::all_of(rule.items, is_variable))
        return;
    for (const std::size_t index : rule.items) {
        const std::size_t slot = as_named(repeat_.body[index])->slot;
        key_parts_.emplace_back(slot, forecast.assumed(slot));
    }
    unused_keys_.resize(keys);
    std::iota(unused_keys_.begin(), unused_keys_.end(), 0);
    random.shuffle(unused_keys_);
}

bool RoundPlan::begin_try(Int round, int failures, std::vector<PlannedValue>& planned) {
    constexpr int tries_as_planned = 4;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (columns_[i].empty()) continue;
        const Int floor = clamp_to_int(checker_.floor(i));
        const Int value = clamp_to_int(Wide{std::max(columns_[i][round], floor)} + failures / tries_as_planned);
        planned[as_named(repeat_.body[repeat_.rules[i].items.front()])->slot] = {value, false, floor};
    }
    if (key_parts_.empty()) return true;
    if (unused_keys_.empty()) return false;
    std::uint64_t key = unused_keys_.back();
    unused_keys_.pop_back();
    for (const auto& [slot, range] : key_parts_) {
        planned[slot] = {range.low + static_cast<Int>(key % (extent(range) + 1)), true};
        key /= extent(range) + 1;
    }
    return true;
}

void RoundPlan::clear(std::vector<PlannedValue>& planned) const {
    for (const RoundRule& rule : repeat_.rules) {
        for (const std::size_t index : rule.items) planned[as_named(repeat_.body[index])->slot] = {};
    }
}

}  // namespace gavel

#include "stress/input_source.hpp"

#include <cmath>
#include <numeric>

#include "base/digest.hpp"
#include "judge/tools.hpp"
#include "spec/rounds.hpp"

namespace gavel {
namespace {

/// The most tries that may be under way at once. The first tries are told sooner, to open the larger sizes.
constexpr std::uint64_t longest_delay = 32;
constexpr std::uint64_t most_repeats_in_a_row = 20'000;
/// An instrumented build takes seconds to compile, which a short search does without.
constexpr std::chrono::seconds cost_before_instruments(2);
/// Slow runs count only once they have taken this long in all, so that noise does not change a short search.
constexpr std::chrono::milliseconds slow_time_ignored(500);
constexpr std::chrono::milliseconds cost_of_failed_draw(300);
constexpr int most_failures_at_the_start = 3;
/// The reference costs little on an input this short, so it is not spared.
constexpr std::size_t short_input_bytes = 300;

}  // namespace

Draw generator_draw(const std::vector<SeededGenerator>& generators, std::uint64_t seed, std::uint64_t run) {
    const std::size_t which = run % generators.size();
    return {
        .generator = which,
        .arguments = with_seed(generators[which].arguments, (sha256_prefix(std::to_string(seed)) + run) % (1U << 31)),
        .validator_arguments = generators[which].validator_arguments};
}

InputSource::InputSource(const SearchPlan& plan, const ReferenceRange& reference) : plan_(plan) {
    if (!plan.spec) return;
    state_.emplace(SearchState{*plan.spec, plan.hints, plan.examples, reference});
    add_strategies();
    if (!plan.generators.empty()) shares_.push_back({nullptr, 12, SpecRandom(0), Instrument::none});
}

void InputSource::add(StrategyPtr strategy, double weight, Instrument instrument) {
    if (strategy)
        shares_.push_back({std::move(strategy), weight, SpecRandom(mix_seeds(plan_.seed, shares_.size())), instrument});
}

void InputSource::add_strategies() {
    const Spec& spec = *plan_.spec;
    if (!plan_.examples.empty()) add(example_strategy(), 100);
    add(enumeration_strategy(spec), plan_.seeks_slowest ? 0.2 : 5);
    if (plan_.seeks_slowest) {
        state_->is_ladder_done = true;
        add(extremes_strategy(true), 3);
        add(attack_strategy(true), 3);
        add(climbing_strategy(true), 10);
        return;
    }
    for (const Int size_cap : {8, 4, 16}) add(random_strategy(size_cap), 3);
    for (const Int size_cap : {32, 128, 1024, 8192, 65536}) add(random_strategy(size_cap), size_cap <= 128 ? 2 : 1);
    const auto counts_cases = [](const SpecItem& item) {
        return std::holds_alternative<RepeatItem>(item) && std::get<RepeatItem>(item).has_cases;
    };
    if (std::ranges::any_of(spec.items, counts_cases)) add(packing_strategy(), 6);
    add(packed_enumeration_strategy(spec), 2);
    add(ladder_strategy(), 8);
    add(mutation_strategy(false), 4);
    if (plan_.has_reference) {
        add(probing_strategy(), 5);
        add(attack_strategy(false), 3);
        add(extremes_strategy(false), 6);
    }
    add(extremes_strategy(true), 4);
    add(attack_strategy(true), 5);
    add(climbing_strategy(false), 9);
    if (plan_.has_sanitizers) add(extremes_strategy(true, Instrument::sanitizers), 6, Instrument::sanitizers);
    if (plan_.has_tracing) add(mutation_strategy(true), 5, Instrument::tracing);
}

void InputSource::give_up(Instrument instrument) {
    for (Share& share : shares_) {
        if (share.instrument == instrument) share.position = HUGE_VAL;
    }
}

void InputSource::charge(Share& share, Duration cost) {
    const double milliseconds = to_milliseconds(cost);
    share.position += (plan_.counts_tries ? std::sqrt(milliseconds) : milliseconds) / share.weight;
    total_cost_ += cost;
}

void InputSource::report(TryFacts facts) {
    if (state_) pending_[reported_++].facts = std::move(facts);
}

bool InputSource::tell_oldest() {
    if (reported_ == 0) return false;
    const auto& [own, facts] = pending_.front();
    for (std::size_t i = 0; i < shares_.size(); ++i) {
        if (shares_[i].strategy) shares_[i].strategy->observe(*facts, i == own, *state_);
    }
    if (!shares_[own].strategy) charge(shares_[own], plan_.cost.of(facts->bytes) - plan_.cost.fixed);
    slow_time_ += facts->slow_time;
    if (slow_time_ > slow_time_ignored) charge(shares_[own], facts->slow_time);
    pending_.pop_front();
    --reported_;
    return true;
}

std::optional<Draw> InputSource::draw_from(Share& share) {
    if (!share.strategy) return generator_draw(plan_.generators, plan_.seed, generator_runs_++);
    if (share.position == HUGE_VAL || (share.instrument != Instrument::none && total_cost_ < cost_before_instruments))
        return std::nullopt;
    try {
        return share.strategy->next(*state_, share.random);
    } catch (const Error&) {
        if (given_ == 0 && ++failures_ == most_failures_at_the_start) throw;
        charge(share, cost_of_failed_draw);
        return std::nullopt;
    }
}

bool InputSource::is_new(Draw& draw) {
    if (draw.generator) return true;
    draw.is_alone &= draw.text.size() > short_input_bytes && plan_.has_reference && plan_.may_run_alone;
    return seen_.insert(std::hash<std::string>()(draw.text) + 2 * static_cast<int>(draw.instrument) + draw.is_alone)
        .second;
}

std::optional<Draw> InputSource::choose() {
    std::vector<std::size_t> order(shares_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(shares_[i].position, i); });
    for (const std::size_t i : order) {
        Share& share = shares_[i];
        // A strategy saves nothing up while it has nothing to give.
        share.position = std::max(share.position, position_);
        std::optional<Draw> draw = draw_from(share);
        exhausted_ = share.strategy && share.strategy->has_given_all();
        if (exhausted_) break;
        if (!draw) continue;
        position_ = share.position;
        const Duration cost = plan_.cost.of(draw->text.size());
        const bool is_wanted = is_new(*draw);
        charge(share, is_wanted && draw->instrument == Instrument::sanitizers ? 2 * cost + std::chrono::milliseconds(10)
                                                                              : cost);
        repeats_in_a_row_ = is_wanted ? 0 : repeats_in_a_row_ + 1;
        if (is_wanted) {
            pending_.push_back({i});
            return draw;
        }
        total_cost_ -= cost;
        share.strategy->skip_last();
        break;
    }
    return std::nullopt;
}

std::optional<Draw> InputSource::next() {
    if (!state_) return generator_draw(plan_.generators, plan_.seed, generator_runs_++);
    while (pending_.size() >= std::min(4 + given_ / 16, longest_delay)) {
        if (!tell_oldest()) return std::nullopt;
    }
    while (!exhausted_ && repeats_in_a_row_ < most_repeats_in_a_row) {
        const std::uint64_t repeats = repeats_in_a_row_;
        if (auto draw = choose()) {
            ++given_;
            return draw;
        }
        if (repeats_in_a_row_ == repeats) break;
    }
    return std::nullopt;
}

}  // namespace gavel

#include "stress/search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "spec/shrink.hpp"

namespace gavel {
namespace {

/// The count usually ends it, which keeps the result the same on any machine. The time is for slow failures.
constexpr std::size_t max_candidates = 20'000, max_generator_runs = 2000;
constexpr std::chrono::seconds max_shrinking_time(40);
/// At each of these counts of a generator's runs, their CPU time decides whether to go on. Unlike the time on a clock,
/// that hardly depends on the number of jobs.
constexpr std::size_t checkpoints[] = {8, 32, 128, 512};
constexpr std::chrono::seconds max_time_at_checkpoint(4);

/// Tries candidates for a smaller failing input, within a budget.
class Reducer {
public:
    Reducer(const Trial& failure, const TrialRules& rules, bool uses_fork_servers, const Context& context)
        : failure_(failure),
          rules_(rules),
          verdict_(rules.verdict(failure, 0)),
          context_(context),
          // A fork server reports every failure but a wrong output as a crash.
          uses_fork_servers_(uses_fork_servers && (verdict_ == Verdict::WA || verdict_ == Verdict::PE)) {}

    bool fails_alike(const Trial& trial) const {
        return trial.end == Trial::End::failed && rules_.verdict(trial, 0) == verdict_;
    }

    std::optional<std::size_t> first_failing(const Strings& candidates) {
        std::size_t fed = 0, taken = 0;
        bool found = false;
        TrialQueue(rules_, context_)
            .run(
                [&] {
                    return fed < candidates.size() && has_budget() ? std::optional(trial_of(candidates[fed++]))
                                                                   : std::nullopt;
                },
                [&](const Trial& trial) {
                    found = fails_alike(trial);
                    taken += !found;
                    context_.progress.detail(fmt::format("{} tries", ++tried_));
                    return !found;
                });
        if (!found && !has_budget()) throw ShrinkStop();
        return found ? std::optional(taken) : std::nullopt;
    }

    std::string search_on(InputSource& inputs) {
        std::string best = failure_.draw.text;
        Duration cost{};
        std::size_t fed = 0;
        const auto feed = [&]() -> std::optional<Trial> {
            if (fed++ >= max_generator_runs || !has_budget()) return std::nullopt;
            return Trial{.draw = *inputs.next(),
                         .solutions = failure_.solutions,
                         .uses_fork_servers = uses_fork_servers_,
                         .worth_running = [&](const Draw& draw) { return is_smaller_input(draw.text, best); }};
        };
        TrialQueue(rules_, context_).run(feed, [&](const Trial& trial) {
            if (fails_alike(trial) && is_smaller_input(trial.draw.text, best)) best = trial.draw.text;
            context_.progress.detail(fmt::format("{} tries", ++tried_));
            cost += trial.generator_time;
            return cost <= max_time_at_checkpoint ||
                   !std::binary_search(std::begin(checkpoints), std::end(checkpoints), tried_);
        });
        return best;
    }

    Trial trial_of(std::string text) const {
        // A validator may never end on a malformed candidate, and a smaller legal one cannot take it much longer.
        return {.draw = {.text = std::move(text), .validator_arguments = failure_.draw.validator_arguments},
                .solutions = failure_.solutions,
                .uses_fork_servers = uses_fork_servers_,
                .validator_limit = std::chrono::milliseconds(200) + 4 * failure_.validator_time};
    }

    bool has_budget() const { return tried_ < max_candidates && Clock::now() - start_ < max_shrinking_time; }

private:
    const Trial& failure_;
    const TrialRules& rules_;
    Verdict verdict_;
    const Context& context_;
    bool uses_fork_servers_;
    Clock::time_point start_ = Clock::now();
    std::size_t tried_ = 0;
};

}  // namespace

Trial reduce(const Trial& failure, const TrialRules& rules, InputSource& inputs, bool uses_fork_servers,
             const Context& context) {
    context.progress.begin("shrinking", 0);
    Reducer reducer(failure, rules, uses_fork_servers, context);
    const ShrinkOracle oracle = [&](const Strings& candidates) { return reducer.first_failing(candidates); };
    const std::string smallest = rules.spec ? shrink_input(*rules.spec, failure.draw.text, oracle)
                                 : !rules.problem.validators.empty() ? shrink_text(failure.draw.text, oracle)
                                                                     : reducer.search_on(inputs);
    if (!reducer.has_budget())
        context.warn("shrinking was cut short, so a smaller input may fail too",
                     "narrow the inputs, or speed up a slow reference or validator",
                     rules.solutions[failure.solutions.front()].source);
    if (smallest == failure.draw.text) return failure;
    Trial confirmed = rules.confirm(reducer.trial_of(smallest), context);
    if (reducer.fails_alike(confirmed)) return confirmed;
    // The fork server misled the search.
    return uses_fork_servers ? reduce(failure, rules, inputs, false, context) : failure;
}

}  // namespace gavel

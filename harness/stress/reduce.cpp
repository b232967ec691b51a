#include "stress/search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "spec/enumerate.hpp"
#include "spec/shrink.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_candidates = 20'000, max_generator_runs = 2000;

/// At each of these counts of a generator's runs, their CPU time decides whether to go on. Unlike the time on a clock,
/// that hardly depends on the number of jobs.
constexpr std::size_t checkpoints[] = {8, 32, 128, 512};
constexpr std::chrono::seconds max_time_at_checkpoint(4);

/// A smaller input must pass the time limit by this much, so that it does so again when the user runs it.
constexpr double timeout_margin = 1.5;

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
        if (trial.end != Trial::End::failed || rules_.verdict(trial, 0) != verdict_) return false;
        return trial.draw.instrument == Instrument::none || rules_.sanitizer_fault(trial, 0);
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

    /// The very smallest inputs come first, since shrinking is slow from afar and stops at a local minimum.
    std::string shrink_by_spec(const Spec& spec, const ShrinkOracle& oracle) {
        const std::string& found = failure_.draw.text;
        try {
            const auto tiny = failure_.draw.enumerated ? std::nullopt : smallest_enumerated_failure(spec);
            return shrink_input(spec, tiny.value_or(found), oracle);
        } catch (const ShrinkStop&) {
            return found;
        }
    }

    std::string search_on(std::uint64_t seed) {
        std::string best = failure_.draw.text;
        Duration cost{};
        std::size_t fed = 0;
        const auto feed = [&]() -> std::optional<Trial> {
            if (fed++ >= max_generator_runs || !has_budget()) return std::nullopt;
            return Trial{.draw = generator_draw(rules_.problem.generators, seed, fed - 1),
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
        Trial trial{.draw = {.text = std::move(text),
                             .validator_arguments = failure_.draw.validator_arguments,
                             .instrument = failure_.draw.instrument},
                    .solutions = failure_.solutions,
                    .uses_fork_servers = uses_fork_servers_,
                    .validator_limit = std::chrono::milliseconds(200) + 4 * failure_.validator_time};
        // A crash needs no answer.
        const bool needs_answer = verdict_ == Verdict::WA || verdict_ == Verdict::PE || !rules_.may_run_alone();
        trial.draw.is_alone = rules_.problem.reference && !needs_answer;
        if (verdict_ == Verdict::TLE) trial.time_factor = timeout_margin;
        return trial;
    }

    bool uses_fork_servers() const { return uses_fork_servers_; }
    bool has_budget() const { return tried_ < max_candidates && Clock::now() - start_ < rules_.shrinking_time; }

private:
    /// It leaves most of the time to the shrinker.
    std::optional<std::string> smallest_enumerated_failure(const Spec& spec) {
        constexpr int batches = 8;
        constexpr int batch_size = 32;
        const std::string& found = failure_.draw.text;
        Enumerator enumerator(spec);
        for (int batch = 0; batch < batches && Clock::now() - start_ < rules_.shrinking_time / 4; ++batch) {
            Strings smaller;
            for (int i = 0; i < batch_size; ++i) {
                auto text = enumerator.next();
                if (!text) break;
                if (text->size() <= found.size() && is_smaller_input(*text, found)) smaller.push_back(std::move(*text));
            }
            if (const auto failing = first_failing(smaller)) return smaller[*failing];
        }
        return std::nullopt;
    }

    const Trial& failure_;
    const TrialRules& rules_;
    Verdict verdict_;
    const Context& context_;
    bool uses_fork_servers_;
    Clock::time_point start_ = Clock::now();
    std::size_t tried_ = 0;
};

}  // namespace

std::optional<Trial> reduce(const Trial& failure, const TrialRules& rules, Search& search, std::uint64_t seed,
                            const Context& context) {
    context.progress.begin("shrinking", 0);
    // A fork server may mislead the first round.
    for (const bool uses_fork_servers : {search.uses_fork_servers(), false}) {
        Reducer reducer(failure, rules, uses_fork_servers, context);
        const ShrinkOracle oracle = [&](const Strings& candidates) { return reducer.first_failing(candidates); };
        const std::string smallest = rules.spec                          ? reducer.shrink_by_spec(*rules.spec, oracle)
                                     : !rules.problem.validators.empty() ? shrink_text(failure.draw.text, oracle)
                                                                         : reducer.search_on(seed);
        if (!reducer.has_budget())
            context.warn("shrinking was cut short, so a smaller input may fail too",
                         "narrow the inputs, or speed up a slow reference or validator",
                         rules.build_of(failure, 0).source);
        if (smallest == failure.draw.text) break;
        Trial confirmed = search.confirm(reducer.trial_of(smallest));
        const bool is_by_sanitizers = failure.draw.instrument == Instrument::sanitizers;
        // On a small input, what only the sanitizers saw may show as a wrong answer.
        if (reducer.fails_alike(confirmed) || (is_by_sanitizers && confirmed.end == Trial::End::failed))
            return confirmed;
        if (is_by_sanitizers && confirmed.end == Trial::End::passed && confirmed.answer) return std::nullopt;
        if (!reducer.uses_fork_servers()) break;
    }
    return failure;
}

}  // namespace gavel

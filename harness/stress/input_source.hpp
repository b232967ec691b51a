#pragma once

#include <deque>
#include <unordered_set>

#include "stress/strategy.hpp"

namespace gavel {

/// What running programs on an input should take, going by its length alone.
struct CostModel {
    Duration fixed{};
    std::chrono::nanoseconds per_byte{};

    Duration of(std::size_t bytes) const { return fixed + std::chrono::duration_cast<Duration>(per_byte * bytes); }
};

/// What a search is for, and what it has to work with.
struct SearchPlan {
    /// Null if there are only generators.
    const Spec* spec = nullptr;
    std::vector<SeededGenerator> generators{};
    std::uint64_t seed = 0;
    SourceHints hints{};
    Strings examples{};
    CostModel cost{};
    /// Tries are limited and time is not, so a large input is not much dearer than a small one.
    bool counts_tries = false;
    bool seeks_slowest = false;
    bool has_reference = false;
    bool may_run_alone = true;
    bool has_sanitizers = false;
    bool has_tracing = false;
};

/// The runs of the generators, which take turns.
Draw generator_draw(const std::vector<SeededGenerator>& generators, std::uint64_t seed, std::uint64_t run);

/// The sequence of inputs that a search tries. Strategies take turns so that each gets its share of the cost.
///
/// They are told of each try only a fixed number of tries later, however soon it ends. So the sequence does not depend
/// on the number of jobs.
class InputSource {
public:
    /// Both must outlive it.
    InputSource(const SearchPlan& plan, const ReferenceRange& reference);

    /// Nothing if an earlier try must be reported first, or, when all have been, if there are no more. Throws if the
    /// spec has no input that can be made.
    std::optional<Draw> next();
    /// Once for each draw, in their order.
    void report(TryFacts facts);
    /// Stops asking for a build that does not work.
    void give_up(Instrument instrument);
    /// Whether every legal input has been given.
    bool exhausted() const { return exhausted_; }

private:
    /// A strategy, and its account.
    struct Share {
        /// Null for the generators.
        StrategyPtr strategy;
        double weight;
        SpecRandom random;
        Instrument instrument;
        /// Its cost so far, divided by its weight. The lowest goes next.
        double position = 0;
    };

    /// A draw that the strategies have not been told of.
    struct Pending {
        std::size_t share;
        std::optional<TryFacts> facts{};
    };

    void add(StrategyPtr strategy, double weight, Instrument instrument = Instrument::none);
    void add_strategies();
    bool tell_oldest();
    std::optional<Draw> choose();
    std::optional<Draw> draw_from(Share& share);
    bool is_new(Draw& draw);
    void charge(Share& share, Duration cost);

    const SearchPlan& plan_;
    std::optional<SearchState> state_;
    std::vector<Share> shares_;
    std::deque<Pending> pending_;
    std::size_t reported_ = 0;
    std::uint64_t given_ = 0;
    std::uint64_t generator_runs_ = 0;
    std::unordered_set<std::size_t> seen_;
    double position_ = 0;
    Duration total_cost_{};
    Duration slow_time_{};
    std::uint64_t repeats_in_a_row_ = 0;
    int failures_ = 0;
    bool exhausted_ = false;
};

}  // namespace gavel

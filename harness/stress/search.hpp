#pragma once

#include "stress/input_source.hpp"
#include "stress/tally.hpp"

namespace gavel {

struct SearchBudget {
    std::optional<std::uint64_t> iterations;
    std::optional<Duration> time;
};

/// Tries one input after another until something goes wrong.
class Search {
public:
    Search(const TrialRules& rules, std::uint64_t seed, SearchBudget budget, bool seeks_slowest,
           const Context& context);

    /// The next trial that did not pass, confirmed in fresh processes. Nothing when the budget or the inputs run out.
    std::optional<Trial> next_failure(const std::vector<std::size_t>& solutions);

    /// Runs a suspect in fresh processes: in the plain builds, with the reference if it is in its range, and then with
    /// sanitizers if only they had found fault.
    Trial confirm(Trial suspect);

    const SearchTally& tally() const { return tally_; }
    const SourceHints& hints() const { return plan_.hints; }
    /// Whether every legal input was tried.
    bool exhausted() const { return inputs_.exhausted() && queue_.queued() == 0 && !reference_range_.describe(); }
    /// Whether fork servers have proved to behave like fresh processes.
    bool uses_fork_servers() const { return false_alarms_ < 3; }
    /// Why a pass would mean little.
    Diagnostics weaknesses() const;
    /// What is worth saying whether or not a solution failed.
    Diagnostics remarks() const;

private:
    std::optional<Trial> feed(const std::vector<std::size_t>& solutions);
    bool is_suspect(const Trial& trial);
    bool is_likely_illegal(const Trial& trial) const;
    void count(const Trial& trial);
    TryFacts facts_of(const Trial& trial) const;
    std::optional<Trial> look_into(Trial suspect, const std::vector<std::size_t>& solutions);
    Trial confirm_with_sanitizers(const Trial& plain);
    std::optional<Trial> fail_again(const Trial& suspect) const;
    bool is_the_fork_servers_doing(const Trial& suspect) const;
    std::optional<Trial> flaky_failure(const Trial& suspect, const Trial& pass) const;

    const TrialRules& rules_;
    const Context& context_;
    SearchBudget budget_;
    SearchPlan plan_;
    ReferenceRange reference_range_;
    InputSource inputs_;
    TrialQueue queue_;
    SearchTally tally_;
    /// One try in so many starts the solutions afresh, since forks of a server share their addresses, which many
    /// programs take a seed from.
    std::uint64_t fresh_interval_;
    std::uint64_t fed_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_update_ = start_;
    int false_alarms_ = 0;
    int false_tracing_alarms_ = 0;
    std::uint64_t rejected_in_a_row_ = 0;
    int reference_hangs_ = 0;
    /// By its place in the source, undefined arithmetic that gave right answers.
    std::map<std::string, Diagnostic> harmless_faults_;
};

/// Looks for a smaller input on which the trial's one solution gets the same verdict: by shrinking where a spec or a
/// validator says what is legal, and else among further runs of the generators from `seed`. The result is confirmed in
/// fresh processes. Nothing if it shows that what the sanitizers found is harmless.
std::optional<Trial> reduce(const Trial& failure, const TrialRules& rules, Search& search, std::uint64_t seed,
                            const Context& context);

}  // namespace gavel

#pragma once

#include <unordered_set>

#include "stress/trial.hpp"

namespace gavel {

/// Learns how large an input the reference can answer in time.
class ReferenceRange {
public:
    bool covers(const Draw& draw) const;
    void note_answered(const Trial& trial);
    /// Returns false if size does not explain the timeout, which is then the reference's fault.
    bool note_timeout(const Trial& trial, Duration limit);

    /// What is left out, if anything is.
    std::optional<std::string> describe() const;

private:
    std::int64_t largest_answered_ = 0;
    Duration slowest_answer_{};
    bool answered_any_ = false;
    std::optional<std::int64_t> most_tokens_;
    std::optional<double> most_magnitude_;
};

struct SearchBudget {
    std::optional<std::uint64_t> iterations;
    std::optional<Duration> time;
};

/// Tries one input after another until something goes wrong.
class Search {
public:
    /// One try in `fresh_interval` starts the solutions afresh, since forks of a server share their addresses, which
    /// many programs take a seed from.
    Search(const TrialRules& rules, InputSource& inputs, SearchBudget budget, std::uint64_t fresh_interval,
           const Context& context);

    /// The next trial that did not pass, confirmed in fresh processes. Nothing when the budget or the inputs run out.
    std::optional<Trial> next_failure(const std::vector<std::size_t>& solutions);

    std::uint64_t iterations() const { return iterations_; }
    std::uint64_t distinct_inputs() const { return seen_.size(); }
    /// Whether every legal input was tried.
    bool exhausted() const { return inputs_.exhausted() && queue_.queued() == 0 && !reference_range_.describe(); }
    /// Whether fork servers have proved to behave like fresh processes.
    bool uses_fork_servers() const { return false_alarms_ < 3; }
    /// Why a pass would mean little.
    Diagnostics weaknesses() const;
    /// What is worth saying whether or not a solution failed. It runs the generators again.
    Diagnostics remarks() const;

private:
    std::optional<Trial> feed(const std::vector<std::size_t>& solutions);
    bool is_wanted(const Draw& draw) const;
    void count(const Trial& trial);
    std::optional<Trial> fail_again(const Trial& suspect) const;
    bool is_the_fork_servers_doing(const Trial& suspect) const;
    std::optional<Trial> flaky_failure(const Trial& suspect, const Trial& pass) const;

    const TrialRules& rules_;
    InputSource& inputs_;
    SearchBudget budget_;
    std::uint64_t fresh_interval_;
    std::uint64_t fed_ = 0;
    const Context& context_;
    TrialQueue queue_;
    ReferenceRange reference_range_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_update_ = start_;
    std::uint64_t iterations_ = 0;
    std::unordered_set<std::size_t> seen_;
    int false_alarms_ = 0;
    /// The first input of each generator.
    std::map<std::size_t, Draw> first_draws_;
    std::optional<Diagnostic> tolerated_integer_;
    /// The source gives nothing new any more.
    bool ran_out_ = false;
    /// How often each of the first few different answers came, by its start.
    std::map<std::string, std::uint64_t> answers_;
};

/// Looks for a smaller input on which the trial's one solution gets the same verdict: by shrinking where a spec or a
/// validator says what is legal, and else among further inputs from `inputs`. The result is confirmed in fresh
/// processes.
Trial reduce(const Trial& failure, const TrialRules& rules, InputSource& inputs, bool uses_fork_servers,
             const Context& context);

}  // namespace gavel

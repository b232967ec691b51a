#pragma once

#include <unordered_map>
#include "stress/trial.hpp"

namespace gavel {

/// The try that took a solution longest.
struct SlowestTry {
    std::string path;
    Duration cpu{};
    std::string input{};
    /// The recipe of the slowest try that had one.
    std::optional<Recipe> recipe{};
    /// What that recipe was drawn with.
    SourceHints hints{};
    bool has_failed = false;
    std::string input_file{};
};

/// The largest input of some kind: by its size variable where that is known, and by its length.
struct LargestInput {
    Int size = 0;
    std::string size_name{};
    std::size_t bytes = 0;
};

/// What a search has covered.
struct SearchCounts {
    std::uint64_t iterations = 0;
    std::uint64_t distinct_inputs = 0;
    /// The different inputs on which an output was checked.
    std::uint64_t checked_inputs = 0;
    std::uint64_t cases = 0;
    std::uint64_t sanitized = 0;
    /// A spec's inputs that a validator turned down. They are no iterations.
    std::uint64_t rejected = 0;
    /// An inferred spec's inputs that the reference failed on. They are no iterations either.
    std::uint64_t suspect = 0;
    LargestInput largest{};
    LargestInput largest_checked{};
    std::optional<SlowestTry> slowest{};

    void add(const SearchCounts& more);
};

/// Counts the tries of a search, and notices what makes them weak.
class SearchTally {
public:
    explicit SearchTally(const TrialRules& rules) : rules_(rules) {}

    void add(const Trial& trial);
    void add_rejected(const Trial& trial);
    void add_suspect(const Trial& trial);

    const SearchCounts& counts() const { return counts_; }
    /// The slowest try, with its solution alone.
    const std::optional<Trial>& slowest_trial() const { return slowest_; }
    const std::string& first_rejection() const { return first_rejection_; }
    /// The generators print one input whatever their seed.
    bool is_stuck() const;

    /// Why a pass would mean little.
    Diagnostics weaknesses(bool exhausted) const;
    /// What is worth saying whether or not a solution failed. It runs the generators again.
    Diagnostics remarks(const Context& context) const;

private:
    void note_time(const Trial& trial, std::size_t position);

    const TrialRules& rules_;
    SearchCounts counts_;
    /// By hash, each with whether an output was checked.
    std::unordered_map<std::size_t, bool> seen_;
    std::optional<Trial> slowest_;
    Duration slowest_with_recipe_{};
    std::string first_rejection_;
    std::string first_suspect_;
    /// The first input of each generator.
    std::map<std::size_t, Draw> first_draws_;
    std::optional<Diagnostic> tolerated_integer_;
    /// How often each of the first few different answers came, by its start.
    std::map<std::string, std::uint64_t> answers_;
};

}  // namespace gavel

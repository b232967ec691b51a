#pragma once

#include <unordered_set>

#include "spec/shrink.hpp"

namespace gavel {

/// Holds the smallest failing input so far, and lets only new, smaller and legal candidates reach the oracle.
class ShrinkSearch {
public:
    using Candidate = std::optional<std::string>;
    using Maker = std::function<Candidate(Int)>;
    using Check = std::function<bool(const std::string&)>;

    /// `adopt` is told of each new best input.
    ShrinkSearch(std::string input, const ShrinkOracle& oracle, Check is_legal,
                 std::function<void(const std::string&)> adopt);

    /// Runs `passes` until they find nothing smaller, giving them ever more effort: the most pieces to cut anything
    /// into.
    std::string run(const std::function<void(Int effort)>& passes);

    /// Adopts the first of the candidates `from` to `to` - 1 that fails, and returns its number.
    OptionalInt try_each(Int from, Int to, const Maker& make);

    /// Seeks the largest step, up to `most`, whose candidate fails. `make` must not depend on the best input.
    void try_largest_step(Int most, const Maker& make);

    /// Offers chunks of `size()` things, from all of them down to single ones, in `ways` ways each.
    void try_chunks(const std::function<Int()>& size, Int effort, Int ways,
                    const std::function<Candidate(Int start, Int length, Int way)>& make);

    /// How many inputs it has adopted.
    std::size_t improvements() const { return improvements_; }

private:
    bool is_worth_trying(const Candidate& candidate);

    std::string best_;
    const ShrinkOracle& oracle_;
    Check is_legal_;
    std::function<void(const std::string&)> adopt_;
    /// The hashes of the candidates that need no second look.
    std::unordered_set<std::size_t> seen_;
    std::size_t improvements_ = 0;
    std::size_t idle_work_ = 0;
};

inline Int distance_from_zero(Int value) {
    return value == INT64_MIN ? INT64_MAX : (value < 0 ? -value : value);
}

/// Stops at zero.
inline Int toward_zero(Int value, Int step) {
    if (step >= distance_from_zero(value)) return 0;
    return value < 0 ? value + step : value - step;
}

inline Int saturating_sum(Int a, Int b) {
    return clamp_to_int(Wide{a} + b);
}

/// One kind of token of an input, taken out so that it can be edited with no thought for the structure around it.
template <class Token>
struct Tokens {
    std::vector<Token> values;
    /// That input with these in place of `values`. It stays usable after a better input is found.
    std::function<ShrinkSearch::Candidate(const std::vector<Token>&)> write;
};

/// Gives the tokens of the best input so far.
template <class Token>
using TokenSource = std::function<Tokens<Token>()>;

/// Lowers numbers in chunks, together, singly and in pairs.
void lower_numbers(ShrinkSearch& search, Int effort, const TokenSource<Int>& current);

/// Drops characters, and replaces them with simpler ones. `alphabet` gives a word's characters, the simplest first.
void simplify_words(ShrinkSearch& search, Int effort, const TokenSource<std::string>& current,
                    const std::function<std::string(std::size_t word)>& alphabet);

}  // namespace gavel

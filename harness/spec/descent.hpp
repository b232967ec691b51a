#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_set>

#include "spec/shrink.hpp"

namespace gavel {

/// Holds the smallest failing input so far, and lets only new, smaller and legal candidates reach the oracle.
class Descent {
public:
    using Candidate = std::optional<std::string>;
    using Maker = std::function<Candidate(std::int64_t)>;
    using Check = std::function<bool(const std::string&)>;

    /// `adopt` is told of each new best input.
    Descent(std::string input, const ShrinkOracle& oracle, Check is_legal,
            std::function<void(const std::string&)> adopt);

    /// Runs `passes` until they gain nothing, giving them ever more effort: the most pieces to cut anything into.
    std::string run(const std::function<void(std::int64_t effort)>& passes);

    /// Adopts the first of the candidates `from` to `to` - 1 that fails, and returns its number.
    std::optional<std::int64_t> first(std::int64_t from, std::int64_t to, const Maker& make);

    /// Seeks the largest step, up to `most`, whose candidate fails. `make` must not depend on the best input.
    void farthest(std::int64_t most, const Maker& make);

    /// Offers chunks of `size()` things, from all of them down to single ones, in `ways` ways each.
    void chunks(const std::function<std::int64_t()>& size, std::int64_t effort, std::int64_t ways,
                const std::function<Candidate(std::int64_t start, std::int64_t length, std::int64_t way)>& make);

    /// How many inputs it has adopted.
    std::size_t gains() const { return gains_; }

private:
    bool is_worth_trying(const Candidate& candidate);

    std::string best_;
    const ShrinkOracle& oracle_;
    Check is_legal_;
    std::function<void(const std::string&)> adopt_;
    /// The hashes of the candidates that need no second look.
    std::unordered_set<std::size_t> seen_;
    std::size_t gains_ = 0;
    std::size_t idle_work_ = 0;
};

inline std::int64_t distance_from_zero(std::int64_t value) {
    return value == INT64_MIN ? INT64_MAX : (value < 0 ? -value : value);
}

/// Stops at zero.
inline std::int64_t toward_zero(std::int64_t value, std::int64_t step) {
    if (step >= distance_from_zero(value)) return 0;
    return value < 0 ? value + step : value - step;
}

inline std::int64_t saturating_sum(std::int64_t a, std::int64_t b) {
    std::int64_t sum = 0;
    if (__builtin_add_overflow(a, b, &sum)) return b < 0 ? INT64_MIN : INT64_MAX;
    return sum;
}

}  // namespace gavel

#pragma once

#include "judge/judgement.hpp"

namespace gavel {

struct InferredTimeLimit {
    Duration limit;
    /// Of the solutions that set it, under a far higher limit.
    std::vector<Judgement> judgements;
};

/// Runs those of the jury's solutions that must be in time, and applies the problem's rule to their times.
InferredTimeLimit infer_time_limit(const PreparedProblem& problem, const std::vector<Submission>& jury,
                                   const Context& context);

/// The slowest solution that must be in time, and the fastest of those that must not, if there are any.
std::optional<TimeMargin> time_margin(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                                      const std::vector<Judgement>& judgements, Diagnostics& warnings);

}  // namespace gavel

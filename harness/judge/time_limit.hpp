#pragma once

#include "judge/contender.hpp"

namespace gavel {

/// What the solutions that set a time limit may take while there is none.
constexpr std::chrono::seconds time_limit_while_inferring(60);

/// The limit that the rule gives for these solutions' times.
Duration infer_time_limit(const TimeRule& rule, const std::vector<Contender>& timed);

/// The slowest solution that must be in time, and the fastest of those that must not, if there are any.
std::optional<TimeMargin> time_margin(const Problem& problem, const std::vector<Contender>& contenders,
                                      Diagnostics& warnings);

}  // namespace gavel

#pragma once

#include "base/decoding.hpp"
#include "base/progress.hpp"
#include "exec/executor.hpp"
#include "judge/contender.hpp"

namespace gavel {

/// If the problem's time limit is to be inferred, runs the jury's solutions on its own tests and sets it. Returns those
/// solutions with their results, if these are for the tests that the problem has now.
std::vector<Contender> infer_time_limit(Problem& problem, LineEnds line_ends, const ProgramLoader& loader,
                                        Executor& executor, Progress& progress);

/// The slowest solution that must be in time, and the fastest of those that must not, if there are any.
std::optional<TimeMargin> time_margin(const Problem& problem, const std::vector<Contender>& contenders,
                                      Diagnostics& warnings);

}  // namespace gavel

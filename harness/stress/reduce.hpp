#pragma once

#include "base/progress.hpp"
#include "stress/trial.hpp"

namespace gavel {

/// Looks for a smaller input on which the trial's one solution gets the same verdict: by shrinking where a spec or a
/// validator says what is legal, and else among further inputs from `inputs`. The result is confirmed in fresh
/// processes.
Trial reduce(const Trial& failure, const TrialRules& rules, InputSource& inputs, bool uses_fork_servers,
             const Context& context);

}  // namespace gavel

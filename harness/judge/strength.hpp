#pragma once

#include "base/progress.hpp"
#include "judge/judgement.hpp"
#include "judge/judgement.hpp"

namespace gavel {

/// Fills in which tests catch each solution that is wrong on purpose, and warns of weak spots in the problem's tests.
/// With `probe`, a solution that was stopped early is run on until a second test catches it. Its verdict and its score
/// stay as they are.
void assess_strength(const PreparedProblem& problem, std::vector<Judgement>& judgements, bool probe, const Context& context);

}  // namespace gavel

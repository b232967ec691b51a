#pragma once

#include "judge/judgement.hpp"

namespace gavel {

/// The spec that a test follows, if one is known or can be inferred.
using SpecFinder = std::function<std::optional<std::string>(const Test&)>;

/// Where a solution's first failure is a wrong answer or a crash on a test of several cases, finds the first case that
/// fails, and runs it alone. It does so for the first few solutions that are not as expected.
void find_failing_cases(std::vector<Judgement>& judgements, const PreparedProblem& problem, const SpecFinder& find_spec,
                        const Context& context);

}  // namespace gavel

#pragma once

#include "model/problem.hpp"
#include "model/results.hpp"

namespace gavel {

/// Sets the verdict and the first failure from the tests' results, unless the solution never ran.
void summarise(SolutionResult& result);

bool keeps_promise(const Promise& promise, const SolutionResult& result);

}  // namespace gavel

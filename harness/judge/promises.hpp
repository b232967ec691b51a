#pragma once

#include "judge/judgement.hpp"

namespace gavel {

/// Sets the verdict and the first failure from the tests' results, or from why the solution never ran.
void summarise(Judgement& judgement);

/// For a solution that the run ended before it was judged in full.
void mark_unfinished(SolutionResult& result);

/// Why the solution breaks its promise: an empty text if its verdict says enough, and nothing if it keeps it.
std::optional<std::string> broken_promise(const Promise& promise, const SolutionResult& result,
                                          const PreparedProblem& problem);

/// Whether the promise is still open after the results before `test`, and this test could decide it.
bool promise_needs(const Judgement& judgement, std::size_t test, const PreparedProblem& problem);

}  // namespace gavel

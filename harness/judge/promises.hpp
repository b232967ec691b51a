#pragma once

#include "judge/contender.hpp"

namespace gavel {

/// Sets the verdict and the first failure from the tests' results, unless the solution never ran.
void summarise(SolutionResult& result);

/// For a solution that the run ended before it was judged in full.
void mark_unfinished(SolutionResult& result);

/// Why the solution breaks its promise: an empty text if its verdict says enough, and nothing if it keeps it.
std::optional<std::string> broken_promise(const Promise& promise, const SolutionResult& result, const Problem& problem);

/// Whether the promise is still open after the results before `test`, and this test could decide it.
bool promise_needs(const Contender& contender, std::size_t test, const Problem& problem);

}  // namespace gavel

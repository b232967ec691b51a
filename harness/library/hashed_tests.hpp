// Library Checker records the hash of every test, so a test that was made once can be trusted from then on.
#pragma once

#include "model/prepared_problem.hpp"
#include "store/cache.hpp"

namespace gavel {

/// Gives the tests the inputs and answers that the cache or the problem's own in/ and out/ have, if all are there. Its
/// generators, validators and reference then need not run. Returns whether it did.
bool take_hashed_tests(ProblemDefinition& problem, Cache& cache);

void keep_hashed_tests(const ProblemDefinition& definition, const PreparedProblem& problem, Cache& cache);

}  // namespace gavel

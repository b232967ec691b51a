#pragma once

#include <string>

#include "model/results.hpp"
#include "report/paint.hpp"

namespace gavel {

std::size_t count_tests(const SolutionResult& solution, Verdict verdict);

/// A row for each solution.
std::string render_solution_table(const ProblemResult& problem, bool with_promises, const Style& style);

/// A row for each test if they are few, else for the first failures.
std::string render_test_table(const ProblemResult& problem, const SolutionResult& solution, const Style& style);

}  // namespace gavel

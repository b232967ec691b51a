#pragma once

#include "cli/engine.hpp"
#include "model/problem.hpp"

namespace gavel {

/// The problems that `bench` covers, each with just the solutions to time.
std::vector<Problem> bench_problems(const Arguments& arguments, Engine& engine);

}  // namespace gavel

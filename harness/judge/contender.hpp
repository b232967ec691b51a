#pragma once

#include <set>
#include <vector>

#include "model/problem.hpp"
#include "model/results.hpp"
#include "toolchain/program_loader.hpp"

namespace gavel {

/// A solution on its way through judging.
struct Contender {
    /// Null if it could not be read.
    ProgramPtr program;
    const Language* language = nullptr;
    Promise promise{};
    SolutionResult result;
    /// The tests that it has failed so far.
    std::set<std::size_t> failed{};

    bool can_run() const { return result.verdict != Verdict::CE && result.verdict != Verdict::JE; }
};

/// Reads the problem's solutions. One that cannot be read gets its verdict here, and stops no other.
std::vector<Contender> load_contenders(const std::vector<Solution>& solutions, std::size_t tests,
                                       const ProgramLoader& loader, bool sanitize);

ProblemResult problem_result(const Problem& problem, std::vector<Contender> contenders);

/// The problem's limits, widened for the contender's language and for sanitizers.
Limits limits_for(const Contender& contender, const Limits& problem);

/// Sanitizers make a program slower and larger, which is not its fault.
Limits sanitizer_limits(Limits limits);

}  // namespace gavel

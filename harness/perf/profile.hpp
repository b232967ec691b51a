#pragma once

#include "judge/judgement.hpp"

namespace gavel {

/// What a function's own code costs, inlined or not. With one program, that is the candidate.
struct FunctionCost {
    std::string name;
    /// Empty if it has no source.
    std::string file{};
    /// The one that grew most, or costs most.
    int line = 0;
    double baseline = 0;
    double candidate = 0;
    /// For a library's function, the program's own that spends most in it, with its place.
    std::string caller{};
};

/// A function as it was reached by one chain of calls, with all that it calls.
struct FlameFrame {
    std::string name;
    double baseline = 0;
    double candidate = 0;
    std::vector<FlameFrame> children{};
};

struct Profile {
    std::string test;
    /// If not, the costs are milliseconds.
    bool counts_instructions = true;
    bool is_difference = false;
    /// The largest rise first.
    std::vector<FunctionCost> functions{};
    FlameFrame flame{"all"};
};

/// Throws unless the language has a profiler.
void require_profiler(const BuiltProgram& solution, const Context& context);

/// Profiles the candidate, and any baseline, on one test. With no baseline, a run that takes long is cut short.
Profile profile_solutions(const BuiltProgram* baseline, const BuiltProgram& candidate, const PreparedProblem& problem,
                          const Test& test, const Context& context);

}  // namespace gavel

#pragma once

#include "judge/judgement.hpp"

namespace gavel {

/// What a command needs of a problem.
struct PreparationOptions {
    LineEnds line_ends = LineEnds::lf;
    /// In place of the problem's own tests, and then without its groups. It may be empty.
    std::optional<std::vector<TestDefinition>> tests{};
    /// Also builds the reference, the validators and the seeded generators among these tests', for inputs that come
    /// later.
    std::optional<std::vector<TestDefinition>> new_inputs_like{};
    /// Not needed if no solution is to run.
    bool infers_time_limit = true;
};

/// Builds the problem's programs, gives every test its input and its answer, and finds the time limit. Throws every
/// fault of a stage at once.
PreparedProblem prepare_problem(const ProblemDefinition& definition, const PreparationOptions& options,
                                const Context& context);

}  // namespace gavel

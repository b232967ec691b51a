#pragma once

#include <functional>

#include "base/progress.hpp"
#include "judge/tools.hpp"
#include "perf/growth_result.hpp"
#include "spec/spec.hpp"

namespace gavel {

/// Inputs of any size up to the largest.
struct ScalableInput {
    std::string size_name;
    std::int64_t smallest = 1;
    std::int64_t largest = 1;
    /// Gives an input, and its size, which is as near to the wanted one as is legal.
    std::function<std::pair<Blob, std::int64_t>(std::int64_t)> make;
};

/// Nothing if the spec has no size variable.
std::optional<ScalableInput> scalable_input(const Spec& spec, std::optional<std::int64_t> most);
/// "{seed}" and "{size}" are filled into the arguments.
ScalableInput scalable_input(const Generation& generation, std::int64_t largest, const ProgramLoader& loader,
                             Executor& executor);

/// Times each of the problem's solutions alone on ever larger inputs, and adds what it finds to `results`.
void measure_growth(const Problem& problem, const ScalableInput& input, LineEnds line_ends, const ProgramLoader& loader,
                    Executor& executor, Progress& progress, std::vector<Growth>& results);

}  // namespace gavel

#pragma once

#include "judge/judgement.hpp"
#include "judge/tools.hpp"
#include "perf/timing.hpp"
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

/// `draw` makes an input from a spec, with no size above the one that it is given. Nothing if there is no size
/// variable.
std::optional<ScalableInput> scalable_input(const std::function<SizedInput(std::int64_t)>& draw,
                                            std::optional<std::int64_t> most);
/// "{seed}" and "{size}" are filled into the arguments.
ScalableInput scalable_input(const Generation& generation, std::int64_t largest, const Context& context);

/// Times each submission alone on ever larger inputs, and adds what it finds to `results`.
void measure_growth(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                    const ScalableInput& input, const Context& context, std::vector<Growth>& results);

}  // namespace gavel

#pragma once

#include <map>

#include "base/progress.hpp"
#include "judge/tools.hpp"
#include "spec/spec.hpp"

namespace gavel {

/// Why each illegal input is illegal, by its test's index. Each has the input's line where that is known, and no file.
using Rejections = std::map<std::size_t, Diagnostic>;

struct LoadedValidator {
    Validator validator;
    ProgramPtr program;
};

/// Adds the problem's validators to the tools. One whose interpreter is missing is left out, with a warning.
std::vector<LoadedValidator> load_validators(const Problem& problem, Tools& tools, Diagnostics& diagnostics);

Job validation_job(const LoadedValidator& loaded, const Test& test);

/// Why the validator turned the input down, if it did. Throws if the judge failed to run it.
std::optional<std::string> validator_rejection(const LoadedValidator& loaded, const Outcome& outcome);

Rejections validate_with_spec(const Spec& spec, const std::vector<Test>& tests);

/// Checks every test's input with the problem's spec and validators. A validator whose interpreter is missing adds a
/// warning to the problem, and one that does not build adds an error there, since solutions can be judged without it. A
/// test with no input is passed over.
Rejections validate_inputs(Problem& problem, Tools& tools, Executor& executor, Progress& progress);

}  // namespace gavel

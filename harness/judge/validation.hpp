#pragma once

#include "judge/tools.hpp"
#include "spec/spec.hpp"

namespace gavel {

/// Why each illegal input is illegal, by its test's index. Each has the input's line where that is known, and no file.
using Rejections = std::map<std::size_t, Diagnostic>;

/// Adds the validators to the tools. One whose interpreter is missing is left out, with a warning.
std::vector<PreparedValidator> add_validators(const std::vector<Validator>& validators, Tools& tools,
                                              const Context& context);

ToolJob validation_job(const PreparedValidator& validator, const TestSettings& test, const Blob& input);
/// Why the validator turned the input down, if it did. Throws if the judge failed to run it.
std::optional<std::string> validator_rejection(const PreparedValidator& validator, const Outcome& outcome);

/// Both pass over a test with no input.
Rejections validate_with_spec(const Spec& spec, const std::vector<TestDefinition>& tests);
/// Uses the problem's spec and validators. One that does not build is an error that the work goes on after, since
/// solutions can be judged without it.
Rejections validate_inputs(const ProblemDefinition& problem, const std::vector<TestDefinition>& tests,
                           const Context& context);

/// Draws the inputs that come from specs, and adds the generators of the others to the tools.
void draw_inputs(std::vector<TestDefinition>& tests, Tools& tools, const Context& context);

/// Runs those generators, once they are built, and then checks every input by its recorded hash and the problem's
/// rules.
void generate_and_check_inputs(const ProblemDefinition& problem, std::vector<TestDefinition>& tests, Tools& tools,
                               const Context& context, StageFaults& faults);

/// `part` is "input" or "answer".
std::optional<Diagnostic> digest_mismatch(const TestSettings& test, const char* part, const Blob& content,
                                          const std::string& wanted);

}  // namespace gavel

#pragma once

#include "judge/tools.hpp"

namespace gavel {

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

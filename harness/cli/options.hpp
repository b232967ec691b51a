// Reads the options that several commands share into the parts of a request.
#pragma once

#include "cli/command.hpp"

namespace gavel {

RuntimeConfig runtime_config(const Arguments& arguments);
std::vector<Submission> submissions_option(const Arguments& arguments);
ProblemChoice problem_choice(const Arguments& arguments);
ProblemOverrides problem_overrides(const Arguments& arguments);
RunSettings run_settings(const Arguments& arguments, Diagnostics& warnings);
TestSelection test_selection(const Arguments& arguments);
/// The value of --spec is the text, or @FILE.
Spec spec_option(const Arguments& arguments);
InputChoice input_choice(const Arguments& arguments, const std::string& default_generator_arguments = "{seed}");

}  // namespace gavel

#pragma once

#include "cli/command.hpp"
#include "cli/engine.hpp"
#include "judge/judge.hpp"

namespace gavel {

/// --checker and --protocol.
Options checker_options();
/// Those, the limits, and how a solution is built and fed.
Options problem_options();
/// --tests and --problem.
Options test_source_options();

Option sanitize_option_declaration();
Option generator_option_declaration();

/// Changes the problem as those options say.
void apply_problem_options(const Arguments& arguments, Problem& problem);

LineEnds line_ends_option(const Arguments& arguments);

void add_user_flags(const Arguments& arguments, ProgramSource& source);

/// A user's source with the user's compile flags.
ProgramSource user_source(const Arguments& arguments, const std::filesystem::path& path);

/// --gen, with --gen-args or else these arguments.
Generation generator_option(const Arguments& arguments, const std::string& default_arguments = "{seed}");

/// The problem of --problem or --tests, or else the tests beside the source, with the options applied.
Problem load_chosen_problem(const Arguments& arguments, const std::filesystem::path& source, Engine& engine);

/// The options that a command which reruns one case must repeat, quoted for a shell, each after a space.
std::string repeated_options(const Arguments& arguments);

}  // namespace gavel

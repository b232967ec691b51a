#pragma once

#include <functional>

#include "cli/command.hpp"
#include "cli/engine.hpp"
#include "judge/judge.hpp"

namespace gavel {

/// Everything that `judge` and `test` share.
Options judging_options();

JudgeOptions read_judge_options(const Arguments& arguments, bool stop_early_by_default);

/// Runs `work`, then adds the problem's diagnostics to the report, even if it throws.
void with_diagnostics_of(const Problem& problem, Report& report, const std::function<void()>& work);

/// Sets the exit status, and tells of judge errors and of tests that could not be checked.
void report_verdicts(const Problem& problem, const ProblemResult& result, Report& report);

/// Judges the problem's solutions into the report. `where` is the options that lead `gavel test` to these tests.
void judge_into_report(Problem& problem, const JudgeOptions& options, const std::string& where, Engine& engine,
                       const Invocation& invocation, Report& report);

}  // namespace gavel

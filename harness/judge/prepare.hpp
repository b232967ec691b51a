#pragma once

#include "base/progress.hpp"
#include "judge/test_jobs.hpp"

namespace gavel {

/// Drops the files among a problem's solutions that are no programs, with a warning unless they are headers or notes.
/// Then makes the first accepted solution the reference, if there is none.
void settle_solutions(Problem& problem, const ProgramLoader& loader);

/// Makes a user's source one that is judged on the problem: built as its format says, and kept from the jury's code.
ProgramSource submitted_source(const Problem& problem, const std::filesystem::path& path);

/// Replaces a reference that does not compile with another accepted solution, and notes that as an error.
void choose_working_reference(Problem& problem, const Tools& tools);

/// Gives every test its input, and its answer if there is a reference. Throws every fault of a stage at once.
void prepare_tests(Problem& problem, const TestJobs& jobs, Tools& tools, Executor& executor, Progress& progress);

/// Generous, since a reference may be a brute force.
Limits reference_limits(const Limits& problem);

}  // namespace gavel

#pragma once

#include "exec/workbench.hpp"

namespace gavel {

/// The job's program with its files in place, ready to start.
Launch prepare_program(const Job& job, Workbench& workbench);

/// Puts how the program ended into the outcome.
void record_end(const Job& job, const Launch& launch, const RunResult& result, Outcome& outcome);

/// Runs the job's program on its input, and returns a file that holds its output.
Fd run_program(const Job& job, Workbench& workbench, Outcome& outcome);

}  // namespace gavel

#pragma once

#include "exec/sandbox_pool.hpp"

namespace gavel {

/// The job's solution with its files in place, ready to start.
Launch prepare_solution(const TestJob& job, SandboxPool& sandboxes);

/// Puts how the program ended into the outcome.
void record_end(const Program& program, const Launch& launch, const RunResult& result, Outcome& outcome);
/// The same, with the count of instructions or the profile if the job asks for it.
void record_end(const TestJob& job, const Launch& launch, const RunResult& result, Outcome& outcome);

/// Runs the job's solution on its input, and returns a file that holds its output.
Fd run_solution(const TestJob& job, SandboxPool& sandboxes, Outcome& outcome);
void run_capture_job(const CaptureJob& job, SandboxPool& sandboxes, Outcome& outcome);
void run_tool_job(const ToolJob& job, SandboxPool& sandboxes, Outcome& outcome);

/// A run's standard error, in which the program's files have their names in the build.
std::string errors_of(const RunResult& result, const Launch& launch, const Program& program);

/// The content of a run's file: in memory if it is small, and else on the cache's disk.
Blob keep_file(Fd file, Cache& cache);
/// The files below a folder of the scratch folder.
std::vector<NamedBlob> read_scratch_files(const Sandbox& sandbox, const std::string& folder, Cache& cache);

}  // namespace gavel

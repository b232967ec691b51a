#pragma once

#include "exec/sandbox_pool.hpp"

namespace gavel {

/// Throws if valgrind is missing. `purpose` is for that message.
Toolchain find_valgrind(const std::string& purpose);

/// The solution under its language's profiler, ready to start.
Launch prepare_profiled(ProgramRun run, Policy policy, SandboxPool& sandboxes);

/// What the profiler found, once that run has ended.
std::vector<ProfileCost> read_profile(const Program& program, const Launch& launch);

}  // namespace gavel

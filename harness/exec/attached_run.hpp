#pragma once

#include "exec/sandbox_pool.hpp"

namespace gavel {

/// The solution never gets the job's own descriptors: its streams pass through the judge.
void run_attached(const AttachedJob& job, SandboxPool& sandboxes, Outcome& outcome);

}  // namespace gavel

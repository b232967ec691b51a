#pragma once

#include "exec/sandbox_pool.hpp"

namespace gavel {

/// Any failure of the judge's own becomes the outcome's `judge_error`. Throws Cancelled.
Outcome execute_job(const Job& job, SandboxPool& sandboxes, const Cancellation& cancellation);

}  // namespace gavel

#pragma once

#include "exec/workbench.hpp"

namespace gavel {

/// Builds, runs and checks. Any failure of the judge's own becomes the outcome's `judge_error`. Throws Cancelled.
Outcome carry_out(const Job& job, Workbench& workbench);

}  // namespace gavel

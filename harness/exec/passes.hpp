#pragma once

#include "exec/workbench.hpp"

namespace gavel {

struct LastPass {
    /// The job with that pass's input.
    Job job;
    Fd output;
    std::string dialogue{};
};

/// Runs and checks the job's program, again for as long as its checker or interactor asks for another pass. The outcome
/// has the most that any pass used.
LastPass run_passes(const Job& job, Workbench& workbench, Outcome& outcome);

}  // namespace gavel

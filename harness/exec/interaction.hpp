#pragma once

#include "exec/referee.hpp"

namespace gavel {

struct Interaction {
    Ruling ruling;
    /// What a testlib interactor wrote for the checker.
    Fd output;
    std::string dialogue;
};

/// Runs the job's program against its interactor. Puts how the program ended, and who decided first, in the outcome.
Interaction run_interaction(const Job& job, const std::vector<NamedBlob>& feedback, Workbench& workbench,
                            Outcome& outcome);

}  // namespace gavel

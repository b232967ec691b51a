#pragma once

#include "exec/workbench.hpp"

namespace gavel {

/// Like `Workbench::prepare`, but the run's instructions are counted: by the processor where the kernel allows that,
/// and else under valgrind.
Launch prepare_counted(const Program& program, const Limits& limits, Policy policy, Workbench& workbench);

/// The count, once that run has succeeded.
std::uint64_t counted_instructions(const Launch& launch, const ProcessFacts& facts);

}  // namespace gavel

#pragma once

#include "cli/arguments.hpp"
#include "model/problem.hpp"
#include "toolchain/program_loader.hpp"

namespace gavel {

struct Submissions {
    std::vector<Solution> solutions;
    Diagnostics warnings;
};

/// The sources that the SOURCE operands name. A folder means every submission in it, at any depth, but not the
/// problem's tests and checkers.
Submissions collect_submissions(const Arguments& arguments, const Problem& problem, const ProgramLoader& loader);

/// Throws unless each operand exists.
void require_existing(const Strings& paths);

/// The same, and none may be an archive.
void require_sources(const Strings& paths);

}  // namespace gavel

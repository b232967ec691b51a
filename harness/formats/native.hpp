#pragma once

#include "base/value.hpp"
#include "model/problem.hpp"

namespace gavel {

/// Whether the folder is testdata/<problem> in a problem set.
bool is_native_problem(const fs::path& folder);

/// Whether that problem has its folder in the set's solutions/.
bool has_native_solutions(const fs::path& folder);

/// Reads from that problem's problem.yaml the keys that a folder of tests may have too, and allows the others.
void read_native_settings(const Value& settings, const fs::path& folder, ProblemDefinition& problem);

ProblemDefinition load_native_problem(const fs::path& folder);

/// Scores the problem by the `groups` of its problem.yaml. Its tests must be in order, and its solutions found.
void add_native_groups(const Value& entries, ProblemDefinition& problem);

}  // namespace gavel

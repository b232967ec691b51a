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

/// Reads `validator` and `grader`, whose files are in the set's checkers/.
void read_native_programs(const Value& settings, const fs::path& root, ProblemDefinition& problem);

/// Lets a generator, a validator or a referee include the headers in the set's checkers/, generators/ and root.
void share_headers(const fs::path& root, ProgramSource& tool);

/// Scores the problem by the `groups` of its problem.yaml. Its tests must be in order, and its solutions found.
void add_native_groups(const Value& entries, ProblemDefinition& problem);

/// Holds a test to the spec of a group of a problem set, and tells the validators of the group.
void put_in_group(const Group& group, TestSettings& test);

}  // namespace gavel

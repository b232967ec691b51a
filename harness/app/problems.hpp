#pragma once

#include "app/session.hpp"
#include "judge/failing_case.hpp"
#include "judge/prepare.hpp"

namespace gavel {

/// Throws unless each path exists.
void require_existing(const std::vector<fs::path>& paths);
/// The same for the submissions that are on disk, none of which may be an archive.
void require_sources(const std::vector<Submission>& submissions);

/// A definition with a request's overrides. Its solutions are only the files that are programs, and the first accepted
/// one is its reference if its format has no other.
ProblemDefinition with_overrides(ProblemDefinition problem, const ProblemOverrides& overrides,
                                 const ProgramLoader& loader);

/// The chosen problem with the overrides. `options` gets the tests that stand in place of its own, if any do.
ProblemDefinition load_chosen_problem(const ProblemChoice& choice, const Submission& first,
                                      const ProblemOverrides& overrides, Session& session, PreparationOptions& options);

/// From the problem's tests, its statement, and how the submissions and the reference read their input.
InferredSpec infer_spec_of(const ProblemDefinition& problem, const StatementChoice& statement,
                           const std::vector<Submission>& submissions, bool wants_bounds = true);

/// The problem's own spec, or else one that is inferred from the test and the smallest others. The arguments must
/// outlive it.
SpecFinder spec_finder(const ProblemDefinition& problem, const std::vector<Submission>& submissions);

/// For a request that makes its own inputs: no tests, and of the settings beside the source only its flags.
ProblemDefinition problem_without_tests(const Submission& first, const ProblemOverrides& overrides,
                                        const ProgramLoader& loader);

/// Leaves the options with just the tests of those names, if there are any.
void select_tests(const Strings& only, const ProblemDefinition& problem, PreparationOptions& options);

/// With the problem's flags, and then these.
ProgramSource with_flags_of(const ProblemDefinition& problem, ProgramSource source, const Strings& flags);
ProgramSource with_flags(ProgramSource source, const Strings& flags);

/// The submissions as they are judged on the problem: built as its format says, kept from the jury's code, and with
/// each folder replaced by the programs in it.
std::vector<Submission> collect_submissions(const std::vector<Submission>& given, const ProblemDefinition& problem,
                                            const Strings& flags, const ProgramLoader& loader, Diagnostics& warnings);

/// Tells of the faults in the problem's files, and prepares it. Throws if the submissions could read its answers.
PreparedProblem prepare_for(const std::vector<Submission>& submissions, const ProblemDefinition& problem,
                            const PreparationOptions& options, Session& session);

}  // namespace gavel

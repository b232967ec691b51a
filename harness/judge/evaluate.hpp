#pragma once

#include "base/progress.hpp"
#include "judge/contender.hpp"
#include "judge/test_jobs.hpp"

namespace gavel {

/// Builds the contenders. One that does not build gets CE or JE.
void build_contenders(std::vector<Contender>& contenders, Executor& executor, Progress& progress);

/// Whether a test is still worth running, given the results so far. Once false for some results, it must stay false
/// as others come in.
using TestFilter = std::function<bool(const Contender&, std::size_t test)>;

bool nothing_failed_before(const Contender& contender, std::size_t test);

/// Runs each contender, under its result's limits, on the tests that the filter wants, those named in `first` first.
/// The rest are SKIPPED, even if they happened to run, so that they do not depend on the number of jobs. A JE is never
/// dropped. If this throws, the results that are there are final.
void run_tests(std::vector<Contender>& contenders, const Problem& problem, const TestJobs& jobs,
               const TestFilter& wanted, Executor& executor, Progress& progress, const Strings& first = {});

/// Whether the contender has a final result for every test that the filter wants.
bool is_judged_in_full(const Contender& contender, const TestFilter& wanted);

TestResult test_result(const Outcome& outcome, const Limits& limits, const Program& program);

}  // namespace gavel

#pragma once

#include "base/progress.hpp"
#include "judge/contender.hpp"
#include "judge/test_jobs.hpp"

namespace gavel {

/// Reruns the first failure of each solution that is not as expected, where that can show more: a crash with
/// sanitizers, and an interaction with its dialogue recorded. The verdict stands whatever the rerun does.
void diagnose_failures(std::vector<Contender>& contenders, const Problem& problem, const TestJobs& jobs,
                       Executor& executor, Progress& progress);

/// The same for one result, which `job` gave.
void diagnose_failure(TestResult& result, const Job& job, const Language& language, Executor& executor);

}  // namespace gavel

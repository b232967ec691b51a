#pragma once

#include "judge/judgement.hpp"

namespace gavel {

/// What a sanitizer's report says went wrong and where, such as "index 9067 out of bounds at bfs.cpp:41".
std::optional<std::string> sanitizer_finding(const std::string& errors, const Program& program);

/// Reruns the first failure of each solution that is not as expected, where that can show more: a crash with
/// sanitizers, and an interaction with its dialogue recorded. The verdict stands whatever the rerun does.
void diagnose_failures(std::vector<Judgement>& judgements, const PreparedProblem& problem, const Context& context);
/// Runs interactive tests again to record their dialogues, which would have slowed the first run: all of a verbose
/// judgement's, and the first few failures of any other.
void record_dialogues(std::vector<Judgement>& judgements, const PreparedProblem& problem, const Context& context);

/// Diagnoses one result, which `job` gave.
void diagnose_failure(TestResult& result, const TestJob& job, const Context& context);

}  // namespace gavel

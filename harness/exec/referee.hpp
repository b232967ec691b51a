#pragma once

#include "check/protocol.hpp"
#include "exec/sandbox_pool.hpp"

namespace gavel {

/// The files in a referee's feedback folder, which last from one pass to the next.
using Feedback = std::vector<NamedBlob>;

/// A referee's decision, with its feedback if the test has passes.
struct Ruling {
    CheckResult result;
    Feedback feedback{};
};

/// Never CRLF: that is a trial for solutions alone.
TextSource input_for_referee(const TestData& data);
/// Empty if there is no answer.
TextSource answer_of(const TestData& data);

/// A checker or interactor with the test's input and answer in its folder, ready to start.
Launch prepare_referee(const Referee& referee, const TestData& data, const Feedback& feedback, SandboxPool& sandboxes);
CheckResult read_decision(const Referee& referee, const Launch& launch, const RunResult& result,
                          const std::string& role);
Feedback read_feedback(const TestJob& job, const Launch& launch, SandboxPool& sandboxes);

/// Judges an output with the job's checkers, or else its comparator. Nothing if there is nothing to check against.
std::optional<Ruling> check_output(const TestJob& job, int output, const Feedback& feedback, SandboxPool& sandboxes);
CheckResult run_check_job(const CheckJob& job, SandboxPool& sandboxes);

}  // namespace gavel

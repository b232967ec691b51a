#include "exec/execute.hpp"

#include <algorithm>

#include "base/overloaded.hpp"
#include "check/compare.hpp"
#include "check/excerpt.hpp"
#include "exec/attached_run.hpp"
#include "exec/interaction.hpp"
#include "exec/program_run.hpp"
#include "model/verdict.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t max_hinted_bytes = 4 * mib;
constexpr std::size_t shown_error_bytes = 1000;
constexpr int max_attempts = 4;

/// Both may give points, and the lower counts.
void add_interactors_points(const CheckResult& interactor, CheckResult& checker) {
    if (checker.decision != CheckResult::Decision::accepted) return;
    const auto lower = [](std::optional<double> a, std::optional<double> b) {
        return a && b ? std::min(a, b) : a ? a : b;
    };
    checker.score = lower(checker.score, interactor.score);
    checker.score_multiplier = lower(checker.score_multiplier, interactor.score_multiplier);
}

Pass run_pass(const TestJob& job, const Feedback& feedback, SandboxPool& sandboxes, Outcome& outcome) {
    Pass pass = job.interactor ? run_interaction(job, feedback, sandboxes, outcome)
                               : Pass{{}, run_solution(job, sandboxes, outcome)};
    const bool is_decided =
        pass.ruling && (job.checkers.empty() || pass.ruling->result.decision != CheckResult::Decision::accepted);
    if (is_decided || !ran_to_its_end(outcome, job.run.limits)) return pass;
    outcome.interactor_first = false;
    std::optional<Ruling> checked = check_output(job, pass.output.get(), feedback, sandboxes);
    if (pass.ruling && checked) add_interactors_points(pass.ruling->result, checked->result);
    pass.ruling = std::move(checked);
    return pass;
}

/// The limits hold for each pass, so the most that any used counts.
void add_earlier_pass(const ProcessFacts& earlier, ProcessFacts& run) {
    run.cpu = std::max(run.cpu, earlier.cpu);
    run.wall = std::max(run.wall, earlier.wall);
    run.memory_bytes = std::max(run.memory_bytes, earlier.memory_bytes);
    run.instructions += earlier.instructions;
    run.was_paused |= earlier.was_paused;
}

/// Runs and checks for as long as a referee asks for another pass. Leaves the last pass's input in the job.
Pass run_passes(TestJob& job, SandboxPool& sandboxes, Outcome& outcome) {
    Feedback feedback;
    for (int number = 1;; ++number) {
        const ProcessFacts earlier = std::exchange(outcome, {}).run;
        Pass pass = run_pass(job, feedback, sandboxes, outcome);
        add_earlier_pass(earlier, outcome.run);
        if (!pass.ruling) return pass;
        outcome.check = pass.ruling->result;
        feedback = std::move(pass.ruling->feedback);
        if (feedback.empty()) return pass;
        const bool passed = verdict_of(outcome, job.run.limits) == Verdict::AC;
        if (!passed && outcome.check->decision == CheckResult::Decision::accepted) return pass;
        const CheckerProtocol& protocol = protocol_of(job.interactor ? *job.interactor : job.checkers.back());
        const std::optional<Blob> next = protocol.take_next_input(feedback, *outcome.check, number, job.max_passes);
        if (!next || !passed) return pass;
        job.data.input = *next;
        job.data.line_ends = LineEnds::raw;
    }
}

void show_in_full(const TestJob& job, const Pass& pass, const Outcome& outcome, Evidence& evidence) {
    const std::optional<Difference> difference = outcome.check ? outcome.check->difference : std::nullopt;
    TextSource input = input_for_referee(job.data), answer = answer_of(job.data);
    FdReader output(pass.output.get());
    evidence.input = whole_excerpt(input).value_or(evidence.input);
    evidence.output = whole_excerpt(output, difference ? std::optional(difference->output_offset) : std::nullopt)
                          .value_or(evidence.output);
    if (evidence.answer)
        evidence.answer = whole_excerpt(answer, difference ? std::optional(difference->answer_offset) : std::nullopt)
                              .value_or(*evidence.answer);
    evidence.errors = outcome.errors;
}

Evidence gather_evidence(const TestJob& job, const Pass& pass, const Outcome& outcome) {
    const std::optional<Difference> difference = outcome.check ? outcome.check->difference : std::nullopt;
    TextSource input = input_for_referee(job.data), answer = answer_of(job.data);
    FdReader output(pass.output.get());
    Evidence evidence{take_excerpt(input),
                      take_excerpt(output, difference ? std::optional(difference->output_offset) : std::nullopt)};
    evidence.interactive = job.interactor.has_value();
    evidence.dialogue = pass.dialogue;
    if (job.data.answer)
        evidence.answer = take_excerpt(answer, difference ? std::optional(difference->answer_offset) : std::nullopt);
    evidence.errors = outcome.errors.substr(outcome.errors.size() - std::min(outcome.errors.size(), shown_error_bytes));
    if (difference && !outcome.thread_crashed &&
        std::max(size_of(pass.output.get()), job.data.answer->size()) <= max_hinted_bytes) {
        TextSource whole_answer = answer_of(job.data);
        evidence.hint = wrong_answer_hint(job.comparator, read_all(pass.output), read_all(whole_answer));
    }
    if (job.shows_in_full) show_in_full(job, pass, outcome, evidence);
    return evidence;
}

void run_test_job(TestJob job, SandboxPool& sandboxes, Outcome& outcome) {
    using enum TestJob::Keep;
    Pass pass = run_passes(job, sandboxes, outcome);
    const bool failed = is_failure(verdict_of(outcome, job.run.limits));
    if (job.keep == evidence || job.keep == dialogue || (job.keep == evidence_of_failure && failed))
        outcome.evidence = std::make_shared<const Evidence>(gather_evidence(job, pass, outcome));
    if (job.keep == output && !failed) outcome.output = keep_file(std::move(pass.output), sandboxes.builder().cache());
    if (outcome.run.succeeded() && !outcome.thread_crashed) outcome.errors.clear();
}

/// One try at a job.
struct Attempt {
    Outcome outcome;
    bool failed = true;
    /// Whether something that has passed may have caused the failure.
    bool is_worth_repeating = false;
};

Attempt run_job(const Job& job, SandboxPool& sandboxes) {
    Outcome outcome;
    Limits limits;
    const auto builds = [&](const ProgramPtr& program) {
        outcome.compile_error = sandboxes.build(*program)->compile_error;
        return !outcome.compile_error;
    };
    std::visit(Overloaded{[&](const BuildJob& build) {
                              if (build.is_one_of_many) sandboxes.precompile_for(*build.program);
                              if (builds(build.program)) outcome.warnings = sandboxes.build(*build.program)->warnings();
                          },
                          [&](const AttachedJob& attached) {
                              limits = attached.test.run.limits;
                              if (builds(attached.test.run.program)) run_attached(attached, sandboxes, outcome);
                          },
                          [&](const CaptureJob& capture) {
                              limits = capture.test.run.limits;
                              if (builds(capture.test.run.program)) run_capture_job(capture, sandboxes, outcome);
                          },
                          [&](const ToolJob& tool) {
                              limits = tool.run.limits;
                              if (builds(tool.run.program)) run_tool_job(tool, sandboxes, outcome);
                          },
                          [&](const TestJob& test) {
                              limits = test.run.limits;
                              if (builds(test.run.program)) run_test_job(test, sandboxes, outcome);
                          },
                          [&](const CheckJob& check) { outcome.check = run_check_job(check, sandboxes); },
                          [&](const PrecompileJob& header) { sandboxes.precompile(header); }},
               job);
    const Verdict verdict = verdict_of(outcome, limits);
    if (is_failure(verdict)) sandboxes.require_disk_space();
    const bool timed_out_in_a_pause = verdict == Verdict::TLE && outcome.run.was_paused;
    return {std::move(outcome), is_failure(verdict), timed_out_in_a_pause};
}

Attempt judge_failed(SandboxPool& sandboxes, const std::string& message, int error_code = 0) {
    sandboxes.reset();
    sandboxes.builder().forget_toolchains();
    const bool is_disk = error_code == ENOSPC || error_code == EDQUOT || error_code == EROFS || error_code == EIO;
    // The cache may have been deleted while it was being added to.
    return {{.judge_error = message, .machine_is_unfit = is_disk}, true, error_code == ENOENT};
}

Attempt attempt(const Job& job, SandboxPool& sandboxes) {
    try {
        return run_job(job, sandboxes);
    } catch (const Cancelled&) {
        sandboxes.reset();
        throw;
    } catch (const SystemError& error) {
        return judge_failed(sandboxes, one_line(error.faults().front()), error.code());
    } catch (const Error& error) {
        return judge_failed(sandboxes, one_line(error.faults().front()));
    } catch (const fs::filesystem_error& error) {
        return judge_failed(sandboxes, error.what(), error.code().value());
    } catch (const std::exception& error) {
        return judge_failed(sandboxes, error.what());
    }
}

}  // namespace

Outcome execute_job(const Job& job, SandboxPool& sandboxes, const Cancellation& cancellation) {
    for (int number = 1;; ++number) {
        cancellation.throw_if_requested();
        sandboxes.begin_job(cancellation);
        Attempt last = attempt(job, sandboxes);
        if (last.failed && sandboxes.forget_damaged_builds())
            last = {{.judge_error = "the cache keeps being deleted or changed during the run"}, true, true};
        // What an attached run has read and printed cannot be taken back.
        if (!last.is_worth_repeating || number == max_attempts || std::holds_alternative<AttachedJob>(job))
            return std::move(last.outcome);
    }
}

}  // namespace gavel

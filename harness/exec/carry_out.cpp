#include "exec/carry_out.hpp"

#include <filesystem>

#include "check/excerpt.hpp"
#include "check/hints.hpp"
#include "exec/passes.hpp"
#include "exec/referee.hpp"
#include "exec/solution_run.hpp"
#include "exec/test_files.hpp"
#include "model/verdict.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t max_hinted_bytes = 4 * mib;
constexpr int max_attempts = 4;
constexpr std::size_t shown_error_bytes = 1000;

std::shared_ptr<const Evidence> gather_evidence(const LastPass& pass, const Outcome& outcome) {
    const Job& job = pass.job;
    const int output = pass.output.get();
    const Difference* difference = outcome.check && outcome.check->difference ? &*outcome.check->difference : nullptr;
    TextSource input = input_for_referee(job), answer = answer_of(job);
    FdReader found(output);
    Evidence evidence{take_excerpt(input),
                      take_excerpt(found, difference ? std::optional(difference->output_offset) : std::nullopt)};
    evidence.interactive = job.interactor.has_value();
    evidence.dialogue = pass.dialogue;
    if (job.answer)
        evidence.answer = take_excerpt(answer, difference ? std::optional(difference->answer_offset) : std::nullopt);
    evidence.errors = outcome.errors.substr(outcome.errors.size() - std::min(outcome.errors.size(), shown_error_bytes));
    if (difference && !outcome.thread_crashed && size_of(output) <= max_hinted_bytes &&
        job.answer->size() <= max_hinted_bytes) {
        FdReader whole_output(output);
        TextSource whole_answer = answer_of(job);
        evidence.hint = wrong_answer_hint(job.comparator, read_all(whole_output), read_all(whole_answer));
    }
    return std::make_shared<const Evidence>(std::move(evidence));
}

Outcome build_run_and_check(const Job& job, Workbench& workbench) {
    Outcome outcome;
    if (job.given_output) {
        const Fd given = sealed_memory_file(*job.given_output->open());
        if (auto ruling = check_output(job, given.get(), {}, workbench)) outcome.check = std::move(ruling->result);
        return outcome;
    }
    outcome.compile_error = workbench.build(*job.program)->compile_error;
    if (outcome.compile_error || job.build_only) return outcome;

    LastPass pass = run_passes(job, workbench, outcome);
    const Verdict verdict = verdict_of(outcome, job.limits);

    if (job.show_always || job.record_dialogue || (is_failure(verdict) && !job.is_tool && !job.warm))
        outcome.evidence = gather_evidence(pass, outcome);
    if (job.keep_output && !is_failure(verdict)) outcome.output = keep_file(std::move(pass.output), workbench.cache());
    if (outcome.run.succeeded() && !outcome.thread_crashed && !job.keep_errors) outcome.errors.clear();
    return outcome;
}

/// A job's outcome, and whether something that has passed may have spoiled it.
struct Attempt {
    Outcome outcome;
    bool is_worth_repeating = false;
};

Attempt failed_system_call(const std::string& message, int code) {
    const bool is_disk = code == ENOSPC || code == EDQUOT || code == EROFS || code == EIO;
    // The cache may have been deleted while it was being added to.
    return {{.judge_error = message, .machine_is_unfit = is_disk}, code == ENOENT};
}

Attempt attempt(const Job& job, Workbench& workbench) {
    try {
        Outcome outcome = build_run_and_check(job, workbench);
        const Verdict verdict = verdict_of(outcome, job.limits);
        if (is_failure(verdict)) workbench.require_disk_space();
        const bool timed_out_in_a_pause = verdict == Verdict::TLE && outcome.run.was_paused;
        return {std::move(outcome), timed_out_in_a_pause};
    } catch (const Cancelled&) {
        workbench.reset();
        throw;
    } catch (const SystemError& error) {
        workbench.reset();
        return failed_system_call(one_line(error.faults().front()), error.code());
    } catch (const Error& error) {
        workbench.reset();
        return {{.judge_error = one_line(error.faults().front())}};
    } catch (const std::filesystem::filesystem_error& error) {
        workbench.reset();
        return failed_system_call(error.what(), error.code().value());
    } catch (const std::exception& error) {
        workbench.reset();
        return {{.judge_error = error.what()}};
    }
}

}  // namespace

Outcome carry_out(const Job& job, Workbench& workbench) {
    for (int number = 1;; ++number) {
        workbench.begin_job();
        Attempt last = attempt(job, workbench);
        const bool failed = is_failure(verdict_of(last.outcome, job.limits));
        if (failed && workbench.forget_damaged_builds())
            last = {{.judge_error = "the cache keeps being deleted or changed during the run"}, true};
        if (!last.is_worth_repeating || number == max_attempts) return std::move(last.outcome);
    }
}

}  // namespace gavel

#include "exec/carry_out.hpp"

#include "check/excerpt.hpp"
#include "check/hints.hpp"
#include "exec/passes.hpp"
#include "exec/referee.hpp"
#include "exec/solution_run.hpp"
#include "exec/test_files.hpp"
#include "model/verdict.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t max_hinted_bytes = 4 * mib, max_output_in_memory = 16 * kib;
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
    if (difference && size_of(output) <= max_hinted_bytes && job.answer->size() <= max_hinted_bytes) {
        FdReader whole_output(output);
        TextSource whole_answer = answer_of(job);
        evidence.hint = wrong_answer_hint(job.comparator, read_all(whole_output), read_all(whole_answer));
    }
    return std::make_shared<const Evidence>(std::move(evidence));
}

Blob keep(int output, Cache& cache) {
    FdReader reader(output);
    return size_of(output) <= max_output_in_memory ? Blob::from_bytes(read_all(reader)) : cache.spill(reader);
}

Outcome build_run_and_check(const Job& job, Workbench& workbench) {
    Outcome outcome;
    if (job.given_output) {
        const Fd given = sealed_memory_file(*job.given_output->open());
        if (auto ruling = check_output(job, given.get(), {}, workbench)) outcome.check = std::move(ruling->result);
        return outcome;
    }
    outcome.compile_error = workbench.build(*job.program).compile_error;
    if (outcome.compile_error || job.build_only) return outcome;

    const LastPass pass = run_passes(job, workbench, outcome);
    const Verdict verdict = verdict_of(outcome, job.limits);
    if (job.keep_output && !is_failure(verdict)) outcome.output = keep(pass.output.get(), workbench.cache());
    if (job.show_always || job.record_dialogue || (is_failure(verdict) && !job.is_tool && !job.warm))
        outcome.evidence = gather_evidence(pass, outcome);
    if (outcome.run.succeeded() && !job.keep_errors) outcome.errors.clear();
    return outcome;
}

}  // namespace

Outcome carry_out(const Job& job, Workbench& workbench) {
    try {
        return build_run_and_check(job, workbench);
    } catch (const Cancelled&) {
        workbench.reset();
        throw;
    } catch (const Error& error) {
        workbench.reset();
        return {.judge_error = one_line(error.faults().front())};
    } catch (const std::exception& error) {
        workbench.reset();
        return {.judge_error = error.what()};
    }
}

}  // namespace gavel

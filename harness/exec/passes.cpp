#include "exec/passes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "exec/interaction.hpp"
#include "exec/solution_run.hpp"
#include "model/verdict.hpp"

namespace gavel {
namespace {

using Decision = CheckResult::Decision;

/// Both may give points, and the lower counts.
void add_interactors_points(const CheckResult& interactor, CheckResult& checker) {
    if (checker.decision != Decision::accepted) return;
    const auto lower = [](std::optional<double> a, std::optional<double> b) {
        return a && b ? std::min(a, b) : a ? a : b;
    };
    checker.score = lower(checker.score, interactor.score);
    checker.score_multiplier = lower(checker.score_multiplier, interactor.score_multiplier);
}

std::optional<Ruling> run_pass(LastPass& pass, const std::vector<NamedBlob>& feedback, Workbench& workbench,
                               Outcome& outcome) {
    const Job& job = pass.job;
    std::optional<Ruling> ruling;
    if (job.interactor) {
        Interaction interaction = run_interaction(job, feedback, workbench, outcome);
        pass.output = std::move(interaction.output);
        pass.dialogue = std::move(interaction.dialogue);
        ruling = std::move(interaction.ruling);
        if (job.checkers.empty() || ruling->result.decision != Decision::accepted) return ruling;
    } else {
        pass.output = run_program(job, workbench, outcome);
    }
    if (!ran_to_its_end(outcome, job.limits)) return ruling;
    outcome.interactor_first = false;
    std::optional<Ruling> checked = check_output(job, pass.output.get(), feedback, workbench);
    if (ruling && checked) add_interactors_points(ruling->result, checked->result);
    return checked;
}

std::optional<Blob> take_next_input(std::vector<NamedBlob>& feedback) {
    const auto found = std::find_if(feedback.begin(), feedback.end(),
                                    [](const NamedBlob& file) { return file.name == "nextpass.in"; });
    if (found == feedback.end()) return std::nullopt;
    Blob input = found->content;
    feedback.erase(found);
    return input;
}

}  // namespace

LastPass run_passes(const Job& job, Workbench& workbench, Outcome& outcome) {
    LastPass pass{job, {}};
    std::vector<NamedBlob> feedback;
    for (int number = 1;; ++number) {
        const ProcessFacts earlier = outcome.run;
        outcome = {};
        std::optional<Ruling> ruling = run_pass(pass, feedback, workbench, outcome);
        outcome.run.cpu = std::max(outcome.run.cpu, earlier.cpu);
        outcome.run.wall = std::max(outcome.run.wall, earlier.wall);
        outcome.run.memory_bytes = std::max(outcome.run.memory_bytes, earlier.memory_bytes);
        outcome.run.instructions += earlier.instructions;
        outcome.run.was_paused |= earlier.was_paused;
        if (!ruling) return pass;
        outcome.check = std::move(ruling->result);
        feedback = std::move(ruling->feedback);
        const std::optional<Blob> next = take_next_input(feedback);
        if (next && outcome.check->decision == Decision::wrong)
            throw Error("the output validator both rejected a pass and asked for another");
        if (!next || verdict_of(outcome, job.limits) != Verdict::AC) return pass;
        if (number == job.max_passes)
            throw Error(fmt::format("the output validator asks for more than {} passes", number),
                        "raise limits.validation_passes");
        pass.job.input = *next;
        pass.job.line_ends = LineEnds::raw;
    }
}

}  // namespace gavel

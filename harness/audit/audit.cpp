#include "audit/audit.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "audit/mutants.hpp"
#include "audit/probes.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "judge/evaluate.hpp"
#include "stress/stress.hpp"

namespace gavel {
namespace {

using FindingKind = AuditFinding::Kind;

/// The shares of the time. The mutants have the rest.
constexpr double disagreement_share = 0.2, slowest_share = 0.2;
/// Of the mutants' time, for running them on the tests. Searching for inputs has the rest.
constexpr double testing_share = 0.55;
constexpr std::size_t most_survivors_at_once = 12;

Duration part_of(Duration time, double share) {
    return from_seconds(to_seconds(time) * share);
}

/// One audit of one problem.
class Audit {
public:
    Audit(const ProblemDefinition& definition, const PreparedProblem& problem,
          const std::optional<InferredSpec>& inferred, const AuditOptions& options, const Context& context,
          const FindingSink& report)
        : definition_(definition),
          problem_(problem),
          inferred_(inferred),
          options_(options),
          context_(context),
          report_(report),
          quiet_{context.loader, context.executor, context.cache, context.cancellation, context.progress, ignored_},
          searched_(problem) {}

    void run(MutantCounts& counts) {
        judge_accepted();
        if (has_all_validators()) probe_validators(problem_, inferred_, options_.seed, context_, report_);
        if (accepted_.empty())
            throw ProblemError("no accepted solution passes the tests, so there is none to audit with",
                               definition_.advice.add_solution, definition_.folder);
        probe_checkers(definition_, problem_, accepted_.front().built, context_, report_);
        if (!choose_inputs()) return;
        const auto deadline = Clock::now() + options_.time;
        if (accepted_.size() > 1) search_accepted(false, part_of(options_.time, disagreement_share));
        search_accepted(true, part_of(options_.time, slowest_share));
        const Duration least = part_of(options_.time, 1 - disagreement_share - slowest_share);
        search_mutants(Clock::now() + std::max(least, std::chrono::duration_cast<Duration>(deadline - Clock::now())),
                       counts);
    }

private:
    bool has_all_validators() const {
        return !problem_.validators.empty() && problem_.validators.size() == definition_.validators.size();
    }

    void judge_accepted() {
        std::ranges::copy_if(definition_.solutions, std::back_inserter(submissions_),
                             [](const Submission& each) { return each.promise.is_accepted(); });
        std::vector<Judgement> judgements = begin_judgements(submissions_, problem_, false, context_.loader);
        build_programs(judgements, context_);
        run_tests(judgements, problem_, nothing_failed_before, context_);
        for (Judgement& judgement : judgements) {
            if (judgement.can_run() && judgement.failed.empty())
                accepted_.push_back(std::move(judgement));
            else
                context_.warn("this is left out, since it does not pass the tests", "see gavel judge",
                              judgement.built.source);
        }
        const auto is_reference = [&](const Judgement& each) { return each.built.id == problem_.reference->id; };
        const bool is_sound =
            problem_.reference && (definition_.reference_is_named || std::ranges::any_of(accepted_, is_reference));
        if (!is_sound && !accepted_.empty() && problem_.needs_answers()) searched_.reference = accepted_.front().built;
    }

    /// Returns whether there is a way to make inputs that are surely legal.
    bool choose_inputs() {
        if (problem_.input_spec) return true;
        if (inferred_ && (has_all_validators() || inferred_->guesses.empty())) {
            searched_.input_spec = inferred_->text;
            rests_on_inference_ = !has_all_validators();
            searched_.generators.clear();
            return true;
        }
        if (problem_.generators.empty())
            context_.warn("no inputs were searched, since nothing tells which are legal",
                          definition_.advice.add_input_rules + ", or make its validators run", definition_.folder);
        return !problem_.generators.empty();
    }

    std::vector<StressFailure> search(const std::vector<Submission>& submissions, bool seeks_slowest, Duration time) {
        constexpr int shrinking_divisor = 30;
        constexpr std::chrono::seconds least_shrinking_time(2);
        const TemporaryFolder scratch = context_.cache.make_temporary_folder();
        // As under an inferred spec, an input that the reference fails on is passed over.
        StressOptions options{
            .seed = options_.seed + searches_++,
            .budget = {std::nullopt, time},
            .slowest = seeks_slowest,
            .inferred = InferredSpec(),
            .uses_instruments = false,
            .shrinking_time = std::max<Duration>(options_.time / shrinking_divisor, least_shrinking_time),
            .out = scratch.path()};
        for (const Test* test : tests_to_probe(problem_)) options.examples.push_back(decode_text(test->input.read()));
        StressResult result;
        try {
            stress_submissions(searched_, submissions, options, quiet_, result);
        } catch (const Cancelled&) {
            if (result.failures.empty()) throw;
        } catch (const ProblemError& error) {
            if (cut_short_.insert(error.what()).second)
                context_.warn(std::string("a search was cut short: ") + error.what(), "give the problem a spec",
                              definition_.folder);
        }
        std::erase_if(result.failures,
                      [](const StressFailure& failure) { return failure.result.verdict == Verdict::CE; });
        return result.failures;
    }

    /// Nothing if no other accepted solution can give one.
    std::optional<Blob> answer_for(const StressFailure& failure) const {
        if (failure.answer) return failure.answer;
        if (!searched_.reference) return Blob();
        const Test test{TestSettings(), Blob::from_bytes(failure.input)};
        std::vector<BuiltProgram> writers{*searched_.reference};
        for (const Judgement& each : accepted_)
            if (each.built.id != failure.path && each.built.id != writers.front().id) writers.push_back(each.built);
        for (const BuiltProgram& writer : writers) {
            const Outcome outcome = confirming_.run_one(answer_job(searched_, test, writer));
            if (ran_to_its_end(outcome, writer.limits)) return outcome.output;
        }
        return std::nullopt;
    }

    /// Under an inferred spec, an input that no accepted solution can answer most likely breaks a rule of the
    /// statement.
    void report_unanswered(const StressFailure& failure) {
        if (accepted_.size() < 2 || problem_.validators.empty() || std::exchange(has_unanswered_input_, true)) return;
        report_({FindingKind::validator, problem_.validators.front().built.id,
                 "it accepts an input on which every accepted solution fails, so either it or they miss a case",
                 failure.input});
    }

    void report_found(AuditFinding finding) const {
        finding.is_surely_legal = !rests_on_inference_;
        if (rests_on_inference_)
            finding.message +=
                "\nno validator has checked this input, so check it, and the inferred spec: " + inferred_->text;
        report_(std::move(finding));
    }

    void search_accepted(bool seeks_slowest, Duration time) {
        std::vector<Submission> submissions;
        for (const Submission& submission : submissions_) {
            const std::string id = shown_path(submission.source.path);
            const bool passes =
                std::ranges::any_of(accepted_, [&](const Judgement& each) { return each.built.id == id; });
            if (passes && !broken_.contains(id) &&
                (seeks_slowest || !searched_.reference || id != searched_.reference->id))
                submissions.push_back(submission);
        }
        if (submissions.empty()) return;
        for (const StressFailure& failure : search(submissions, seeks_slowest, time)) {
            const Verdict verdict = failure.result.verdict;
            const bool differs = (verdict == Verdict::WA || verdict == Verdict::PE) && searched_.reference;
            const std::optional<Blob> answer = answer_for(failure);
            if (!answer && verdict != Verdict::TLE && !problem_.input_spec && searched_.input_spec) {
                report_unanswered(failure);
                continue;
            }
            broken_.insert(failure.path);
            report_found(
                {.kind = verdict == Verdict::TLE ? FindingKind::slow : FindingKind::disagreement,
                 .path = failure.path,
                 .message = fmt::format("it gets {}{}: {}", verdict_name(verdict),
                                        differs ? " against " + searched_.reference->id : "", failure.result.message),
                 .input = failure.input,
                 .answer = answer,
                 .evidence = failure.result.evidence});
        }
        context_.cancellation.throw_if_requested();
    }

    /// Whether the fault is the change's: the original passes with ease, and so does another accepted solution.
    bool is_due_to_change(const Mutant& mutant, const Test& test) const {
        const auto passes = [&](const BuiltProgram& solution, double share_of_limit) {
            const Outcome outcome = confirming_.run_one(test_job(searched_, test, solution));
            return verdict_of(outcome, solution.limits) == Verdict::AC &&
                   outcome.run.cpu <= part_of(solution.limits.time, share_of_limit);
        };
        const auto is_other = [&](const Judgement& each) {
            return &each != mutant.original && !broken_.contains(each.built.id);
        };
        const auto other = std::ranges::find_if(accepted_, is_other);
        return passes(mutant.original->built, 0.5) && (other == accepted_.end() || passes(other->built, 1));
    }

    void expose(const std::vector<Mutant>& survivors, Duration time, MutantCounts& counts) {
        std::vector<Submission> submissions;
        submissions.reserve(survivors.size());
        for (const Mutant& mutant : survivors) submissions.push_back(mutant.submission);
        for (const StressFailure& failure : search(submissions, false, time)) {
            const Mutant& mutant =
                *std::ranges::find(survivors, failure.path, [](const Mutant& each) { return each.submission.id; });
            const std::optional<Blob> answer = answer_for(failure);
            if (failure.is_flaky || !answer || !is_due_to_change(mutant, {{}, Blob::from_bytes(failure.input), answer}))
                continue;
            ++counts.exposed;
            report_found({.kind = FindingKind::mutant,
                          .path = mutant.original->built.id,
                          .message = fmt::format("with line {} as `{}` it passes every test, but gets {} on this input",
                                                 mutant.change.number, mutant.change.after,
                                                 verdict_name(failure.result.verdict)),
                          .input = failure.input,
                          .answer = answer,
                          .change = mutant.change,
                          .evidence = failure.result.evidence});
        }
        context_.cancellation.throw_if_requested();
    }

    void search_mutants(Clock::time_point deadline, MutantCounts& counts) {
        MutantTester tester(problem_, accepted_, options_.seed, quiet_);
        const auto time_left = [&] { return std::chrono::duration_cast<Duration>(deadline - Clock::now()); };
        const Duration least_search = part_of(time_left(), 0.1);
        while (tester.has_more() && time_left() > least_search) {
            const auto start = Clock::now(), end_of_testing = start + part_of(time_left(), testing_share);
            std::vector<Mutant> survivors;
            while (tester.has_more() && Clock::now() < end_of_testing && survivors.size() < most_survivors_at_once)
                append(survivors, tester.test_some(counts));
            // The search gets as long as the testing had, unless it is the last.
            const Duration spent = std::chrono::duration_cast<Duration>(Clock::now() - start);
            if (!survivors.empty())
                expose(survivors,
                       std::max(tester.has_more() ? std::min(spent, time_left()) : time_left(), least_search), counts);
        }
    }

    const ProblemDefinition& definition_;
    const PreparedProblem& problem_;
    const std::optional<InferredSpec>& inferred_;
    const AuditOptions& options_;
    const Context& context_;
    const FindingSink& report_;
    /// The searches' remarks are about their own workings.
    Diagnostics ignored_;
    const Context quiet_;
    /// Failures that a search had found when it was interrupted are still confirmed.
    Cancellation never_;
    const Context confirming_{context_.loader, context_.executor, context_.cache, never_, context_.progress, ignored_};
    /// With the spec and the reference that the searches use.
    PreparedProblem searched_;
    std::vector<Submission> submissions_;
    std::vector<Judgement> accepted_;
    /// The accepted solutions that have a finding.
    std::set<std::string> broken_;
    std::set<std::string> cut_short_;
    bool rests_on_inference_ = false;
    std::uint64_t searches_ = 0;
    bool has_unanswered_input_ = false;
};

}  // namespace

const char* kind_name(AuditFinding::Kind kind) {
    constexpr const char* names[] = {"mutant", "disagreement", "slow", "checker", "validator"};
    return names[static_cast<int>(kind)];
}

void audit_problem(const ProblemDefinition& definition, const PreparedProblem& problem,
                   const std::optional<InferredSpec>& inferred, const AuditOptions& options, const Context& context,
                   MutantCounts& counts, const FindingSink& report) {
    Audit(definition, problem, inferred, options, context, report).run(counts);
}

void save_finding(const fs::path& folder, AuditFinding& finding) {
    finding.input_file = save_case(folder / kind_name(finding.kind), finding.path, finding.input, finding.answer).first;
    if (!finding.output) return;
    finding.output_file =
        fs::path(finding.input_file).replace_extension(sha256(*finding.output).substr(0, 4) + ".output");
    write_file_atomically(finding.output_file, *finding.output);
}

}  // namespace gavel

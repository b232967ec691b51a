#include "judge/evaluate.hpp"

#include <algorithm>
#include <csignal>
#include <numeric>

#include "base/digest.hpp"
#include "judge/scoring.hpp"

namespace gavel {
namespace {

/// Bounds the memory of a run in which every solution fails every test.
constexpr std::size_t max_evidence_per_solution = 20, max_verbose_evidence = 1000;

/// A timeout that other jobs may have caused, or a kill that may have been the kernel's for want of memory.
bool needs_exclusive_rerun(const Outcome& outcome, const Limits& limits) {
    const Verdict verdict = verdict_of(outcome, limits);
    const ProcessFacts& run = outcome.run;
    if (verdict == Verdict::RE) return run.signal == SIGKILL && run.stopped_for == StopReason::none;
    if (verdict != Verdict::TLE) return false;
    if (run.stopped_for == StopReason::wall) return run.cpu > limits.time / 20;
    return run.stopped_for == StopReason::none && to_seconds(run.cpu) <= to_seconds(limits.time) * close_factor;
}

}  // namespace

TestPlan::TestPlan(std::vector<Judgement>& judgements, const PreparedProblem& problem, TestFilter wanted,
                   const Strings& first, Progress& progress)
    : judgements_(judgements),
      problem_(problem),
      wanted_(std::move(wanted)),
      progress_(progress),
      order_(problem.tests.size()),
      copies_(problem.tests.size()),
      with_evidence_(judgements.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_partition(order_, [&](std::size_t test) { return contains(first, problem.tests[test].name); });
    find_identical_tests();
    progress_.begin(problem.name + ": judging", judgements.size() * order_.size());
}

void TestPlan::find_identical_tests() {
    std::map<std::string, std::size_t> first_by_key;
    for (const Test& test : problem_.tests) {
        const std::size_t index = original_.size();
        std::size_t original = index;
        if (problem_.allows_points && test.files.empty() && !test.static_validator) {
            KeyBuilder key;
            key.add(test.input.digest()).add(test.answer ? test.answer->digest() : "");
            key.add_all(test.arguments).add_all(test.referee_arguments.value_or(Strings{}));
            const std::size_t known = first_by_key.try_emplace(key.key(), index).first->second;
            if (problem_.tests[known].comparator == test.comparator) original = known;
        }
        original_.push_back(original);
        copies_[original].push_back(index);
    }
}

Job TestPlan::job_for(Pair run) const {
    const Judgement& judgement = judgements_[run.first];
    Job job = judging_job(problem_, problem_.tests[run.second], judgement.built);
    if (auto* test = std::get_if<TestJob>(&job); test && judgement.is_verbose) {
        test->keep = TestJob::Keep::evidence;
        test->shows_in_full = true;
    }
    return job;
}

std::optional<Task> TestPlan::next_task() {
    while (position_ < judgements_.size() * order_.size()) {
        const std::size_t who = position_ / order_.size(), test = order_[position_ % order_.size()];
        ++position_;
        if (is_first_round_) progress_.advance();
        const Judgement& judgement = judgements_[who];
        if (!judgement.can_run() || judgement.result.tests[test].verdict != Verdict::SKIPPED ||
            !wanted_(judgement, test))
            continue;
        const Pair run{who, original_[test]};
        if (!under_way_.insert(run).second) continue;
        has_news_ = true;
        return Task{job_for(run), [this, run](const Outcome& outcome) {
                        under_way_.erase(run);
                        record(run, outcome, false);
                        if (needs_exclusive_rerun(outcome, judgements_[run.first].built.limits)) to_rerun_.insert(run);
                    }};
    }
    return std::nullopt;
}

std::optional<Task> TestPlan::next_rerun() {
    for (const Pair& run : to_rerun_) {
        const Judgement& judgement = judgements_[run.first];
        if (std::ranges::none_of(copies_[run.second], [&](std::size_t test) { return wanted_(judgement, test); }))
            continue;
        progress_.detail("repeating a close run alone");
        const bool timed_out = judgement.result.tests[run.second].verdict == Verdict::TLE;
        return Task{job_for(run), [this, run, timed_out](const Outcome& outcome) {
                        to_rerun_.erase(run);
                        record(run, outcome, timed_out);
                        has_news_ = true;
                    }};
    }
    return std::nullopt;
}

bool TestPlan::begin_next_round() {
    position_ = 0;
    is_first_round_ = false;
    return std::exchange(has_news_, false);
}

void TestPlan::record(Pair run, const Outcome& outcome, bool was_close) {
    Judgement& judgement = judgements_[run.first];
    auto& kept = with_evidence_[run.first];
    for (const std::size_t test : copies_[run.second]) {
        TestResult& result = judgement.result.tests[test];
        result = test_result(outcome, judgement.built.limits, *judgement.built.program);
        result.close |= was_close && result.verdict != Verdict::TLE;
        if (problem_.scoring) score_test(problem_.tests[test].points, outcome.check, result);
        judgement.failed.erase(test);
        if (is_failure(result.verdict)) judgement.failed.insert(test);
        if (result.evidence) kept.emplace(!is_failure(result.verdict), test);
        if (kept.size() <= (judgement.is_verbose ? max_verbose_evidence : max_evidence_per_solution)) continue;
        const auto last = std::prev(kept.end());
        judgement.result.tests[last->second].evidence.reset();
        kept.erase(last);
    }
}

void TestPlan::drop_result(Pair run) {
    judgements_[run.first].result.tests[run.second] = {};
    judgements_[run.first].failed.erase(run.second);
}

void TestPlan::finish() {
    for (const auto& [who, original] : to_rerun_)
        for (const std::size_t test : copies_[original]) drop_result({who, test});
    for (std::size_t who = 0; who < judgements_.size(); ++who) {
        const Judgement& judgement = judgements_[who];
        for (const std::size_t test : order_)
            if (judgement.result.tests[test].verdict != Verdict::JE && !wanted_(judgement, test))
                drop_result({who, test});
    }
}

void run_tests(std::vector<Judgement>& judgements, const PreparedProblem& problem, const TestFilter& wanted,
               const Context& context, const Strings& first) {
    TestPlan plan(judgements, problem, wanted, first, context.progress);
    try {
        do {
            context.run([&] { return plan.next_task(); });
            while (std::optional<Task> rerun = plan.next_rerun())
                rerun->done(context.run_one(std::move(rerun->job), Scheduling::exclusive));
        } while (plan.begin_next_round());
    } catch (...) {
        plan.finish();
        throw;
    }
    plan.finish();
}

bool is_judged_in_full(const Judgement& judgement, const TestFilter& wanted) {
    if (!judgement.can_run()) return true;
    const std::vector<TestResult>& tests = judgement.result.tests;
    for (std::size_t test = 0; test < tests.size(); ++test)
        if (tests[test].verdict == Verdict::SKIPPED && wanted(judgement, test)) return false;
    return true;
}

bool nothing_failed_before(const Judgement& judgement, std::size_t test) {
    return judgement.failed.empty() || *judgement.failed.begin() >= test;
}

}  // namespace gavel

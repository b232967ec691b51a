#include "judge/evaluate.hpp"

#include <algorithm>
#include <csignal>
#include <map>
#include <numeric>
#include <set>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "judge/sanitizer.hpp"
#include "judge/scoring.hpp"

namespace gavel {
namespace {

/// Bounds the memory of a run in which every solution fails every test.
constexpr std::size_t max_evidence_per_solution = 20;

/// A timeout that other jobs may have caused, or a kill that may have been the kernel's for want of memory.
bool is_doubtful(const Outcome& outcome, const Limits& limits) {
    const Verdict verdict = verdict_of(outcome, limits);
    const ProcessFacts& run = outcome.run;
    if (verdict == Verdict::RE) return run.signal == SIGKILL && run.stopped_for == StopReason::none;
    if (verdict != Verdict::TLE) return false;
    return (run.stopped_for == StopReason::none && to_seconds(run.cpu) <= to_seconds(limits.time) * close_factor) ||
           (run.stopped_for == StopReason::wall && run.cpu > limits.time / 20);
}

/// For each test, the tests that are the very same run, itself among them. Scored packages link a test into many
/// groups.
std::vector<std::vector<std::size_t>> find_twins(const Problem& problem) {
    std::vector<std::vector<std::size_t>> twins(problem.tests.size());
    std::map<std::string, std::vector<std::size_t>> by_key;
    for (std::size_t i = 0; i < problem.tests.size(); ++i) {
        const Test& test = problem.tests[i];
        twins[i] = {i};
        if (!problem.allows_points || !test.files.empty()) continue;
        KeyBuilder key;
        key.add(test.input->digest())
            .add(test.answer ? test.answer->digest() : "")
            .add_all(test.arguments)
            .add_all(test.referee_arguments.value_or(Strings{}));
        std::vector<std::size_t>& same = by_key[key.key()];
        if (same.empty() || problem.tests[same.front()].comparator == test.comparator) same.push_back(i);
    }
    for (const auto& [key, same] : by_key)
        for (const std::size_t test : same) twins[test] = same;
    return twins;
}

std::vector<std::size_t> running_order(const Problem& problem, const Strings& first) {
    std::vector<std::size_t> order(problem.tests.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(),
                          [&](std::size_t test) { return contains(first, problem.tests[test].name); });
    return order;
}

class Evaluation {
public:
    Evaluation(std::vector<Contender>& contenders, const Problem& problem, const TestJobs& jobs,
               const TestFilter& wanted, const Strings& first, Progress& progress)
        : contenders_(contenders),
          problem_(problem),
          jobs_(jobs),
          wanted_(wanted),
          order_(running_order(problem, first)),
          progress_(progress),
          twins_(find_twins(problem)),
          with_evidence_(contenders.size()) {}

    void run(Executor& executor) {
        progress_.begin(problem_.name + ": judging", contenders_.size() * order_.size());
        // A late result, or a repeat that passes, may make tests that were skipped worth running.
        do {
            position_ = 0;
            started_any_ = false;
            executor.run([this] { return next_task(); }, Executor::Pace::parallel);
            first_round_ = false;
        } while (repeat_doubtful(executor) || started_any_);
        for (Contender& contender : contenders_)
            for (const std::size_t test : order_)
                if (contender.result.tests[test].verdict != Verdict::JE && !wanted_(contender, test)) {
                    contender.result.tests[test] = {};
                    contender.failed.erase(test);
                }
    }

private:
    Job job_for(std::size_t who, std::size_t test) const {
        return jobs_.checked(contenders_[who].program, problem_.tests[test], contenders_[who].result.limits);
    }

    std::optional<Task> next_task() {
        while (position_ < contenders_.size() * order_.size()) {
            const std::size_t who = position_ / order_.size(), test = order_[position_++ % order_.size()];
            if (first_round_) progress_.advance();
            const Contender& contender = contenders_[who];
            if (!contender.can_run() || contender.result.tests[test].verdict != Verdict::SKIPPED ||
                !wanted_(contender, test))
                continue;
            if (!under_way_.emplace(who, twins_[test].front()).second) continue;
            started_any_ = true;
            return Task{job_for(who, test), [this, who, test](const Outcome& outcome) {
                            under_way_.erase({who, twins_[test].front()});
                            record(who, test, outcome);
                            if (is_doubtful(outcome, contenders_[who].result.limits)) doubtful_.emplace(who, test);
                        }};
        }
        return std::nullopt;
    }

    void record(std::size_t who, std::size_t test, const Outcome& outcome, bool was_close = false) {
        for (const std::size_t twin : twins_[test]) record_one(who, twin, outcome, was_close);
    }

    void record_one(std::size_t who, std::size_t test, const Outcome& outcome, bool was_close) {
        Contender& contender = contenders_[who];
        auto& tests = contender.result.tests;
        tests[test] = test_result(outcome, contender.result.limits, *contender.program);
        tests[test].close |= was_close;
        if (problem_.scoring) score_test(problem_.tests[test].points, outcome.check, tests[test]);
        contender.failed.erase(test);
        if (is_failure(tests[test].verdict)) contender.failed.insert(test);
        std::set<std::pair<bool, std::size_t>>& kept = with_evidence_[who];
        if (tests[test].evidence) kept.emplace(!is_failure(tests[test].verdict), test);
        if (kept.size() > max_evidence_per_solution)
            tests[kept.extract(std::prev(kept.end())).value().second].evidence.reset();
    }

    bool repeat_doubtful(Executor& executor) {
        bool changed = false;
        for (auto at = doubtful_.begin(); at != doubtful_.end();) {
            const auto [who, test] = *at;
            const Contender& contender = contenders_[who];
            if (std::none_of(twins_[test].begin(), twins_[test].end(),
                             [&](std::size_t twin) { return wanted_(contender, twin); })) {
                ++at;
                continue;
            }
            at = doubtful_.erase(at);
            const Verdict before = contender.result.tests[test].verdict;
            progress_.detail("repeating a close run alone");
            record(who, test, executor.run_one(job_for(who, test), Executor::Pace::alone), before == Verdict::TLE);
            changed |= contender.result.tests[test].verdict != before;
        }
        return changed;
    }

    std::vector<Contender>& contenders_;
    const Problem& problem_;
    const TestJobs& jobs_;
    const TestFilter& wanted_;
    std::vector<std::size_t> order_;
    Progress& progress_;
    std::size_t position_ = 0;
    bool first_round_ = true;
    bool started_any_ = false;
    /// Pairs of a contender and a test.
    std::set<std::pair<std::size_t, std::size_t>> doubtful_;
    std::set<std::pair<std::size_t, std::size_t>> under_way_;
    std::vector<std::vector<std::size_t>> twins_;
    /// For each contender; failures sort first.
    std::vector<std::set<std::pair<bool, std::size_t>>> with_evidence_;
};

}  // namespace

TestResult test_result(const Outcome& outcome, const Limits& limits, const Program& program) {
    const ProcessFacts& run = outcome.run;
    TestResult result{verdict_of(outcome, limits), run.cpu, run.wall, run.memory_bytes, explain(outcome, limits)};
    result.close = run.stopped_for == StopReason::none && run.cpu > limits.time * 9 / 10;
    result.evidence = outcome.evidence;
    result.worker = outcome.worker;
    if (outcome.evidence && !outcome.evidence->errors.empty()) {
        Evidence renamed = *outcome.evidence;
        renamed.errors = with_user_paths(renamed.errors, program);
        result.evidence = std::make_shared<const Evidence>(std::move(renamed));
    }
    if (result.verdict == Verdict::RE && program.sanitize)
        if (const auto finding = sanitizer_finding(outcome.errors, program)) result.message = *finding;
    return result;
}

void build_contenders(std::vector<Contender>& contenders, Executor& executor, Progress& progress) {
    std::vector<Contender*> loaded;
    for (Contender& contender : contenders)
        if (contender.program) loaded.push_back(&contender);
    progress.begin("building", loaded.size());
    executor.run_each(
        loaded.size(), [&](std::size_t i) { return Job{.program = loaded[i]->program, .build_only = true}; },
        [&](std::size_t i, const Outcome& outcome) {
            progress.advance();
            if (!outcome.judge_error && !outcome.compile_error) return;
            loaded[i]->result.verdict = verdict_of(outcome, {});
            loaded[i]->result.message = with_user_paths(explain(outcome, {}), *loaded[i]->program);
        });
}

bool nothing_failed_before(const Contender& contender, std::size_t test) {
    return contender.failed.empty() || *contender.failed.begin() >= test;
}

void run_tests(std::vector<Contender>& contenders, const Problem& problem, const TestJobs& jobs,
               const TestFilter& wanted, Executor& executor, Progress& progress, const Strings& first) {
    Evaluation(contenders, problem, jobs, wanted, first, progress).run(executor);
}

}  // namespace gavel

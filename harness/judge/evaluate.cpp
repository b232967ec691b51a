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

/// Sorts the tests into sets that are the very same run. Scored packages link a test into many groups.
class Twins {
public:
    explicit Twins(const Problem& problem) {
        std::map<std::string, std::size_t> by_key;
        for (const Test& test : problem.tests) {
            std::size_t set = sets_.size();
            if (problem.allows_points && test.files.empty() && !test.static_check) {
                const std::size_t known = by_key.try_emplace(key_of(test), set).first->second;
                if (known < set && problem.tests[sets_[known].front()].comparator == test.comparator) set = known;
            }
            if (set == sets_.size()) sets_.emplace_back();
            sets_[set].push_back(set_of_test_.size());
            set_of_test_.push_back(set);
        }
    }

    /// The test itself is among them.
    const std::vector<std::size_t>& operator[](std::size_t test) const { return sets_[set_of_test_[test]]; }

private:
    static std::string key_of(const Test& test) {
        KeyBuilder key;
        key.add(test.input->digest()).add(test.answer ? test.answer->digest() : "");
        return key.add_all(test.arguments).add_all(test.referee_arguments.value_or(Strings{})).key();
    }

    std::vector<std::vector<std::size_t>> sets_;
    std::vector<std::size_t> set_of_test_;
};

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
          twins_(problem),
          with_evidence_(contenders.size()) {}

    void run(Executor& executor) {
        progress_.begin(problem_.name + ": judging", contenders_.size() * order_.size());
        try {
            // A late result, or a repeat that passes, may make tests that were skipped worth running.
            do {
                position_ = 0;
                started_any_ = false;
                executor.run([this] { return next_task(); }, Executor::Pace::parallel);
                first_round_ = false;
            } while (repeat_doubtful(executor) || started_any_);
        } catch (...) {
            // These were still to be repeated.
            for (const auto& [who, test] : doubtful_)
                for (const std::size_t twin : twins_[test]) drop_result(contenders_[who], twin);
            drop_unwanted_results();
            throw;
        }
        drop_unwanted_results();
    }

private:
    static void drop_result(Contender& contender, std::size_t test) {
        contender.result.tests[test] = {};
        contender.failed.erase(test);
    }

    void drop_unwanted_results() {
        for (Contender& contender : contenders_)
            for (const std::size_t test : order_)
                if (contender.result.tests[test].verdict != Verdict::JE && !wanted_(contender, test))
                    drop_result(contender, test);
    }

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
        tests[test].close |= was_close && tests[test].verdict != Verdict::TLE;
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
            const Verdict before = contender.result.tests[test].verdict;
            progress_.detail("repeating a close run alone");
            record(who, test, executor.run_one(job_for(who, test), Executor::Pace::alone), before == Verdict::TLE);
            at = doubtful_.erase(at);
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
    Twins twins_;
    /// For each contender; failures sort first.
    std::vector<std::set<std::pair<bool, std::size_t>>> with_evidence_;
};

}  // namespace

TestResult test_result(const Outcome& outcome, const Limits& limits, const Program& program) {
    const ProcessFacts& run = outcome.run;
    TestResult result{verdict_of(outcome, limits), run.cpu, run.wall, run.memory_bytes, explain(outcome, limits)};
    result.close = run.stopped_for == StopReason::none && run.cpu > limits.time * 9 / 10 &&
                   to_seconds(run.cpu) <= to_seconds(limits.time) * close_factor;
    result.tolerated_an_integer = result.verdict == Verdict::AC && outcome.check->tolerated_an_integer;
    if (!outcome.cause.empty()) result.message = with_user_paths(result.message, program);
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

bool is_judged_in_full(const Contender& contender, const TestFilter& wanted) {
    const std::vector<TestResult>& tests = contender.result.tests;
    for (std::size_t test = 0; test < tests.size() && contender.can_run(); ++test)
        if (tests[test].verdict == Verdict::SKIPPED && wanted(contender, test)) return false;
    return true;
}

bool nothing_failed_before(const Contender& contender, std::size_t test) {
    return contender.failed.empty() || *contender.failed.begin() >= test;
}

void run_tests(std::vector<Contender>& contenders, const Problem& problem, const TestJobs& jobs,
               const TestFilter& wanted, Executor& executor, Progress& progress, const Strings& first) {
    Evaluation(contenders, problem, jobs, wanted, first, progress).run(executor);
}

}  // namespace gavel

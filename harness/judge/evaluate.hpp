#pragma once

#include "judge/judgement.hpp"

namespace gavel {

/// Whether a test is still worth running, given the results so far. Once false for some results, it must stay false as
/// others come in.
using TestFilter = std::function<bool(const Judgement&, std::size_t test)>;

bool nothing_failed_before(const Judgement& judgement, std::size_t test);

/// Decides which solution is to run on which test next, and records the outcomes. It runs nothing itself.
///
/// Tests that the filter does not want end as SKIPPED, even if they happened to run, so that the results do not depend
/// on the number of jobs. A JE is never dropped.
class TestPlan {
public:
    /// The tests named in `first` come first.
    TestPlan(std::vector<Judgement>& judgements, const PreparedProblem& problem, TestFilter wanted,
             const Strings& first, Progress& progress);

    /// Nothing if there is none until more outcomes are in.
    std::optional<Task> next_task();
    /// A run that other jobs may have slowed down, to be repeated with none beside it.
    std::optional<Task> next_rerun();
    /// A late result, or a rerun that passes, may make tests that were passed over worth running. Returns whether any
    /// may be.
    bool begin_next_round();
    /// Leaves only the results that are final.
    void finish();

private:
    /// A judgement's index and a test's.
    using Pair = std::pair<std::size_t, std::size_t>;

    Job job_for(Pair run) const;
    void find_identical_tests();
    void record(Pair run, const Outcome& outcome, bool was_close);
    void drop_result(Pair run);

    std::vector<Judgement>& judgements_;
    const PreparedProblem& problem_;
    TestFilter wanted_;
    Progress& progress_;
    std::vector<std::size_t> order_;
    /// For each test, the first one that is the very same run. Scored packages link a test into many groups.
    std::vector<std::size_t> original_;
    /// For each such first test, all of those that it stands for, itself among them.
    std::vector<std::vector<std::size_t>> copies_;
    std::size_t position_ = 0;
    bool is_first_round_ = true;
    bool has_news_ = false;
    std::set<Pair> under_way_;
    std::set<Pair> to_rerun_;
    /// For each judgement, the tests that keep their evidence. Failures sort first.
    std::vector<std::set<std::pair<bool, std::size_t>>> with_evidence_;
};

/// Runs a plan to its end. If this throws, the results that are there are final.
void run_tests(std::vector<Judgement>& judgements, const PreparedProblem& problem, const TestFilter& wanted,
               const Context& context, const Strings& first = {});

/// Whether there is a final result for every test that the filter wants.
bool is_judged_in_full(const Judgement& judgement, const TestFilter& wanted);

}  // namespace gavel

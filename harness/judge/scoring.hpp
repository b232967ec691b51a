#pragma once

#include "judge/judgement.hpp"

namespace gavel {

/// Runs the problem's scorer with these arguments on this text, and returns what it printed.
using Scorer = std::function<std::string(const Strings& arguments, const std::string& input)>;

/// Sets an accepted or rejected test's score, or makes it JE if the checker's score breaks the rules.
void score_test(const TestPoints& points, const std::optional<CheckResult>& check, TestResult& result);

/// One result for each group. Throws if a score is out of its range, or the scorer prints nonsense.
std::vector<GroupResult> score_groups(const Scoring& scoring, const std::vector<TestResult>& tests,
                                      const Scorer& scorer);

/// The best score that a group can get, where its rules tell.
std::optional<double> best_score(const PreparedProblem& problem, std::size_t group);

/// Knows which tests can no longer change a score.
class ScoreRelevance {
public:
    ScoreRelevance(const Scoring& scoring, std::size_t tests);

    /// Looks only at the failures before `test`.
    bool can_matter(const Judgement& judgement, std::size_t test) const;

private:
    /// Whether a failure before `before` makes the group's rejection certain.
    bool is_lost(std::size_t group, const Judgement& judgement, std::size_t before) const;

    bool has_lost_member(const Group& group, const Judgement& judgement, std::size_t before) const;
    std::size_t first_test_of(std::size_t group) const;

    const Scoring& scoring_;
    std::vector<std::optional<std::size_t>> group_of_test_;
    std::vector<std::optional<std::size_t>> parent_;
    std::set<std::size_t> prerequisite_tests_;
};

}  // namespace gavel

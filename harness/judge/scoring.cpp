#include "judge/scoring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/display.hpp"

namespace gavel {
namespace {

using Source = TestPoints::Source;
constexpr double tolerance = 1e-9;

Result<double> accepted_score(const TestPoints& points, const CheckResult& check) {
    const bool given = check.score || check.score_multiplier;
    if (points.source == Source::fixed) return points.accepted;
    if (points.source == Source::checker_if_given || points.source == Source::checker_or_nothing)
        return check.score.value_or(points.accepted);
    if (points.source == Source::checker_factor && check.score > 1)
        return failure(fmt::format("score.txt holds {}, but in this draft of the format it is a factor from 0 to 1",
                                   *check.score));
    if (points.source == Source::checker)
        return check.score ? Result<double>(*check.score) : failure("the checker gave no score");
    if (given && points.source == Source::checker_forbidden)
        return failure("the checker gave a score in a pass-fail group");
    if (check.score && check.score_multiplier) return failure("the checker gave both a score and a multiplier");
    const double scale = points.source == Source::checker_percent  ? points.accepted / 100
                         : points.source == Source::checker_factor ? points.accepted
                                                                   : 1;
    const double score = check.score ? *check.score * scale : check.score_multiplier.value_or(1) * points.accepted;
    if (score < 0 || score > points.accepted * (1 + tolerance))
        return failure(
            fmt::format("the checker gave the score {}, which is not between 0 and {}", score, points.accepted));
    return score;
}

double combine(Group::Combine how, const std::vector<double>& scores) {
    if (scores.empty()) return 0;
    if (how == Group::Combine::min) return std::ranges::min(scores);
    if (how == Group::Combine::max) return std::ranges::max(scores);
    return std::accumulate(scores.begin(), scores.end(), 0.0) / (how == Group::Combine::average ? scores.size() : 1);
}

Verdict rule(const Group& group, const std::vector<GroupResult>& members) {
    using enum Verdict;
    const auto has = [&](Verdict verdict) {
        return std::ranges::any_of(members, [&](const auto& each) { return each.verdict == verdict; });
    };
    if (has(JE)) return JE;
    if (group.ruling == Group::Ruling::always_accept || (group.accept_if_any_accepted && has(AC))) return AC;
    for (const Verdict verdict : {RE, MLE, TLE, OLE, WA, PE})
        if (group.ruling == Group::Ruling::worst_error && has(verdict)) return verdict;
    for (const GroupResult& member : members)
        if (is_failure(member.verdict)) return member.verdict;
    return has(SKIPPED) ? SKIPPED : AC;
}

GroupResult ask_scorer(const Group& group, const std::vector<GroupResult>& members, const Scorer& scorer) {
    using enum Verdict;
    std::string input;
    for (const auto& [verdict, score, has_partial_test] : members)
        input += fmt::format("{} {}\n",
                             verdict == RE || verdict == MLE   ? "RTE"
                             : verdict == PE || verdict == OLE ? "WA"
                                                               : verdict_name(verdict),
                             score);
    const Strings words = split_words(scorer(*group.scorer_arguments, input));
    for (const Verdict verdict : {AC, WA, TLE, RE, MLE, OLE})
        if (words.size() == 2 && to_number(words[1]) && words[0] == (verdict == RE ? "RTE" : verdict_name(verdict)))
            return {verdict, *to_number(words[1])};
    throw ProblemError(fmt::format("for the group {} the scorer printed \"{}\", not a verdict and a score", group.name,
                                   cut_to_width(printable(join(words, " ")), 80)));
}

class GroupScores {
public:
    GroupScores(const Scoring& scoring, const std::vector<TestResult>& tests, const Scorer& scorer)
        : scoring_(scoring),
          tests_(tests),
          scorer_(scorer),
          results_(scoring.groups.size()),
          visited_(scoring.groups.size()) {}

    std::vector<GroupResult> run() {
        result_of(0);
        GroupResult& whole = results_.front();
        if (scoring_.scorer_counts_passes && whole.verdict != Verdict::JE) whole.score = ask_for_total();
        if (scoring_.rejection_has_no_score && whole.verdict != Verdict::AC) whole.score = 0;
        return results_;
    }

private:
    double ask_for_total() const {
        const std::string said(trim(scorer_({}, fmt::format("{}\n", passes_))));
        if (!to_number(said))
            throw ProblemError(
                fmt::format("the scorer printed \"{}\", not a score", cut_to_width(printable(said), 80)));
        return *to_number(said);
    }

    bool has_prerequisites(const Group& group) {
        const auto group_is_met = [&](std::size_t needed) {
            const GroupResult result = result_of(needed);
            return result.verdict == Verdict::AC &&
                   !(result.has_partial_test && scoring_.prerequisites_need_full_score);
        };
        const auto test_is_met = [&](std::size_t test) { return tests_[test].verdict == Verdict::AC; };
        return std::ranges::all_of(group.prerequisites, group_is_met) &&
               std::ranges::all_of(group.prerequisite_tests, test_is_met);
    }

    GroupResult result_of_test(const TestResult& test) {
        passes_ += test.verdict == Verdict::AC && !test.is_partial;
        return {test.verdict, test.score.value_or(0), test.is_partial};
    }

    GroupResult result_of(std::size_t index) {
        if (visited_[index]) return results_[index];
        visited_[index] = true;
        const Group& group = scoring_.groups[index];
        if (!has_prerequisites(group)) return results_[index];
        std::vector<GroupResult> members;
        std::vector<double> scores;
        for (const Group::Member& member : group.members) {
            const GroupResult result = member.is_group ? result_of(member.index) : result_of_test(tests_[member.index]);
            if (!member.counts) continue;
            members.push_back(result);
            scores.push_back(result.score);
            if (group.stops_on_reject && is_failure(result.verdict)) break;
        }
        GroupResult result{rule(group, members), combine(group.combine, scores)};
        if (group.scorer_arguments && result.verdict != Verdict::JE) result = ask_scorer(group, members, scorer_);
        result.has_partial_test =
            std::ranges::any_of(members, [](const GroupResult& each) { return each.has_partial_test; });
        if (group.all_or_nothing)
            result.score = result.verdict == Verdict::AC ? group.points.value_or(result.score) : 0;
        if (result.verdict == Verdict::AC && (result.score < group.least.value_or(result.score) - tolerance ||
                                              result.score > group.most.value_or(result.score) + tolerance))
            throw ProblemError(
                fmt::format("the group {} scores {}, which is outside its range", group.name, result.score));
        return results_[index] = result;
    }

    const Scoring& scoring_;
    const std::vector<TestResult>& tests_;
    const Scorer& scorer_;
    std::vector<GroupResult> results_;
    std::vector<bool> visited_;
    std::size_t passes_ = 0;
};

}  // namespace

void score_test(const TestPoints& points, const std::optional<CheckResult>& check, TestResult& result) {
    const bool scored_a_rejection =
        check && check->decision == CheckResult::Decision::wrong && (check->score || check->score_multiplier);
    if (scored_a_rejection && points.forbids_score_on_reject) {
        result.verdict = Verdict::JE;
        result.message = "the checker gave a score to an output that it rejected";
    } else if (result.verdict != Verdict::AC) {
        result.score = points.rejected;
    } else if (const auto score = accepted_score(points, *check)) {
        result.score = *score;
        result.is_partial = *score < points.accepted * (1 - tolerance);
    } else {
        result.verdict = Verdict::JE;
        result.message = score.error().message;
    }
}

std::vector<GroupResult> score_groups(const Scoring& scoring, const std::vector<TestResult>& tests,
                                      const Scorer& scorer) {
    std::vector<GroupResult> results = GroupScores(scoring, tests, scorer).run();
    // Shares such as 100 / 7 must add up to what they were cut from.
    for (GroupResult& result : results)
        if (std::abs(result.score - std::round(result.score)) < tolerance) result.score = std::round(result.score);
    return results;
}

std::optional<double> best_score(const PreparedProblem& problem, std::size_t index) {
    if (index == 0 && problem.scoring->scorer_counts_passes) return std::nullopt;
    const Group& group = problem.scoring->groups[index];
    if (const auto& bound = problem.scoring->lower_is_better ? group.least : group.most) return bound;
    if (group.points || group.scorer_arguments) return group.points;
    std::vector<double> scores;
    for (const Group::Member& member : group.members) {
        if (!member.counts) continue;
        if (!member.is_group && problem.tests[member.index].points.is_unbounded()) return std::nullopt;
        const auto best =
            member.is_group ? best_score(problem, member.index) : problem.tests[member.index].points.accepted;
        if (!best) return std::nullopt;
        scores.push_back(*best);
    }
    return std::round(combine(group.combine, scores) * 1e9) / 1e9;
}

ScoreRelevance::ScoreRelevance(const Scoring& scoring, std::size_t tests)
    : scoring_(scoring), group_of_test_(tests), parent_(scoring.groups.size()) {
    for (std::size_t group = 0; group < scoring.groups.size(); ++group)
        for (const Group::Member& member : scoring.groups[group].members)
            (member.is_group ? parent_ : group_of_test_)[member.index] = group;
    for (const Group& group : scoring.groups)
        prerequisite_tests_.insert(group.prerequisite_tests.begin(), group.prerequisite_tests.end());
}

bool ScoreRelevance::is_lost(std::size_t index, const Judgement& judgement, std::size_t before) const {
    const Group& group = scoring_.groups[index];
    if (group.accept_if_any_accepted || group.ruling == Group::Ruling::always_accept || group.scorer_arguments)
        return false;
    return has_lost_member(group, judgement, before);
}

bool ScoreRelevance::has_lost_member(const Group& group, const Judgement& judgement, std::size_t before) const {
    return std::ranges::any_of(group.members, [&](const Group::Member& member) {
        if (!member.counts) return false;
        return member.is_group ? is_lost(member.index, judgement, before)
                               : member.index < before && judgement.failed.contains(member.index);
    });
}

bool ScoreRelevance::can_matter(const Judgement& judgement, std::size_t test) const {
    if (scoring_.scorer_counts_passes || prerequisite_tests_.contains(test)) return true;
    std::optional<std::size_t> below;
    for (auto index = group_of_test_[test]; index; below = std::exchange(index, parent_[*index])) {
        const Group& group = scoring_.groups[*index];
        for (const std::size_t needed : group.prerequisites)
            if (is_lost(needed, judgement, test)) return false;
        if (group.all_or_nothing && is_lost(*index, judgement, test)) return false;
        // A subgroup that has begun is finished, since its score goes up even if it is rejected.
        if (group.stops_on_reject && has_lost_member(group, judgement, below ? first_test_of(*below) : test))
            return false;
    }
    return group_of_test_[test].has_value();
}

std::size_t ScoreRelevance::first_test_of(std::size_t group) const {
    std::size_t first = SIZE_MAX;
    for (const Group::Member& member : scoring_.groups[group].members)
        first = std::min(first, member.is_group ? first_test_of(member.index) : member.index);
    return first;
}

}  // namespace gavel

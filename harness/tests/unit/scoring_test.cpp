#include <gtest/gtest.h>

#include <random>

#include "judge/scoring.hpp"
#include "model/glob.hpp"
#include "model/promise.hpp"

namespace gavel {
namespace {

Scoring random_scoring(std::mt19937& random, std::size_t& tests) {
    Scoring scoring{{{"all"}}};
    const auto fill = [&](const auto& self, std::size_t index, int depth) -> void {
        for (int members = 1 + random() % 3; members > 0; --members) {
            const bool is_group = depth < 2 && random() % 3;
            const std::size_t member = is_group ? scoring.groups.size() : tests++;
            scoring.groups[index].members.push_back({is_group, member, random() % 8 != 0});
            if (!is_group) continue;
            scoring.groups.push_back({"group"});
            if (depth == 0 && member > 1 && random() % 3 == 0) scoring.groups.back().prerequisites = {1};
            self(self, member, depth + 1);
        }
        Group& group = scoring.groups[index];
        group.combine = static_cast<Group::Combine>(random() % 4);
        group.accept_if_any_accepted = random() % 4 == 0;
        group.stops_on_reject = random() % 2;
        group.all_or_nothing = random() % 3 == 0;
    };
    fill(fill, 0, 0);
    return scoring;
}

TEST(Scoring, SkippingWhatCannotMatterNeverChangesTheScore) {
    std::mt19937 random(1);
    std::size_t skipped = 0;
    for (int round = 0; round < 5000; ++round) {
        std::size_t count = 0;
        const Scoring scoring = random_scoring(random, count);
        const ScoreRelevance relevance(scoring, count);
        std::vector<TestResult> all(count), needed(count);
        Judgement judgement({}, {}, 0);
        for (std::size_t test = 0; test < count; ++test) {
            all[test].verdict = random() % 4 ? Verdict::AC : Verdict::WA;
            all[test].score = all[test].verdict == Verdict::AC ? 1 + random() % 9 : 0;
            if (!relevance.can_matter(judgement, test)) {
                ++skipped;
                continue;
            }
            needed[test] = all[test];
            if (is_failure(all[test].verdict)) judgement.failed.insert(test);
        }
        ASSERT_EQ(score_groups(scoring, needed, {}).front().score, score_groups(scoring, all, {}).front().score)
            << round;
    }
    EXPECT_GT(skipped, 1000);
}

TEST(Scoring, AScoreAboveTheMaximumIsAJudgeError) {
    const auto scored = [](TestPoints::Source source, const CheckResult& check) {
        TestResult result{Verdict::AC};
        score_test({source, 20}, check, result);
        return result;
    };
    EXPECT_EQ(scored(TestPoints::Source::checker_percent, {.score = 50}).score, 10);
    EXPECT_EQ(scored(TestPoints::Source::checker_up_to_maximum, {.score_multiplier = 0.25}).score, 5);
    EXPECT_EQ(scored(TestPoints::Source::checker_up_to_maximum, {.score = 21}).verdict, Verdict::JE);
    EXPECT_EQ(scored(TestPoints::Source::checker, {}).verdict, Verdict::JE);
}

TEST(Glob, MatchesThroughParentsButAStarStaysInItsFolder) {
    EXPECT_TRUE(glob_matches("secret/{easy,ha{rd,lf}}", "secret/half/3"));
    EXPECT_TRUE(glob_matches("secret/*-easy", "secret/1-easy"));
    EXPECT_FALSE(glob_matches("*-easy", "secret/1-easy"));
    EXPECT_FALSE(glob_matches("secret/group1", "secret/group10/1"));
}

}  // namespace

}  // namespace gavel

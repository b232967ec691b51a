#include "model/verdict.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace gavel {
namespace {

using namespace std::chrono_literals;
using enum CheckResult::Decision;
using testing::HasSubstr;

constexpr Limits limits{1s, 64 * mib};

std::string verdict(const Outcome& outcome) {
    return verdict_name(verdict_of(outcome, limits));
}

Outcome right_answer(ProcessFacts run) {
    return {.run = run, .check = CheckResult{accepted}};
}

TEST(Verdict, TheCheckDecidesACleanRun) {
    EXPECT_EQ(verdict({.check = CheckResult{accepted}}), "AC");
    EXPECT_EQ(verdict({.check = CheckResult{wrong}}), "WA");
    EXPECT_EQ(verdict({.check = CheckResult{badly_presented}}), "PE");
    EXPECT_EQ(verdict({.check = CheckResult{failed}}), "JE");
    EXPECT_EQ(verdict({}), "UNCHECKED");
}

TEST(Verdict, ALimitMayBeReachedButNotPassed) {
    EXPECT_EQ(verdict(right_answer({.cpu = 1s, .wall = 3s, .memory_bytes = 64 * mib})), "AC");
    EXPECT_EQ(verdict(right_answer({.cpu = 1s + 1us})), "TLE");
    EXPECT_EQ(verdict(right_answer({.stopped_for = StopReason::wall, .wall = 3s + 1us})), "TLE");
    // The sandbox lets a run go on for as long as it had to wait for a core.
    EXPECT_EQ(verdict(right_answer({.wall = 9s})), "AC");
    EXPECT_EQ(verdict(right_answer({.memory_bytes = 64 * mib + 1})), "MLE");
}

TEST(Verdict, ARightAnswerDoesNotExcuseACrash) {
    EXPECT_EQ(verdict(right_answer({.exit_code = 1})), "RE");
    EXPECT_EQ(verdict(right_answer({.signal = SIGSEGV})), "RE");
}

TEST(Verdict, ALimitOutranksTheCrashThatItCaused) {
    EXPECT_EQ(verdict({.run = {.signal = SIGKILL, .stopped_for = StopReason::cpu, .cpu = 2s}}), "TLE");
    EXPECT_EQ(verdict({.run = {.signal = SIGABRT}, .heap_exhausted = true}), "MLE");
    EXPECT_EQ(verdict({.run = {.signal = SIGXFSZ}, .output_too_long = true}), "OLE");
}

TEST(Verdict, TheJudgesFailureIsNeverTheSolutions) {
    EXPECT_EQ(verdict({.judge_error = "no disk", .compile_error = "cannot write"}), "JE");
    EXPECT_EQ(verdict({.judge_error = "no disk", .check = CheckResult{accepted}}), "JE");
    EXPECT_EQ(verdict({.run = {.signal = SIGPIPE}, .check = CheckResult{failed}}), "JE");
    EXPECT_EQ(verdict(right_answer({.signal = SIGKILL, .stopped_for = StopReason::cancelled})), "JE");
}

TEST(Verdict, AnInteractorsRejectionCountsOnlyIfItCameFirst) {
    Outcome outcome{.run = {.signal = SIGPIPE}, .check = CheckResult{wrong}};
    EXPECT_EQ(verdict(outcome), "RE");
    outcome.interactor_first = true;
    EXPECT_EQ(verdict(outcome), "WA");
}

TEST(Verdict, TheExplanationNamesTheCause) {
    EXPECT_EQ(explain(right_answer({}), limits), "");
    EXPECT_EQ(explain({.compile_error = "a.c:1: oops"}, limits), "a.c:1: oops");
    EXPECT_THAT(explain({.run = {.exit_code = 3}}, limits), HasSubstr("status 3"));
    EXPECT_THAT(explain({.run = {.signal = SIGFPE}}, limits), HasSubstr("division by zero"));
    EXPECT_THAT(explain({.run = {.stopped_for = StopReason::wall, .wall = 4s}}, limits), HasSubstr("sleeps"));
    EXPECT_THAT(explain({.run = {.memory_bytes = 70 * mib}}, limits), HasSubstr("70 MiB"));
}

}  // namespace
}  // namespace gavel

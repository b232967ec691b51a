#include "check/protocol.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace gavel {
namespace {

using enum CheckResult::Decision;
using testing::HasSubstr;

CheckResult ruling(Protocol protocol, const RefereeEnd& end, bool scored = false) {
    const Referee referee{.program = nullptr, .protocol = protocol, .scored = scored};
    return protocol_of(referee).interpret(referee, end, "checker");
}

Strings referee_arguments(const Referee& referee, const std::string& folder) {
    return protocol_of(referee).arguments(referee, folder);
}

RefereeEnd with_feedback(int code, const std::string& file, const std::string& text) {
    return {{code}, "noise", false, [=](const std::string& name) {
                return name == file ? std::optional(text) : std::nullopt;
            }};
}

TEST(Protocol, EachHasItsOwnArguments) {
    EXPECT_EQ(referee_arguments({nullptr, Protocol::testlib}, "/d"),
              (Strings{"/d/test.in", "/d/test.out", "/d/test.ans"}));
    EXPECT_EQ(referee_arguments({nullptr, Protocol::icpc, {"loose"}}, "/d"),
              (Strings{"/d/test.in", "/d/test.ans", "/d/feedback/", "loose"}));
}

TEST(Protocol, EveryExitStatusHasOneMeaning) {
    const std::map<int, CheckResult::Decision> testlib{
        {0, accepted}, {1, wrong}, {2, badly_presented}, {4, badly_presented}, {8, badly_presented}};
    const std::map<int, CheckResult::Decision> icpc{{42, accepted}, {43, wrong}};
    for (int code = 0; code < 256; ++code) {
        EXPECT_EQ(ruling(Protocol::testlib, {{code}}).decision, testlib.contains(code) ? testlib.at(code) : failed)
            << code;
        EXPECT_EQ(ruling(Protocol::icpc, {{code}}).decision, icpc.contains(code) ? icpc.at(code) : failed) << code;
    }
}

TEST(Protocol, ACheckerThatDiesHasDecidedNothing) {
    for (const Protocol protocol : {Protocol::testlib, Protocol::icpc}) {
        EXPECT_EQ(ruling(protocol, {{.signal = SIGSEGV}}).decision, failed);
        EXPECT_EQ(ruling(protocol, {{.stopped_for = StopReason::wall}}).decision, failed);
        EXPECT_EQ(ruling(protocol, {.facts = {1}, .crashed = true}).decision, failed);
    }
}

TEST(Protocol, TheWrongProtocolIsPointedOut) {
    EXPECT_THAT(ruling(Protocol::testlib, {{42}}).message, HasSubstr("--protocol icpc"));
}

TEST(Protocol, TheMessageIsOneShortPrintableLine) {
    const std::string message = ruling(Protocol::testlib, {{1}, "too\nlong \x1b[2J" + std::string(5000, 'x')}).message;
    EXPECT_TRUE(message.starts_with("too long"));
    EXPECT_EQ(message.find_first_of("\n\x1b"), std::string::npos);
    EXPECT_LT(message.size(), 500U);
    EXPECT_EQ(ruling(Protocol::icpc, with_feedback(43, "judgemessage.txt", "odd\n")).message, "odd");
}

TEST(Protocol, PointsCountOnlyInAScoredProblem) {
    const RefereeEnd points{{7}, "points 2.5 fine"}, partial{{66}, "partially correct (50) fine"};
    EXPECT_EQ(ruling(Protocol::testlib, points, true).score, 2.5);
    EXPECT_EQ(ruling(Protocol::testlib, points).decision, failed);
    EXPECT_EQ(ruling(Protocol::testlib, partial, true).score_multiplier, 0.5);
    EXPECT_EQ(ruling(Protocol::testlib, partial).decision, wrong);
}

TEST(Protocol, AnOutputThatIsQuotedInARejectionGivesNoPoints) {
    for (const char* said : {"expected 3, found partially correct (100)", "wrong answer x\npartially correct (1)"})
        EXPECT_EQ(ruling(Protocol::testlib, {{1}, said}, true).decision, wrong) << said;
    EXPECT_EQ(ruling(Protocol::testlib, {{0}, "read 1\npartially correct (0) far off"}).decision, wrong);
}

TEST(Protocol, AScoreFileMustHoldANumber) {
    EXPECT_EQ(ruling(Protocol::icpc, with_feedback(42, "score.txt", "7\n"), true).score, 7);
    EXPECT_EQ(ruling(Protocol::icpc, with_feedback(42, "score.txt", "nan"), true).decision, failed);
}

}  // namespace
}  // namespace gavel

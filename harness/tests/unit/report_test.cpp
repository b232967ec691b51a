#include <gtest/gtest.h>

#include "base/display.hpp"
#include "base/value.hpp"
#include "report/evidence.hpp"
#include "report/paint.hpp"
#include "report/renderers.hpp"
#include "seeded_property.hpp"

namespace gavel {
namespace {

using enum Verdict;

Report report_of(const std::string& command, const std::vector<Verdict>& verdicts) {
    ProblemResult problem{"sum"};
    SolutionResult solution{"a.cpp", "cpp", AC};
    for (const Verdict verdict : verdicts) {
        TestResult test{verdict, Duration(500'100), Duration(600'000), 2 * mib};
        if (verdict != AC)
            test.evidence = std::make_shared<Evidence>(Evidence{{"1 2\n"},
                                                                {"sum 4\n", 1, 4},
                                                                Excerpt{"sum 3\n", 1, 4},
                                                                "debug\x1b[2J\n",
                                                                "> ask\n< told\n",
                                                                "off by one"});
        if (is_failure(verdict) && !solution.first_failure) {
            solution.first_failure = solution.tests.size();
            solution.verdict = verdict;
            solution.rerun_command = "gavel test a.cpp";
        }
        if (verdict == UNCHECKED && solution.verdict == AC) solution.verdict = UNCHECKED;
        solution.tests.push_back(test);
        problem.test_names.push_back("t" + std::to_string(solution.tests.size()));
    }
    solution.as_expected = !solution.first_failure;
    problem.solutions.push_back(solution);
    return {{}, command, !solution.as_expected, {problem}};
}

std::string last_line(const Report& report) {
    return split_lines(render_terminal(report, {})).back();
}

TEST(JsonReport, HoldsResultsAndSurvivesInvalidBytes) {
    Report report = report_of("judge", {AC, WA});
    report.problems[0].solutions[0].tests[1].message = "\xff";
    report.problems[0].solutions[0].tests[1].worker = "far";
    const Value json = parse_json(render_json(report), "report");
    EXPECT_FALSE(json.at("ok").flag());
    const Value& problem = json.at("problems").items().at(0);
    EXPECT_EQ(problem.at("limits").at("time_ms").integer(), 2000);
    const Value& solution = problem.at("solutions").items().at(0);
    EXPECT_EQ(solution.at("first_failure").text(), "t2");
    const auto& tests = solution.at("tests").items();
    EXPECT_EQ(tests.at(0).at("cpu_ms").number(), 500.1);
    EXPECT_FALSE(tests.at(0)["worker"]);
    EXPECT_EQ(tests.at(1).at("worker").text(), "far");
    EXPECT_EQ(tests.at(1).at("message").text(), "\xef\xbf\xbd");
}

TEST(TerminalReport, ShowsAFailureWithoutControlCharacters) {
    const std::string text = render_terminal(report_of("judge", {AC, WA}), {});
    for (const char* part : {"broken", "25%", "WA on test t2", "1 2", "sum 3", "sum 4", "^", "debug\\x1b", "< told",
                             "off by one", "gavel test a.cpp"})
        EXPECT_TRUE(contains(text, part)) << part << " is not in\n" << text;
    EXPECT_FALSE(contains(text, "\x1b"));
}

TEST(TerminalReport, SummaryClaimsOnlyWhatWasChecked) {
    EXPECT_EQ(last_line(report_of("test", {AC, AC})), "✓ 2 of 2 tests passed");
    EXPECT_EQ(last_line(report_of("test", {AC, UNCHECKED})), "? 1 of 2 tests passed, 1 unchecked");
    EXPECT_EQ(last_line(report_of("test", {UNCHECKED})), "? Nothing was checked");
    EXPECT_EQ(last_line(report_of("judge", {})), "? Nothing was checked");
    EXPECT_EQ(last_line(report_of("judge", {AC, JE})), "✗ 0 of 1 promise kept; the judge failed on 1 solution");
    EXPECT_TRUE(contains(render_terminal(report_of("test", {UNCHECKED}), {}), "sum 4"));
}

TEST(TerminalReport, SaysWhatItLeavesOut) {
    Report report = report_of("test", std::vector(30, WA));
    EXPECT_TRUE(contains(render_terminal(report, {}), "20 more failed tests"));
    const SolutionResult solution = report.problems[0].solutions[0];
    report.problems[0].solutions.assign(8, solution);
    EXPECT_TRUE(contains(render_terminal(report, {}), "first 5 of 8"));
}

TEST(Table, AlignsWideCharactersAndDropsEmptyColumns) {
    EXPECT_EQ(
        render_table({{"name"}, {"none"}, {"n", Align::right}}, {{{"소수길"}, {}, {"1"}}, {{"a"}, {}, {"22"}}}, {}),
        "  name     n\n  소수길   1\n  a       22\n");
}

TEST(Excerpt, MarksTheEndOfAShortText) {
    EXPECT_EQ(excerpt_lines({"1\n", 1, 2}, 6, {}), (Strings{" 1 │ 1", " 2 │", "   │ ^ the end"}));
}

TEST(Excerpt, MarkIsAlwaysInViewUnderItsCharacter) {
    check_seeded(200, [] {
        const Strings pieces{"a", "12 ", "소수", "\t", "\xff", "\x1b", "\n", std::string(70, 'b')};
        const std::string before = pick_text(pieces, 60);
        const Style style{false, static_cast<std::size_t>(pick_between(30, 120))};
        const Strings lines = excerpt_lines({before + "@" + pick_text(pieces, 60), 1, before.size()}, 6, style);
        const auto column_of = [&](char sign) {
            for (const std::string& line : lines)
                if (line.find(sign) != std::string::npos) return display_width(line.substr(0, line.find(sign)));
            return std::size_t{0};
        };
        RC_ASSERT(column_of('@') > 0U);
        RC_ASSERT(column_of('@') == column_of('^'));
        for (const std::string& line : lines) RC_ASSERT(display_width(line) <= style.width);
    });
}

TEST(Diagnostics, GiveThePlaceAndTheRemedy) {
    EXPECT_EQ(render_diagnostics({{"bad key\nsecond\n", "remove it", "p.yaml", 3}, warning("odd")}, {}),
              "error: p.yaml:3: bad key\n    second\n  help: remove it\nwarning: odd\n");
}

}  // namespace
}  // namespace gavel

#include "check/compare.hpp"

#include <gtest/gtest.h>

namespace gavel {
namespace {

void expect_hint(std::string_view output, std::string_view answer, std::string_view part,
                 const Comparator& comparator = {}) {
    const std::string hint = wrong_answer_hint(comparator, output, answer);
    EXPECT_NE(hint.find(part), std::string::npos) << "the hint for " << output << " is: " << hint;
}

TEST(Hints, NoticesAnEmptyOutput) {
    expect_hint(" \n", "4\n", "printed nothing");
}

TEST(Hints, NoticesLetterCase) {
    expect_hint("Possible\n", "POSSIBLE\n", "--checker nocase");
}

TEST(Hints, NoticesSpacing) {
    expect_hint("4\n5\n", "4 5\n", "--checker tokens", {Comparator::Kind::lines});
}

TEST(Hints, SuggestsAToleranceThatCoversEveryNumber) {
    expect_hint("2.50\n", "2.5\n", "--checker float:1e-9");
    expect_hint("0.333 0.5\n", "0.333333 0.5000001\n", "--checker float:1e-3");
    expect_hint("0.333\n", "0.333333\n", "more digits", {.absolute_tolerance = 1e-6});
}

TEST(Hints, QuotesTheFirstDebugLine) {
    expect_hint("4\ni = 1\n5\ndone\n", "4\n5\n", R"(extra lines such as "i = 1")");
}

TEST(Hints, NoticesPromptsAndLabels) {
    expect_hint("Enter n: 12\n", "12\n", "prompts");
    expect_hint("sum=12\n", "12\n", R"("sum=")");
}

TEST(Hints, SaysNothingWithoutALikelyCause) {
    for (const auto& [output, answer] : {std::pair{"4", "4"},
                                         {"4", "5"},
                                         {"4", "4 5"},
                                         {"1.5", "2.5"},
                                         {"x112", "12"},
                                         {"2000000001", "2000000000"}}) {
        EXPECT_EQ(wrong_answer_hint({}, output, answer), "") << output;
    }
}

}  // namespace
}  // namespace gavel

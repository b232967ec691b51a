#include "check/compare.hpp"

#include <gtest/gtest.h>

namespace gavel {
namespace {

using Decision = CheckResult::Decision;

CheckResult check(const Comparator& comparator, std::string_view output, std::string_view answer) {
    MemoryReader output_reader(output);
    MemoryReader answer_reader(answer);
    return compare(comparator, output_reader, answer_reader);
}

CheckResult check(const char* name, std::string_view output, std::string_view answer) {
    return check(value_or_throw(parse_comparator(name)), output, answer);
}

bool accepts(const char* name, std::string_view output, std::string_view answer) {
    return check(name, output, answer).decision == Decision::accepted;
}

TEST(Compare, TellsComparatorsFromPaths) {
    for (const char* name : {"tokens", "lines", "exact", "nocase", "unordered", "float:0.01", "float:what"}) {
        EXPECT_TRUE(names_comparator(name)) << name;
    }
    for (const char* name : {"", "tokens.cpp", "float.py", "./exact"}) EXPECT_FALSE(names_comparator(name)) << name;
}

TEST(Compare, RefusesBadTolerances) {
    for (const char* name : {"float", "float:", "float:1", "float:1e9", "float:-0.1", "float:nan", "float:.1x", "x"}) {
        EXPECT_FALSE(parse_comparator(name)) << name;
    }
}

TEST(Compare, GivesTheLineTheTokensAndTheirOffsets) {
    const CheckResult result = check("tokens", "fig\n\n  pear plum", "fig peach plum");
    EXPECT_EQ(result.message, R"(line 3: expected "peach", found "pear")");
    EXPECT_EQ(result.difference.value().output_offset, 7U);
    EXPECT_EQ(result.difference.value().answer_offset, 4U);
}

TEST(Compare, NamesWhatIsNotAToken) {
    EXPECT_EQ(check("tokens", "7\n", "7 8\n").message, R"(line 1: expected "8", found the end of the output)");
    EXPECT_EQ(check("tokens", "7\n8\n", "7\n").message, R"(line 2: expected the end of the output, found "8")");
    EXPECT_EQ(check("lines", "7\n8", "7 8").message, R"(line 1: expected "8", found the end of the line)");
    EXPECT_EQ(check("lines", "7 8", "7\n8").message, R"(line 1: expected the end of the line, found "8")");
    EXPECT_EQ(check("exact", "7 \n", "7\n").message, "line 1: expected the end of the line, found a space");
}

TEST(Compare, KeepsMessagesShortAndPrintable) {
    EXPECT_EQ(check("tokens", "\x1b[H\xff", "ok").message, R"(line 1: expected "ok", found "\x1b[H\xff")");
    const std::string start(300'000, 'z');
    const std::string message = check("tokens", start + "a", start + "b").message;
    EXPECT_LT(message.size(), 200U);
    EXPECT_TRUE(message.ends_with("(they differ at byte 300001)")) << message;
}

TEST(Compare, CountsLinesAcrossBuffers) {
    std::string start;
    for (int i = 0; i < 50'000; ++i) start += "word\n";
    EXPECT_EQ(check("tokens", start + "x", start + "y").message, R"(line 50001: expected "y", found "x")");
}

TEST(Compare, ExactBlamesPresentationOnlyWhenEveryTokenMatches) {
    EXPECT_EQ(check("exact", "x\ty\n", "x y\n").decision, Decision::badly_presented);
    EXPECT_EQ(check("exact", "x\r\r\n", "x\r\n").decision, Decision::badly_presented);
    EXPECT_EQ(check("exact", "x\ty z\n", "x y w\n").decision, Decision::wrong);
    EXPECT_EQ(check("exact", "xy\n", "x y\n").decision, Decision::wrong);
}

TEST(Compare, ReadsOnlyFiniteDecimalsAsNumbers) {
    for (const char* one : {"+1.", ".1e1", "1000E-3", "01"}) EXPECT_TRUE(accepts("float:1e-9", one, "1")) << one;
    for (const char* other : {"0x1", "1e", "1f", "+-1", "1,0"}) EXPECT_FALSE(accepts("float:0.1", other, "1")) << other;
    EXPECT_TRUE(accepts("float:0.1", "nan inf 1e999 1e-999", "nan inf 1e999 0"));
    EXPECT_FALSE(accepts("float:0.1", "10e998", "1e999"));
    EXPECT_FALSE(accepts("float:0.1", "infinity", "inf"));
    EXPECT_FALSE(accepts("float:0.1", "-1.7e308", "1.7e308"));
}

TEST(Compare, AcceptsAnErrorOfExactlyTheTolerance) {
    for (int thousandths = 100; thousandths < 998; ++thousandths) {
        const std::string answer = "0." + std::to_string(thousandths);
        const std::string output = "0." + std::to_string(thousandths + 1);
        EXPECT_TRUE(accepts("float:1e-3", output, answer)) << answer;
        EXPECT_FALSE(accepts("float:1e-3", output + "0000000001", answer)) << answer;
    }
    EXPECT_TRUE(accepts("float:1e-9", "3000.000003", "3000"));
    EXPECT_FALSE(accepts("float:0", "1.0000000000000002", "1"));
}

TEST(Compare, KeepsTheTwoTolerancesApart) {
    EXPECT_EQ(check({.absolute_tolerance = 0.1}, "105", "100").decision, Decision::wrong);
    EXPECT_EQ(check({.relative_tolerance = 0.1}, "105", "100").decision, Decision::accepted);
    EXPECT_EQ(check({.relative_tolerance = 0.1}, "0.01", "0").decision, Decision::wrong);
}

TEST(Compare, ReadsNumbersLongerThanABuffer) {
    const std::string zeros(200'000, '0');
    EXPECT_TRUE(accepts("float:1e-9", zeros + "2.5" + zeros + "1", "2.5"));
    EXPECT_TRUE(accepts("float:1e-9", "4" + zeros + "e-200000", "0." + zeros + "4e200001"));
    EXPECT_FALSE(accepts("float:1e-9", "2.5" + zeros + "x", "2.5"));
}

TEST(Compare, UnorderedNamesTheMissingLineAndTheSurplusOne) {
    EXPECT_EQ(check("unordered", "z\nq  r\nx\n", "x\ny\nz\n").message,
              R"(line 2: expected "y" (line 2 of the answer), found "q r")");
}

TEST(Compare, UnorderedReadsAllOfALongLine) {
    for (const int size : {45, 46, 47, 1022, 1023, 1024, 100'000}) {
        const std::string start(size, 'k');
        EXPECT_TRUE(accepts("unordered", start + "\t1\nm", "m\n" + start + " 1\n\n")) << size;
        EXPECT_FALSE(accepts("unordered", start + "1\nm", "m\n" + start + "2\n")) << size;
    }
}

}  // namespace
}  // namespace gavel

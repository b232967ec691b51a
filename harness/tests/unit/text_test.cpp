#include "base/text.hpp"

#include "sandbox/process.hpp"
#include "seeded_property.hpp"

namespace gavel {
namespace {

TEST(Text, SplitsLinesAndWords) {
    EXPECT_EQ(split_lines("a\n\nb\n"), (Strings{"a", "", "b"}));
    EXPECT_EQ(split_lines(""), Strings{});
    EXPECT_EQ(split_words(" a\t\r\nbc  "), (Strings{"a", "bc"}));
}

TEST(Text, QuotesGroupArguments) {
    EXPECT_EQ(split_arguments(R"(a "b c" '' d'"'e)"), (Strings{"a", "b c", "", "d\"e"}));
}

TEST(Text, JoinUndoesSplit) {
    check_seeded(200, [] {
        const std::string text = pick_text({"a", ",", " "}, 8);
        RC_ASSERT(join(split(text, ','), ",") == text);
    });
}

TEST(Text, ReplacingDoesNotRescanTheReplacement) {
    EXPECT_EQ(replace_all("aba", "a", "aa"), "aabaa");
    EXPECT_EQ(replace_all("ab", "", "x"), "ab");
}

TEST(Text, ANumberIsTheWholeTextAndFinite) {
    EXPECT_EQ(to_integer("-9223372036854775808"), INT64_MIN);
    for (const char* bad : {"", "1 ", "1.0", "9223372036854775808"}) EXPECT_FALSE(to_integer(bad)) << bad;
    EXPECT_EQ(to_number("+1.5e2"), 150);
    for (const char* bad : {"", "+", "+-1", "1x", "nan", "inf", "1e999"}) EXPECT_FALSE(to_number(bad)) << bad;
}

TEST(Text, NaturalOrderReadsNumbersAndFolders) {
    const Strings sorted{"02", "2", "10", "99999999999999999999", "100000000000000000000", "a", "a/1", "a-b/1", "a1"};
    for (std::size_t i = 0; i < sorted.size(); ++i)
        for (std::size_t j = 0; j < sorted.size(); ++j)
            EXPECT_EQ(natural_less(sorted[i], sorted[j]), i < j) << sorted[i] << " and " << sorted[j];
}

TEST(Text, NaturalOrderIsTotal) {
    check_seeded(1000, [] {
        const Strings pieces{"0", "1", "9", "a", "/", "-"};
        const std::string a = pick_text(pieces, 4), b = pick_text(pieces, 4), c = pick_text(pieces, 4);
        RC_ASSERT(natural_less(a, b) + natural_less(b, a) + (a == b) == 1);
        if (natural_less(a, b) && natural_less(b, c)) RC_ASSERT(natural_less(a, c));
    });
}

TEST(Text, FindsTheNearestWord) {
    EXPECT_EQ(nearest_word("limts", {"name", "limits", "checker"}), "limits");
    EXPECT_EQ(nearest_word("x", {}), "");
}

TEST(Text, AShellReadsAQuotedWordBackUnchanged) {
    check_seeded(40, [] {
        const std::string word = pick_text({"a", " ", "'", "\"", "$a", "*", "\\", "\n", "~", "#", "é"}, 6);
        RC_ASSERT(run_tool({"/bin/sh", "-c", "printf '<%s>' " + shell_quote(word) + " end"}).output ==
                  "<" + word + "><end>");
    });
}

}  // namespace
}  // namespace gavel

#include <gmock/gmock.h>

#include "infer/infer.hpp"
#include "seeded_property.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

InferredSpec inferred(const Strings& samples, const std::string& statement = "", const Strings& programs = {}) {
    InferenceSources sources{{}, statement, programs};
    for (const std::string& sample : samples) sources.samples.push_back({"sample.in", sample});
    return infer_spec(sources);
}

struct Example {
    std::string input_section;
    std::string sample;
    std::string spec;
};

TEST(Inference, VouchesForWhatAStatementSaysInFull) {
    const Example examples[] = {
        {"Two integers n and k (1 ≤ k ≤ n ≤ 10⁹).", "5 2\n", "n:1..1e9 k:1..n"},
        {R"(An integer $n$ ($2 \le n < 2^{31}$). It is guaranteed that $n$ is even.)", "8\n",
         "n:2..2147483647 where(n%2==0)"},
        {R"(Integers $x$ and $y$ ($|x|, |y| \le 10\,000$).)", "-3 4\n", "x:-1e4..1e4 y:-1e4..1e4"},
        {"Three distinct integers a, b and c (1 <= a, b, c <= 9).", "1 5 3\n",
         "a:1..9 b:1..9 where(a!=b) c:1..9 where(a!=c && b!=c)"},
        {"Two coprime integers a and b (1 <= a, b <= 99).", "3 4\n", "a:1..99 b:1..99 where(gcd(a,b)==1)"},
        {"The first line has n (1 <= n <= 9).\n\nThe second has n non-zero integers a_1, ..., a_n (-5 <= a_i <= 5).",
         "2\n3 -1\n", "n:1..9; a[n]:-5..5 where(count(a,0)==0)"},
        {R"(An integer $n$ ($1 \le n \le 1\thinspace 000$).)", "8\n", "n:1..1000"},
        {R"(An integer $n$ ($1 \le n \le 100\, 000$).)", "8\n", "n:1..1e5"},
        {"Integers x and y (1 <= x, y <= 99). x and y are multiples of 10.", "10 30\n",
         "x:1..99 where(x%10==0) y:1..99 where(y%10==0)"},
        {"Integers p and q (2 <= p, q <= 99). p and q are primes.", "3 7\n", "p:prime(2..99) q:prime(2..99)"},
        {"A string s of lowercase letters (1 <= |s| <= 50).", "abca\n", "s:string(1..50,a-z)"},
        {"A word of at most 40 uppercase letters.", "ABCA\n", "a:string(1..40,A-Z)"},
        {"The first line has n (1 <= n <= 99).\n\nThe second has a permutation p_1, ..., p_n.", "3\n2 3 1\n",
         "n:1..99; p:perm(n)"},
        {"The first line has n (2 <= n <= 99).\n\nEach of the next n-1 lines has two integers u and v (1 <= u, v <= "
         "n). They form a tree.",
         "4\n1 2\n3 2\n2 4\n", "n:2..99; tree(n)"},
        {"The first line has integers n, m and k (1 <= n, m, k <= 50).\n\nEach of the next n lines has three integers "
         "x, y and r (0 <= x, y, r <= 9).",
         "3 2 3\n0 0 4\n1 0 4\n2 0 4\n", "n:1..50 m:1..50 k:1..50; repeat n { x:0..9 y:0..9 r:0..9 }"},
        {"```\nN\nA_0 ... A_{N-1}\n```\n\n## Constraints\n- $0 \\le N \\le 9$\n- $0 \\le A_i < 7$ for $0 \\le i < N$",
         "2\n1 6\n", "N:0..9; A[N]:0..6"},
        {"```\nN\nA_0 ... A_{N-1}\n```\n\n## Constraints\n- $2 \\le N \\le 9$\n- $N \\bmod 2 = 0$\n- $0 \\le A_i < "
         "7$\n- $A_{N-1} \\ne 0$",
         "2\n1 6\n", "N:2..9 where(N%2==0); A[N]:0..6 where(A[N]!=0)"},
    };
    for (const auto& [section, sample, spec] : examples) {
        const InferredSpec found = inferred({sample}, "Input\n\n" + section + "\n\nOutput\n\nPrint it.\n");
        EXPECT_EQ(found.text, spec) << section;
        EXPECT_THAT(found.guesses, IsEmpty()) << section;
    }
}

TEST(Inference, DoesNotVouchWhereAWordRestrictsTheValues) {
    for (const auto& [section, sample] :
         {std::pair{"The only line contains a power of two n (1 <= n <= 1024).", "8\n"},
          {"The only line contains a squarefree integer n (1 <= n <= 1024).", "6\n"},
          {"The only line contains a palindrome s of lowercase letters (1 <= |s| <= 9).", "aba\n"},
          {"The only line contains a beautiful string s of lowercase letters (1 <= |s| <= 9).", "aba\n"},
          {"You are given a tree.\n\nThe first line has n (2 <= n <= 9).\n\nEach of the next n-1 lines has four "
           "integers "
           "u, v, b and c (1 <= u, v <= n, 0 <= b, c <= 9).",
           "3\n1 2 0 9\n3 2 7 8\n"}})
        EXPECT_FALSE(inferred({sample}, std::string("Input\n\n") + section).guesses.empty()) << section;
}

TEST(Inference, ReadsFormsOfAQueryThatAreNotQuoted) {
    const std::string statement =
        "Input\nThe first line contains two integers n and q (1 <= n, q <= 50).\n"
        "Each of the next q lines contains a query of one of two types:\n"
        "1 i x (1 <= i <= n, 0 <= x <= 99) -- set the element at that place;\n2 l r (1 <= l <= r <= n) -- print a "
        "sum.\n";
    EXPECT_EQ(inferred({"5 4\n2 1 3\n1 2 10\n2 2 5\n2 4 4\n"}, statement).text,
              R"(n:1..50 q:1..50; repeat q { either { "1" i:1..n x:0..99 | "2" l:1..n r:l..n } })");
}

TEST(Inference, ReadsWhatTheStorySaysIsGiven) {
    const auto with_story = [](const std::string& story) {
        return inferred({"4\n4 1 3 2\n"},
                        story +
                            "\nInput\nThe first line has an integer $n$ ($1 \\le n \\le 9$).\n"
                            "The second line has $n$ integers $p_1, \\ldots, p_n$ ($1 \\le p_i \\le n$).\n");
    };
    EXPECT_EQ(with_story("You are given a permutation $p$ of length $n$.").text, "n:1..9; p:perm(n)");
    EXPECT_THAT(with_story("Given an array $p$, count its distinct values.").guesses, IsEmpty());
    EXPECT_FALSE(with_story("You are given an array $p$ of even length.").guesses.empty());
}

TEST(Inference, ReadsTheOutputsRulesInOtherWords) {
    const std::string input = "Input\nAn integer n (1 <= n <= 9).\nOutput\n";
    EXPECT_EQ(inferred({"3\n"}, input + "Answers within $10^{-4}$ are accepted.").comparator, "float:0.0001");
    EXPECT_NE(inferred({"3\n"}, input + "Print the index of any largest element.").several_answers, "");
}

TEST(Inference, TakesNoRuleFromWordsThatOnlyLookLikeOne) {
    const std::string two = "Input\n\nTwo integers a and b (1 <= a, b <= 9)";
    for (const char* rest :
         {", a price and a coin that is different from a penny.", ". If a = b, there is just one."}) {
        const InferredSpec found = inferred({"2 5\n"}, two + rest);
        EXPECT_EQ(found.text, "a:1..9 b:1..9") << rest;
    }
}

TEST(Inference, NamesEverySentenceThatMayRestrictTheInput) {
    for (const char* sentence : {"The towers do not overlap.", "It is guaranteed that Anna wins.",
                                 "Every tower leans to the left.", "Their product is at most a million."}) {
        const InferredSpec found =
            inferred({"2 5\n"}, std::string("Input\n\nTwo integers a and b (1 <= a, b <= 9). ") + sentence);
        EXPECT_THAT(found.guesses, Contains(HasSubstr(sentence)));
    }
}

TEST(Inference, APagesHeaderIsNoInputSection) {
    const std::string page =
        "<div>input</div><div>standard input</div><div>output</div><div>standard output</div><p>Count.</p>"
        "<div class=section-title>Input</div><p>An integer <i>n</i> (1&le;<i>n</i>&le;10<sup>12</sup>).</p>";
    EXPECT_EQ(inferred({"3\n"}, page).text, "n:1..1e12");
}

TEST(Inference, AFlattenedPowerIsAGuess) {
    const InferredSpec found = inferred({"3\n"}, "Input\nAn integer n (1 ≤ n ≤ 105).\n");
    EXPECT_EQ(found.text, "n:1..1e5");
    EXPECT_THAT(found.guesses, Contains(HasSubstr("10^5")));
}

TEST(Inference, ReadingCodeSettlesWhetherDigitsAreAWord) {
    EXPECT_THAT(inferred({"1011\n"}, "", {"s = input()\nprint(s.count('1'))\n"}).text, HasSubstr("s:string("));
    EXPECT_THAT(inferred({"1011\n"}, "", {"s = int(input())\nprint(s)\n"}).text, HasSubstr("s:1.."));
}

TEST(Inference, EverySpecAcceptsItsSamplesAndTheFormatHoldsForOthers) {
    const Strings specs{"n:1..8; a[n]:10..99",
                        "T:2..4; repeat T { n:1..6; a[n]:10..99 }",
                        "n:2..8; tree(n)",
                        "n:3..7 m:2..6; repeat m { u:1..n v:1..n w:10..99 }",
                        "h:2..6 w:2..6; g:grid(h,w,.#)",
                        R"(q:6..9; repeat q { either { "add" x:10..99 | "pop" } })",
                        "repeat 2..7 { a:10..99 b:10..99 }"};
    check_seeded(40, [&] {
        const Spec truth = parse_spec(pick_one(specs));
        const int seed = pick_between(1, 1'000'000);
        Strings samples;
        for (int i = 0; i < 4; ++i) samples.push_back(generate_input(truth, seed + i, InputSize::small));
        InferredSpec found = inferred(samples);
        RC_ASSERT(!found.guesses.empty());
        RC_ASSERT(!contains(found.text, "pattern"));
        found.narrower.push_back(found.text);
        for (const std::string& text : found.narrower) {
            for (const std::string& sample : samples) RC_ASSERT(read_input(parse_spec(text), sample).has_value());
        }
    });
}

}  // namespace

}  // namespace gavel

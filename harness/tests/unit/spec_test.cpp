#include <set>

#include "seeded_property.hpp"
#include "spec/primes.hpp"
#include "spec/recipe.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

struct Example {
    std::string spec;
    std::string legal;
    std::string illegal;
    int line;
    std::string cause;
};

std::vector<Example> well_known_problems() {
    return {
        {"A:1..1e9 B:A+1..1e9", "2 162\n", "5 5\n", 1, "below the lower bound 6"},
        {"n:1..2e5; a[n]:-1e9..1e9", "3\n-1 0 7\n", "3\n1 2\n", 2, "before a[3]"},
        {"T:1..100; repeat T { a:prime(1000..9999) b:prime(1000..9999) }", "1\n1033 8179\n", "1\n1033 1001\n", 2,
         "not prime"},
        {"n:1..100 W:1..1e5; repeat n { w:1..W v:1..1e9 }", "2 8\n3 30\n8 50\n", "2 8\n3 30\n9 50\n", 3,
         "above the upper bound 8"},
        {"n:1..2e5; p:perm(n)", "3\n2 3 1\n", "3\n2 3 2\n", 2, "distinct"},
        {"n:1..1e5 q:1..1e5; a[n]:sorted(0..1e9); x[q]:0..1e9", "3 1\n1 1 4\n2\n", "3 1\n1 4 1\n2\n", 2, "sorted"},
        {"n:1..100 x:1..1e6; c[n]:distinct(1..1e6)", "2 11\n5 1\n", "2 11\n5 5\n", 2, "c[2] is 5 again"},
        {"n:2..1e5 k:2..n; x[n]:increasing(0..1e9)", "3 2\n1 2 8\n", "3 2\n1 2 2\n", 2, "increasing"},
        {"n:1..2e5 q:1..2e5; a[n]:1..1e9; repeat q { l:1..n r:l..n }", "2 1\n4 5\n1 2\n", "2 1\n4 5\n2 1\n", 3,
         "r is '1'"},
        {"T:1..1e4; repeat T sum(n)<=2e5 { n:1..2e5; a[n]:1..n }", "2\n1\n1\n2\n2 1\n", "2\n1\n1\n", 4, "ends before"},
        {"s:string(1..5000,a-z); t:string(1..5000,a-z)", "love\nmovie\n", "love\nMovie\n", 2, "'M'"},
        {"n:1..1e5; s:string(2*n,(\\))", "2\n(())\n", "2\n(()\n", 2, "length 3"},
        {"n:1..1000 m:1..1000; g:grid(n,m,.#)", "2 3\n.#.\n...\n", "2 3\n.#.\n..\n", 3, "g[2]"},
        {"n:1..500 m:1..500; a[n][m]:0..9", "2 2\n1 2\n3 4\n", "2 2\n1 2\n3 10\n", 3, "a[2][2] is '10'"},
        {"q:1..1e5; repeat q { op:choice(add,del,has) x:1..1e9 }", "2\nadd 5\nhas 5\n", "1\nput 5\n", 2,
         "add, del, has"},
        {"n:2..1e5; repeat n { x:real(-1e3..1e3,6) y:real(-1e3..1e3,6) }", "2\n-0.00 -1000\n-0.000001 3.25\n",
         "2\n0 0\n1000.000001 0\n", 3, "1000.000000"},
        {"n:1..2e5; tree(n)", "3\n1 2\n3 2\n", "4\n1 2\n2 1\n3 4\n", 3, "cycle"},
        {"n:1..2e5; boss:parents(n)", "4\n1 1 3\n", "4\n1 3 1\n", 2, "parent of 3"},
        {"n:2..1e5 m:n-1..min(2e5,n*(n-1)/2); graph(n,m,connected,w:1..1e9)", "3 2\n1 2 5\n3 1 7\n",
         "4 3\n1 2 1\n2 3 1\n1 3 1\n", 4, "not connected"},
        {"n:2..1e5 m:1..2e5; graph(n,m,directed,acyclic)", "3 3\n2 1\n1 3\n2 3\n", "3 3\n1 2\n2 3\n3 1\n", 4, "cycle"},
    };
}

std::string refusal(const std::string& text, InputSize size = InputSize::random) {
    try {
        generate_input(parse_spec(text), 1, size);
    } catch (const Error& error) {
        return one_line(error.faults().front());
    }
    return "accepted";
}

std::string largest(const std::string& text) {
    return generate_input(parse_spec(text), 1, InputSize::max);
}

TEST(Spec, TellsLegalInputsFromIllegalOnes) {
    for (const Example& example : well_known_problems()) {
        SCOPED_TRACE(example.spec);
        const Spec spec = parse_spec(example.spec);
        EXPECT_TRUE(read_input(spec, example.legal));
        const auto rejected = read_input(spec, example.illegal);
        ASSERT_FALSE(rejected);
        EXPECT_EQ(rejected.error().line, example.line);
        EXPECT_TRUE(contains(rejected.error().message, example.cause)) << rejected.error().message;
    }
}

TEST(Spec, IsStrictAboutLinesAndIntegers) {
    const Spec spec = parse_spec("a:-9..9 b:-9..9");
    for (const char* text : {"1 2", "1 2  \n", "1 2\n\n \n"}) EXPECT_TRUE(read_input(spec, text)) << text;
    for (const char* text : {"", "1\n2\n", "\n1 2\n", " 1 2\n", "1  2\n", "01 2\n", "+1 2\n", "-0 2\n", "1 2\n\n3\n",
                             "1 18446744073709551617\n"}) {
        EXPECT_FALSE(read_input(spec, text)) << text;
    }
}

TEST(Spec, BoundsASumOverRounds) {
    const Spec spec = parse_spec("T:1..3; repeat T sum(n)<=5 { n:1..5 }");
    EXPECT_TRUE(read_input(spec, "2\n2\n3\n"));
    EXPECT_EQ(read_input(spec, "3\n3\n3\n1\n").error().line, 3);
    EXPECT_EQ(largest("T:1..3; repeat T sum(n)<=5 { n:1..5; a[n]:0..0 }"), "3\n3\n0 0 0\n1\n0\n1\n0\n");
}

TEST(Spec, ErrorsGiveTheColumnAndTheCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"n:1..top", "column 6: unknown name 'top'"},
        {"n:1..2 n:1..2", "column 8: 'n' is already defined"},
        {"repeat 2 { x:1..2 }; y:1..x", "column 27: unknown name 'x'"},
        {"a[2]:1..2 b:1..a", "column 16: 'a' is not a single integer"},
        {"repeat 2 { x:1..9", "column 10: this { is never closed"},
        {"n:1..2\nw:9..3", "line 2, column 1: nothing is legal for w"},
        {"n:1..1e18*10", "column 10: this expression overflows"},
        {"a:1e18..1e18 b:1..a*a", "column 14: a bound of b overflows"},
        {"p:prime(24..28)", "no prime"},
        {"a[5]:distinct(prime(1..10))", "too few distinct"},
        {"graph(3,4)", "more edges than pairs"},
        {"a:1..1e9 b:a+1..a", "no legal input"},
        {"repeat 1e18 { tree(1) }", "larger than the limit"},
        {"n:1.." + std::string(100'000, '('), "nests deeper"},
        {"n:1..1" + replace_all(std::string(300, '+'), "+", "+1"), "operators"},
        {"n:1..2" + std::string(70'000, ' '), "longer than the limit"},
    };
    for (const auto& [text, cause] : cases) EXPECT_TRUE(contains(refusal(text), cause)) << refusal(text);
    EXPECT_TRUE(refusal("n:1..top").ends_with("\nn:1..top\n     ^"));
}

TEST(Spec, EvaluatesEachOperator) {
    const std::vector<std::pair<std::string, std::string>> cases{{"a+2", "-5"},    {"2-a", "9"},  {"-a", "7"},
                                                                 {"a*3", "-21"},   {"a/2", "-4"}, {"min(1,a,0)", "-7"},
                                                                 {"max(a,1)", "1"}};
    for (const auto& [bound, value] : cases)
        EXPECT_EQ(largest("a:-7..-7 b:" + bound + ".." + bound), "-7 " + value + "\n");
}

TEST(Spec, APowerBindsMoreTightlyThanASignOrAProduct) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"-10^9", "-1000000000"},          {"2*10**5", "200000"}, {"2^3^2", "512"},
        {"2^63-1", "9223372036854775807"}, {"-7%3", "2"},         {"(-2)^3", "-8"}};
    for (const auto& [bound, value] : cases) EXPECT_EQ(largest("b:" + bound + ".." + bound), value + "\n");
    EXPECT_TRUE(contains(refusal("x:1..2^63"), "overflows"));
    EXPECT_EQ(refusal("c:choice(^,v) s:string(3,^*)"), "accepted");
}

TEST(Spec, HugeUpperBoundsRefuseOnlyTheLargestSize) {
    for (const char* text : {"n:1..1e18; a[n]:1..2", "T:1..1e5; repeat T { s:string(1..1e5,ab) }"}) {
        EXPECT_EQ(refusal(text, InputSize::small), "accepted");
        EXPECT_EQ(refusal(text), "accepted");
        EXPECT_TRUE(contains(refusal(text, InputSize::max), "larger than the limit"));
    }
}

TEST(Spec, TheLargestSizeIsTheLargestThatCanBeCompleted) {
    EXPECT_TRUE(largest("n:1..1e9; a[n]:distinct(1..7)").starts_with("7\n"));
    EXPECT_TRUE(largest("n:1..1e9; a[n]:distinct(prime(1..100))").starts_with("25\n"));
    EXPECT_TRUE(largest("n:1..30 m:0..1e9; graph(n,m,directed)").starts_with("30 870\n"));
    EXPECT_TRUE(largest("n:1..1e9 m:0..20; graph(n,m,connected)").starts_with("21 20\n"));
}

TEST(Spec, SizedInputsKeepToTheirSize) {
    const Spec spec = parse_spec("n:3..1e5; a[n]:1..9");
    std::set<std::int64_t> sizes;
    for (int seed = 0; seed < 200; ++seed) sizes.insert(draw_input(spec, {static_cast<std::uint64_t>(seed), 6}).size);
    EXPECT_EQ(sizes, (std::set<std::int64_t>{3, 4, 5, 6}));
    EXPECT_EQ(input_of_size(spec, 1, 1).size, 3);
    EXPECT_EQ(input_of_size(spec, 1, 500).size, 500);
    EXPECT_EQ(input_of_size(spec, 1, 500).size_name, "n");
}

TEST(Spec, KnowsPrimes) {
    std::vector<std::int64_t> primes;
    for (std::int64_t number = -5; number <= 100'000; ++number) {
        if (is_prime(number)) primes.push_back(number);
    }
    EXPECT_EQ(primes.size(), 9592U);
    EXPECT_EQ(primes, primes_in({-5, 100'000}));
    EXPECT_TRUE(is_prime(9'223'372'036'854'775'783));
    for (const std::int64_t composite : {3'215'031'751L, 4'759'123'141L, 3'825'123'056'546'413'051L}) {
        EXPECT_FALSE(is_prime(composite));
    }
}

TEST(Spec, AcceptsAndRewritesWhateverItGenerates) {
    Strings texts{
        "a:1..1e9 b:a+1..1e9 c:b+1..1e9 d:c+1..1e9",
        "a:1..1e9 b:a..a/100*100",
        "x:-9223372036854775808..9223372036854775807; a[3]:distinct(x..9223372036854775807)",
        "n:0..5; a[n]:1..n; s:string(n,ab); b[n][n-1]:1..2",
        "n:0..9; w[n]:string(0..3,a-c) t:string(0..2,01)",
        "n:1..1e18 m:0..9; graph(n,m,directed,acyclic,w:real(0.5..1,1))",
        "n:0..7 m:0..99; graph(n,m,directed,connected,w:choice(x,y))",
        "n:1..50 k:1..200; a[n]:increasing(prime(1..k)); p:prime(1e18..2e18)",
        "T:0..9; repeat T sum(n*m)<=40 sum(k)<=3 { n:1..9 m:1..9 k:-2..5 j:3..n; repeat m { tree(n) } }",
    };
    for (const Example& example : well_known_problems()) texts.push_back(example.spec);
    for (const std::string& text : texts) {
        SCOPED_TRACE(text);
        const Spec spec = parse_spec(text);
        check_seeded(100, [&] {
            const int seed = pick_between(0, 1'000'000), size = pick_between(1, 40);
            for (const std::string& input : {generate_input(spec, seed, InputSize::small),
                                             draw_input(spec, {static_cast<std::uint64_t>(seed), size}).text,
                                             input_of_size(spec, seed, size).text}) {
                const auto instance = read_input(spec, input);
                RC_ASSERT((instance ? write_input(spec, *instance) : instance.error().message) == input);
            }
        });
    }
}

}  // namespace
}  // namespace gavel

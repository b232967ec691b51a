// Conditions, forms, hidden values, rules across rounds and shapes, in each of the four tools.
#include <numeric>
#include <regex>
#include <set>

#include "seeded_property.hpp"
#include "spec/enumerate.hpp"
#include "spec/mutate.hpp"
#include "spec/polygon.hpp"
#include "spec/shrink.hpp"

namespace gavel {
namespace {

struct Statement {
    std::string spec;
    std::string legal;
    std::string illegal;
    int line;
    std::string cause;
};

std::vector<Statement> statements() {
    return {
        {"n:1..60 k:0..2^n-1", "3 7\n", "3 8\n", 1, "above the upper bound 7"},
        {"n:2..1e5 q:1..1e5; repeat q { u:1..n v:1..n where(u != v) }", "2 1\n2 1\n", "2 2\n2 1\n2 2\n", 3,
         "where(u != v)"},
        {"n:1..2e5; a[n]:-9..9 where(count(a,0)==0 && sum(a)>0)", "2\n-1 2\n", "2\n0 2\n", 2, "count(a,0)"},
        {"n:1..2e5; a[n]:1..1e9 where(sum(a)<=1e6)", "1\n1000000\n", "2\n1000000 1\n", 2, "sum(a)"},
        {"n:1..1e5 k:1..1e9; a[n]:1..1e9 where(sum(a)==k)", "2 5\n2 3\n", "2 5\n2 4\n", 2, "sum(a)"},
        {"n:2..1e5; a[n]:distinct(-1e9..1e9) where(min(a)<0 && 0<max(a)<=n)", "2\n2 -1\n", "2\n3 -1\n", 2, "max(a)"},
        {"n:2..1e5; p:perm(n) where(p[1]==n && p[n]!=n-1 || n==2)", "3\n3 2 1\n", "3\n3 1 2\n", 2, "p[1]"},
        {"a:1..1e18 b:1..1e18 where(a*b>1e18 && gcd(a,b)==1)", "1000000000000000000 999999999999999999\n", "2 3\n", 1,
         "gcd"},
        {"a:1..1e9 b:1..a where(a%b==0)", "12 4\n", "12 5\n", 1, "a%b"},
        {"x:real(0..1,2) y:real(x..1,3) where(x+y>=0.5)", "0.25 0.25\n", "0.2 0.299\n", 1, "x+y"},
        {"s:string(1..1e5,0-9) where(s[1]!='0' && len(s)%2==0); k:1..len(s)", "10\n2\n", "10\n3\n", 2, "upper bound 2"},
        {"s:string(1..9,ab); t:string(len(s),ab) where(s!=t && t!=\"ab\")", "ab\nba\n", "ba\nba\n", 2, "s!=t"},
        {"n:1..1e5; s:string(2*n,LR) where(count(s,'L')==count(s,'R'))", "1\nRL\n", "1\nLL\n", 2, "count"},
        {"n:1..99 m:1..99; g:grid(n,m,.#); repeat 9 { r:1..n c:1..m where(g[r][c]=='.') }",
         "1 2\n#.\n" + join(Strings(9, "1 2\n"), ""), "1 2\n#.\n1 1\n", 3, "g[r][c]"},
        {"op:choice(add,del) x:1..9 where(op==\"add\" || x<5)", "add 9\n", "del 9\n", 1, "op=="},
        {R"(q:1..1e5; repeat q { either { "push" x:1..9 | "pop" } })", "2\npop\npush 1\n", "2\npop\npeek\n", 3,
         R"('peek' in place of "push" or "pop")"},
        {R"(t:1..9 either { "L" | "R" k:1..3; a[k]:0..1 } z:0..0)", "1 R 2\n0 1 0\n", "1 R 2\n0 2 0\n", 2, "a[2]"},
        {R"(q:1..1e5; repeat q sum(k)<=1e5 { either { "1" k:1..1e5 a[k]:1..9 | "2" } })", "2\n2\n1 1 5\n", "1\n1 2 5\n",
         2, "before a[2]"},
        {"repeat 1..100 { a:1..9 b:1..9 }", "1 2\n3 4\n\n", "1 2\n3\n", 2, "before b"},
        {"repeat 2..3 { a:1..9 }", "1\n2\n", "1\n2\n3\n4\n", 4, "more than 3 rounds"},
        {R"(repeat 1..9 { a:0..1 b:0..1 }; "0 0")", "0 1\n0 0\n", "0 1\n0 0\n1 1\n0 0\n", 3, "should have ended"},
        {"repeat 1..9 { x:1..9 }; n:1..9; a[n]:10..19", "1\n2\n10 11\n", "1\n2\n10 20\n", 3, "a[2]"},
        {"let k:1..1e5; a[2*k]:0..9", "1 2 3 4\n", "1 2 3\n", 1, "a[4]"},
        {"let k:1..1e5; a[k]:0..9 b[k]:10..19", "1 2 10 11\n", "1 2 10 20\n", 1, "a[3]"},
        {"let w:1..999; let h:1..999; g:grid(h,w,.#)", "..\n#.\n.#\n", "..\n#\n", 2, "length 1"},
        {"let k:1..1e9; n:1..1e18 where(n==k*k)", "999999998000000001\n", "8\n", 1, "n==k*k"},
        {"let k:2..50; n:1..1e6 where(n%k==0 && n>k)", "2209\n", "53\n", 1, "n%k"},
        {"T:1..1e4; repeat T sum(len(s))<=5 { s:string(1..5,ab) }", "2\naaa\nbb\n", "2\naaa\nbbb\n", 3,
         "sum over all rounds is 6"},
        {"n:1..1e5; repeat n distinct(x,y) { x:0..316 y:0..316 }", "2\n1 2\n2 1\n", "2\n1 2\n1 2\n", 3,
         "distinct(x,y)"},
        {"n:2..99 m:1..n*(n-1)/2; repeat m distinct(u,v) { u:1..n v:u+1..n }", "2 1\n1 2\n", "3 2\n1 2\n1 2\n", 3,
         "distinct"},
        {"n:1..1e4; repeat n distinct(s) { s:string(1..3,a-z) }", "2\na\naa\n", "2\naa\naa\n", 3, "distinct(s)"},
        {"n:1..1e5; repeat n increasing(l) { l:1..1e5 r:l+1..1e5+1 }", "2\n1 5\n2 3\n", "2\n2 5\n2 3\n", 3,
         "increasing(l)"},
        {"n:1..99; repeat n sorted(t) distinct(t,x) { t:1..99 x:0..9 }", "2\n4 1\n4 0\n", "2\n4 1\n3 0\n", 3,
         "sorted(t)"},
        {"n:1..1000 m:1..1000; g:grid(n,m,.#) once(SG)", "1 2\nGS\n", "2 2\nGS\nS.\n", 3, "'S' 2 times"},
        {"s:string(1..9,a-z) once(*) where(s[1]!='*')", "a*\n", "ab\n", 1, "'*' 0 times"},
        {R"x(t:pattern("([01]\d|2[0-3]):[0-5]\d") s:pattern("[a-z]{1,5}( [a-z]{1,5}){0,9}"))x", "23:59 to be\n",
         "24:00 a\n", 1, "pattern"},
        {"n:1..1e5; p:perm(n,from:0); q:parents(n,from:0); tree(n,from:0)", "2\n1 0\n0\n1 0\n", "2\n1 0\n0\n1 1\n", 4,
         "edge 1 1"},
        {"n:1..1e5 m:0..1e5; graph(n,m,multi,loops,w:1..9)", "1 2\n1 1 1\n1 1 1\n", "1 1\n1 2 1\n", 2, "upper bound 1"},
        {"n:1..9 m:0..99; graph(n,m,loops,connected)", "2 3\n1 1\n2 2\n1 2\n", "2 3\n1 1\n1 2\n1 1\n", 4, "repeated"},
        {"n:1..9 m:0..99; graph(n,m,multi,directed,acyclic)", "2 2\n2 1\n2 1\n", "2 1\n1 1\n", 2, "loop"},
        {"n:1..1e5 m:0..1e5; graph(n,m,directed,reachable)", "3 2\n3 2\n1 3\n", "3 2\n1 2\n3 2\n", 3, "from 1 to 3"},
        {"n:0..1e5; s:brackets(n)", "2\n(())\n", "2\n())(\n", 2, "bracket 3"},
        {"n:3..1e5; polygon(n,-1e9..1e9)", "4\n0 0\n4 0\n1 1\n0 4\n", "4\n0 0\n2 2\n2 0\n0 3\n", 4, "meets itself"},
        {"n:3..99; polygon(n,0..3)", "4\n0 0\n1 0\n2 0\n0 1\n", "3\n0 0\n2 2\n1 1\n", 2, "folds back"},
        {"n:3..1e4; polygon(n,0..99,convex)", "3\n0 0\n1 0\n0 1\n", "3\n0 0\n0 1\n1 0\n", 2, "turn left"},
    };
}

std::string refusal_of(const std::string& text) {
    try {
        generate_input(parse_spec(text), 1, InputSize::random);
    } catch (const Error& error) {
        return one_line(error.faults().front());
    }
    return "accepted";
}

std::string fault_of(const Spec& spec, const std::string& input) {
    const auto instance = read_input(spec, input);
    return instance ? "" : instance.error().message + " in " + input.substr(0, 200);
}

TEST(SpecItems, TellLegalInputsFromIllegalOnes) {
    for (const Statement& statement : statements()) {
        SCOPED_TRACE(statement.spec);
        const Spec spec = parse_spec(statement.spec);
        EXPECT_EQ(fault_of(spec, statement.legal), "");
        const auto rejected = read_input(spec, statement.illegal);
        ASSERT_FALSE(rejected);
        EXPECT_EQ(rejected.error().line, statement.line);
        EXPECT_TRUE(contains(rejected.error().message, statement.cause)) << rejected.error().message;
    }
}

TEST(SpecItems, WhateverIsGeneratedMutatedOrShrunkIsLegal) {
    const SourceHints hints{{7, 131, 1'000'000'007}, {"ab", "10"}};
    for (const Statement& statement : statements()) {
        SCOPED_TRACE(statement.spec);
        const Spec spec = parse_spec(statement.spec);
        check_seeded(40, [&] {
            const std::uint64_t seed = pick_between(0, 1'000'000);
            const Recipe recipe{seed,
                                pick_between(1, 30),
                                static_cast<Recipe::Sizes>(pick_between(0, 3)),
                                static_cast<Theme>(pick_between(0, static_cast<int>(Theme::thue_morse))),
                                pick_between(0, 1) == 1,
                                INT64_MAX,
                                8,
                                3};
            const std::string drawn = draw_input(spec, vary_recipe(spec, recipe, seed), hints).text;
            const std::string small = generate_input(spec, seed, InputSize::small);
            for (const std::string& input : {drawn, small, mutate_input(spec, small, hints, seed).value_or(small)}) {
                RC_ASSERT(fault_of(spec, input) == std::string());
                RC_ASSERT(write_input(spec, *read_input(spec, input)) == input);
            }
            int calls_left = 4;
            shrink_input(spec, drawn, [&](const Strings& candidates) -> std::optional<std::size_t> {
                if (--calls_left < 0) throw ShrinkStop{};
                for (const std::string& candidate : candidates) RC_ASSERT(fault_of(spec, candidate) == std::string());
                return candidates.size() - 1;
            });
        });
    }
}

TEST(SpecItems, TheLargestInputsAreBuiltAndLegal) {
    for (const Statement& statement : statements()) {
        SCOPED_TRACE(statement.spec);
        const Spec spec = parse_spec(statement.spec);
        EXPECT_EQ(fault_of(spec, generate_input(spec, 1, InputSize::max)), "");
    }
    const std::vector<std::pair<std::string, std::string>> heads{
        {"n:1..1e9; repeat n distinct(x,y) { x:0..316 y:0..316 }", "100489"},
        {"n:1..1e9; repeat n increasing(t) { t:1..777 }", "777"},
        {"n:1..2e5; a[n]:1..1e9 where(sum(a)<=1e6)", "200000"},
        {"n:2..199999 where(n%2==0); a[n]:1..9", "199998"},
        {"n:3..1000; polygon(n,0..9)", "100"},
        {"n:3..1000; polygon(n,0..3,convex)", "8"},
        {"n:3..1e5; polygon(n,-1e9..1e9,convex)", "100000"},
    };
    for (const auto& [text, head] : heads)
        EXPECT_EQ(split_lines(generate_input(parse_spec(text), 1, InputSize::max)).front(), head) << text;
}

TEST(SpecItems, EnumerationGivesEachInputOnce) {
    const std::vector<std::pair<std::string, std::size_t>> counts{
        {"a:1..6 b:1..6 where(gcd(a,b)==1)", 23},
        {"a[4]:0..1 where(sum(a)==2 && a[1]==1)", 3},
        {R"(either { "x" a:1..3 | "y"; s:string(2,ab) | })", 3 + 4 + 1},
        {R"(repeat 1..2 { a:0..1 b:0..1 }; "0" "0")", 3 + 9},
        {"let k:1..3; x:1..k", 3},
        {"repeat 3 distinct(x) sorted(y) { x:1..3 y:1..2 }", 6 * 4},
        {"g:grid(2,2,.) once(SG)", 12},
        {"w[2]:string(1..2,a) once(*)", 2 + 3 + 3 + 4},
        {R"x(s:pattern("a?(a|b){1,2}"))x", 2 + 4 + 4},
        {"s:brackets(5)", 42},
        {"graph(2,2,multi,loops)", 16},
        {"graph(3,2,directed,reachable)", 3 * 2},
        {"polygon(4,0..1)", 8},
        {"polygon(3,0..1,convex)", 4 * 3},
    };
    for (const auto& [text, count] : counts) {
        const Spec spec = parse_spec(text);
        Enumerator enumerator(spec);
        std::multiset<std::string> inputs;
        while (const auto input = enumerator.next()) inputs.insert(*input);
        EXPECT_TRUE(enumerator.exhausted()) << text;
        EXPECT_EQ(inputs.size(), count) << text;
        EXPECT_EQ(std::set(inputs.begin(), inputs.end()).size(), count) << text;
    }
}

TEST(SpecItems, ShrinkToTheLeastThatHasABug) {
    const std::vector<std::tuple<std::string, std::string, std::string>> cases{
        {"n:2..99 where(n%2==0); a[n]:1..9", "1 1 1", "4\n1 1 1 1\n"},
        {R"(q:1..99; repeat q { either { "push" x:1..9 | "pop" } })", "push 7\npop", "2\npush 7\npop\n"},
        {R"(repeat 1..99 { x:1..9 }; "0")", "5\n", "5\n0\n"},
        {"let k:1..99; a[2*k]:0..9", "7", "0 7\n"},
        {"n:1..9 m:1..9; g:grid(n,m,.#) once(S)", "#S", "1 2\n#S\n"},
        {"n:1..99; s:brackets(n)", "((()", "3\n((()))\n"},
        {"n:1..9 m:1..9; graph(n,m,multi,loops,from:0)", "\n0 0\n0 0", "1 2\n0 0\n0 0\n"},
    };
    for (const auto& [text, part, smallest] : cases) {
        const Spec spec = parse_spec(text);
        const auto has_bug = [&part = part](const std::string& input) { return contains(input, part); };
        std::string input;
        for (std::uint64_t seed = 0; !has_bug(input); ++seed) input = draw_input(spec, {seed, 40}).text;
        EXPECT_EQ(shrink_input(spec, input,
                               [&](const Strings& candidates) {
                                   const std::size_t first =
                                       std::ranges::find_if(candidates, has_bug) - candidates.begin();
                                   return first < candidates.size() ? std::optional(first) : std::nullopt;
                               }),
                  smallest)
            << text;
    }
}

TEST(SpecItems, MistakesAreNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"x:1..9 where(x>9)", "nothing is legal for where(x>9)"},
        {"n:1..2e5; a[n]:1..9 where(sum(a)<n)", "where(sum(a)<n)"},
        {"a[9]:1..9 where(sum(a)%2==0 && sum(a)%2==1)", "condition where("},
        {"x:1..9 where(x=1)", "write =="},
        {"s:string(3,01) where(s[1]==1)", "in quotes"},
        {"c:choice(a,b) where(c=='z')", "not one of the choices"},
        {"g:grid(2,2,.#) where(g[1]=='.')", "a row and a column"},
        {"x:real(0..1,2) a[x]:1..2", "not an integer"},
        {"repeat 5 distinct(x) { x:1..4 }", "more rounds than distinct values"},
        {"repeat 5 sorted(z) { x:1..4 }", "every round has"},
        {"x:1..9 once(a)", "must follow a string or a grid"},
        {"s:string(1,a) once(SG)", "too small"},
        {R"(s:pattern("a+"))", "needs a bound"},
        {R"(s:pattern("a b") x:1..9)", "ends its line"},
        {R"(s:pattern("((a?){9999}){9999}"))", "larger than the limit"},
        {"repeat 2 { x:1..9 | y:1..9 }", "between the forms"},
        {"repeat 1..9 { x:1..9 }; 0", "in double quotes"},
        {"let s:string(1,a)", "single integer"},
        {"polygon(5,0..1,convex)", "no room"},
        {"graph(3,3,directed,acyclic,loops)", "no loops"},
    };
    for (const auto& [text, cause] : cases) EXPECT_TRUE(contains(refusal_of(text), cause)) << refusal_of(text);
}

TEST(SpecItems, APatternMatchesWhatTheStandardLibrarysDoes) {
    check_seeded(300, [] {
        const std::string pattern =
            "a" + pick_text({"a", "b?", "[ab]{0,2}", "(a|bb)", "(ab?){1,3}", "(a?|b){2}", "[^b]"}, 4);
        const std::string text = "a" + pick_text({"a", "b"}, 6);
        const bool is_match = std::regex_match(text, std::regex(pattern));
        // Long texts are matched in another way.
        for (const std::string& start : {std::string(), std::string(60, 'c')})
            RC_ASSERT(read_input(parse_spec("s:pattern(\"" + start + pattern + "\")"), start + text).has_value() ==
                      is_match);
    });
}

/// No corner lies on a side that it does not end, and no two sides cross.
bool is_simple_by_pairs(const Numbers& xy) {
    using Point = std::pair<Int, Int>;
    const std::size_t count = xy.size() / 2;
    const auto corner = [&](std::size_t i) { return Point(xy[2 * (i % count)], xy[2 * (i % count) + 1]); };
    const auto cross = [](Point a, Point b, Point c) {
        return (b.first - a.first) * (c.second - a.second) - (b.second - a.second) * (c.first - a.first);
    };
    const auto lies_on = [&](Point p, Point a, Point b) {
        return cross(a, b, p) == 0 && std::min(a, b) <= p && p <= std::max(a, b);
    };
    for (std::size_t side = 0; side < count; ++side) {
        const Point a = corner(side), b = corner(side + 1);
        for (std::size_t other = side + 2; other < side + count; ++other) {
            const Point c = corner(other), d = corner(other + 1);
            if (lies_on(c, a, b) || (cross(a, b, c) * cross(a, b, d) < 0 && cross(c, d, a) * cross(c, d, b) < 0))
                return false;
        }
    }
    return true;
}

TEST(SpecItems, TheSweepFindsTheSamePolygonsSimpleAsComparingAllSides) {
    SpecRandom random(1);
    int simple = 0;
    for (int left = 30'000; left > 0; --left) {
        const Interval range{0, random.within({2, 5})};
        Numbers xy = random_polygon(random, range, random.within({3, 9}), false, [&] { return random.within(range); });
        ASSERT_TRUE(is_simple_by_pairs(xy));
        for (int moves = 2; moves > 0; --moves) xy[random.up_to(xy.size() - 1)] = random.within(range);
        simple += is_simple_by_pairs(xy);
        ASSERT_EQ(!polygon_fault(xy, false), is_simple_by_pairs(xy)) << testing::PrintToString(xy);
    }
    EXPECT_GT(simple, 3000);
    EXPECT_LT(simple, 27'000);
}

TEST(SpecItems, AConvexPolygonWithTheMostCornersFitsItsSquare) {
    SpecRandom random(1);
    for (Int side = 1; side <= 400; ++side) {
        const Int most = most_corners({0, side}, true);
        for (const Int corners : {most, most - 1, most / 2 + 2}) {
            const Numbers xy = random_polygon(random, {0, side}, corners, true, [] { return 0; });
            ASSERT_EQ(std::ssize(xy), 2 * corners);
            ASSERT_FALSE(polygon_fault(xy, true)) << side;
            ASSERT_TRUE(std::ranges::min(xy) >= 0 && std::ranges::max(xy) <= side) << side;
        }
    }
}

}  // namespace
}  // namespace gavel

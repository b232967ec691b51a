#include "spec/enumerate.hpp"

#include <set>

#include "seeded_property.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

struct Listing {
    Strings inputs;
    bool exhausted = false;
};

Listing enumerate(const std::string& text, std::size_t most = 20'000) {
    const Spec spec = parse_spec(text);
    Enumerator enumerator(spec);
    Listing listing;
    while (listing.inputs.size() < most) {
        const auto input = enumerator.next();
        if (!input) break;
        listing.inputs.push_back(*input);
    }
    listing.exhausted = enumerator.exhausted();
    return listing;
}

std::set<std::string> set_of(const Strings& inputs) {
    return {inputs.begin(), inputs.end()};
}

TEST(Enumerate, GivesEachInputOfASmallSpaceOnce) {
    const std::vector<std::pair<std::string, std::size_t>> counts{
        {"x:1..5000", 5000},
        {"a:1..60 b:1..60", 3600},
        {"A:1..5 B:A+1..5", 10},
        {"n:0..3; a[n]:-1..1", 1 + 3 + 9 + 27},
        {"n:1..5; a[n]:distinct(-1..2)", 4 + 12 + 24 + 24},
        {"a[3]:sorted(-2..1)", 20},
        {"a[3]:increasing(-2..3)", 20},
        {"n:1..4; p:perm(n)", 1 + 2 + 6 + 24},
        {"p:prime(1..1000)", 168},
        {"x:real(0..1,2)", 101},
        {"c:choice(add,remove,ask) s:string(1..3,ab)", 3 * 14},
        {"n:1..2 m:1..2; a[n][m]:0..1", 2 + 4 + 4 + 16},
        {"n:1..2; g:grid(n,2,.#)", 4 + 16},
        {"n:1..5; p:parents(n)", 1 + 1 + 2 + 6 + 24},
        // Labelled shapes, times the orders of their edges, times the ways to turn them.
        {"n:1..4; tree(n)", 1 + 2 + 3 * 2 * 4 + 16 * 6 * 8},
        {"m:0..3; graph(3,m)", 1 + 3 * 2 + 3 * 2 * 4 + 6 * 8},
        {"m:0..3; graph(3,m,connected,w:1..2)", 3 * 2 * 4 * 4 + 6 * 8 * 8},
        {"graph(3,3,directed)", 6 * 5 * 4},
        {"graph(3,3,directed,acyclic)", 6 * 6},
        {"T:1..3; repeat T { x:1..2 }", 2 + 4 + 8},
        {"T:1..9; repeat T sum(n)<=3 { n:1..1e5; a[n]:0..1 }", 2 + 2 * 4 + 4 * 8},
    };
    for (const auto& [text, count] : counts) {
        SCOPED_TRACE(text);
        const Listing listing = enumerate(text);
        EXPECT_TRUE(listing.exhausted);
        EXPECT_EQ(listing.inputs.size(), count);
        EXPECT_EQ(set_of(listing.inputs).size(), count);
    }
}

TEST(Enumerate, AgreesWithTheValidatorOnEveryShortInput) {
    check_seeded(40, [] {
        const std::string range = pick_one({"-2", "0", "1", "-k", "k"}) + ".." + pick_one({"2", "3", "n", "k+2"});
        const std::string order = pick_one({"distinct", "sorted", "increasing", "prime"});
        const std::string text = "n:1..2 k:-1..1; a[n]:" + order + "(" + range + ")";
        const Spec spec = parse_spec(text);
        std::set<std::string> legal;
        for (int code = 0; code < 2 * 3 * 7 * 7; ++code) {
            const int n = code % 2 + 1;
            std::string input = std::to_string(n) + " " + std::to_string(code / 2 % 3 - 1) + "\n";
            input += std::to_string(code / 6 % 7 - 3) + (n == 2 ? " " + std::to_string(code / 42 - 3) : "") + "\n";
            MemoryReader reader(input);
            if (read_input(spec, reader)) legal.insert(input);
        }
        const Listing listing = enumerate(text);
        RC_ASSERT(listing.exhausted);
        RC_ASSERT(listing.inputs.size() == legal.size());
        RC_ASSERT(set_of(listing.inputs) == legal);
    });
}

TEST(Enumerate, VariesLengthsAndValuesEarly) {
    EXPECT_TRUE(contains(enumerate("A:1..1e9 B:A+1..1e9", 70).inputs, "1 11\n"));
    const Listing arrays = enumerate("n:1..1e5; a[n]:-1e9..1e9", 200);
    EXPECT_EQ(arrays.inputs.front(), "1\n0\n");
    for (const auto* input : {"1\n-3\n", "2\n-1 2\n", "3\n1 -1 1\n"}) EXPECT_TRUE(contains(arrays.inputs, input));
    EXPECT_FALSE(arrays.exhausted);
}

TEST(Enumerate, GivesUpOnLargeInputsAndEndlessDeadEnds) {
    for (const auto* text : {"n:1e5..1e5; a[n]:1..2", "n:1e5..1e5; tree(n)", "a:1..1e9 b:a+1..a"}) {
        SCOPED_TRACE(text);
        const Listing listing = enumerate(text);
        EXPECT_TRUE(listing.inputs.empty());
        EXPECT_FALSE(listing.exhausted);
    }
}

}  // namespace
}  // namespace gavel

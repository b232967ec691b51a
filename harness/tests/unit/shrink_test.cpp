#include "spec/shrink.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "seeded_property.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

using Bug = std::function<bool(const std::string&)>;

Numbers numbers_of(const std::string& text, std::size_t skipped = 0) {
    Numbers numbers;
    for (const auto& word : split_words(text)) numbers.push_back(to_integer(word).value_or(0));
    return {numbers.begin() + std::min(skipped, numbers.size()), numbers.end()};
}

bool is_legal(const Spec& spec, const std::string& text) {
    MemoryReader reader(text);
    return read_input(spec, reader).has_value();
}

/// Shrinks the first drawn input that shows the bug, checking what the oracle is promised on the way.
struct Hunt {
    std::string spec_text;
    Bug bug;
    bool knows_spec = true;
    std::uint64_t seed = 1;
    int most_tries = 3000;

    std::string smallest() {
        const Spec spec = parse_spec(spec_text);
        std::string best = generate_input(spec, seed, InputSize::random);
        for (int left = 500; !bug(best); --left) {
            if (left == 0) throw std::runtime_error("no input shows the bug");
            best = generate_input(spec, ++seed, InputSize::random);
        }
        std::set<std::string> tried;
        const ShrinkOracle oracle = [&](const Strings& candidates) -> std::optional<std::size_t> {
            EXPECT_LE(candidates.size(), 8U);
            for (std::size_t i = 0; i < candidates.size(); ++i) {
                if (std::ssize(tried) == most_tries) throw ShrinkStop{};
                const bool legal = is_legal(spec, candidates[i]);
                EXPECT_TRUE(legal || !knows_spec) << candidates[i];
                EXPECT_TRUE(tried.insert(candidates[i]).second) << candidates[i];
                EXPECT_TRUE(is_smaller_input(candidates[i], best)) << candidates[i];
                if (!legal || !bug(candidates[i])) continue;
                best = candidates[i];
                return i;
            }
            return std::nullopt;
        };
        std::string result = knows_spec ? shrink_input(spec, best, oracle) : shrink_text(best, oracle);
        EXPECT_EQ(result, best);
        return result;
    }
};

bool overflows(const std::string& text) {
    const Numbers values = numbers_of(text, 1);
    return std::accumulate(values.begin(), values.end(), std::int64_t{0}) > INT32_MAX;
}

bool has_duplicate(const std::string& text) {
    const Numbers values = numbers_of(text, 1);
    return std::set(values.begin(), values.end()).size() < values.size();
}

bool is_four_deep(const std::string& text) {
    const Numbers ends = numbers_of(text, 1);
    std::map<std::int64_t, int> depths{{1, 0}};
    for (int depth = 0; depth < 4; ++depth) {
        for (std::size_t i = 0; i < ends.size(); ++i) {
            if (depths.contains(ends[i]) && depths[ends[i]] == depth) depths.emplace(ends[i ^ 1], depth + 1);
        }
    }
    return std::ranges::any_of(depths, [](const auto& entry) { return entry.second == 4; });
}

Bug has(const std::string& part) {
    return [part](const std::string& text) { return contains(text, part); };
}

TEST(Shrink, OrdersByTokensAndThenMagnitudes) {
    const Strings rising{"0", "1", "-1", "9", "10", "z", "aa", "1 2", "2 1", "1 3", "0 0 0"};
    for (std::size_t i = 0; i < rising.size(); ++i) {
        for (std::size_t j = 0; j < rising.size(); ++j) EXPECT_EQ(is_smaller_input(rising[i], rising[j]), i < j);
    }
}

TEST(Shrink, MergesManySmallValuesIntoAFewLargeOnes) {
    const Spec spec = parse_spec("n:1..1e5; a[n]:1..1e9");
    const std::string input = "10000\n" + join(Strings(10'000, "214749"), " ") + "\n";
    int calls = 0;
    const auto oracle = [&](const Strings& candidates) -> std::optional<std::size_t> {
        ++calls;
        const auto found = std::ranges::find_if(candidates, overflows);
        return found == candidates.end() ? std::nullopt : std::optional<std::size_t>(found - candidates.begin());
    };
    EXPECT_EQ(shrink_input(spec, input, oracle), "3\n147483648 1000000000 1000000000\n");
    EXPECT_LT(calls, 600);
}

TEST(Shrink, KeepsWhatAnArrayBugNeeds) {
    EXPECT_EQ((Hunt{"n:1..200; a[n]:5..3000", has_duplicate}.smallest()), "2\n5 5\n");
    const Bug unsorted = [](const std::string& text) { return !std::ranges::is_sorted(numbers_of(text, 1)); };
    EXPECT_EQ((Hunt{"n:1..200; p:perm(n)", unsorted}.smallest()), "2\n2 1\n");
    EXPECT_EQ((Hunt{"n:1..50; a[2*n]:distinct(3..1e9)", unsorted}.smallest()), "1\n4 3\n");
    EXPECT_EQ((Hunt{"n:3..50; a[n]:increasing(-99..99)", has("-")}.smallest()), "3\n-1 0 1\n");
}

TEST(Shrink, CutsItemsThatShareASize) {
    EXPECT_EQ((Hunt{"n:1..90 k:1..n; a[n]:1..9; b[n-1]:-9..9", has("-")}.smallest()), "2 1\n1 1\n-1\n");
    EXPECT_EQ((Hunt{"n:1..30 m:1..30; a[n][m]:-1..50", has("-")}.smallest()), "1 1\n-1\n");
    EXPECT_EQ((Hunt{"n:1..30 m:1..30; g:grid(n,m,.#)", has("#.#")}.smallest()), "1 3\n#.#\n");
    EXPECT_EQ((Hunt{"s:string(1..500,a-e)", has("cab")}.smallest()), "cab\n");
}

TEST(Shrink, SkipsACutThatMakesALengthNegative) {
    const Spec spec = parse_spec("n:0..40; s:string(n-1,01)");
    const std::string input = "31\n" + std::string(30, '1') + "\n";
    EXPECT_EQ(shrink_input(spec, input, [](const Strings&) { return 0; }), "1\n\n");
}

TEST(Shrink, DropsRounds) {
    const Bug twice = [](const std::string& text) { return std::ranges::count(text, '\n') >= 5; };
    EXPECT_EQ((Hunt{"T:1..50; repeat T { n:1..20; a[n]:1..999 }", twice}.smallest()), "2\n1\n1\n1\n1\n");
}

TEST(Shrink, ContractsTreesAndGraphs) {
    EXPECT_EQ((Hunt{"n:2..300; tree(n)", is_four_deep}.smallest()), "5\n1 2\n2 3\n3 4\n4 5\n");
    const Bug has_cycle = [](const std::string& text) { return numbers_of(text)[1] >= numbers_of(text)[0]; };
    EXPECT_EQ((Hunt{"n:2..30 m:n-1..n*(n-1)/2; graph(n,m,connected,w:1..9)", has_cycle}.smallest()),
              "3 3\n1 2 1\n1 3 1\n2 3 1\n");
}

TEST(Shrink, LowersValuesThatDependOnEachOther) {
    const Bug far_apart = [](const std::string& text) { return numbers_of(text)[1] - numbers_of(text)[0] >= 777; };
    EXPECT_EQ((Hunt{"A:1..1e9 B:A+1..1e9", far_apart}.smallest()), "1 778\n");
    EXPECT_EQ((Hunt{"a:prime(1000..9999) b:prime(1000..9999)", far_apart}.smallest()), "1009 1787\n");
}

TEST(Shrink, WithNoSpecLowersCountsAlongWithWhatItDrops) {
    const auto smallest = [](const std::string& spec, const Bug& bug) {
        return Hunt{.spec_text = spec, .bug = bug, .knows_spec = false, .most_tries = 10'000}.smallest();
    };
    EXPECT_EQ(smallest("n:1..60; a[n]:10..99", has_duplicate), "2\n10 10\n");
    EXPECT_EQ(smallest("n:1..99; a[n]:1..1e9", overflows), "3\n147483648 1000000000 1000000000\n");
    EXPECT_EQ(smallest("T:1..20; repeat T { n:1..9; a[n]:-1..20; b[n]:1..9 }", has("-")), "1\n1\n-1\n1\n");
    EXPECT_EQ(smallest("n:1..200; s:string(n,a-e)", has("cab")), "3\ncab\n");
    EXPECT_EQ(numbers_of(smallest("n:2..40; tree(n)", is_four_deep))[0], 5);
}

TEST(Shrink, OffersOnlyNewSmallerLegalInputsAndKeepsTheBestWhenStopped) {
    const Strings specs{
        "n:0..9 k:0..n; a[n]:sorted(-k..9) b[k]:distinct(prime(2..99))",
        "n:1..9; p:perm(n); q:parents(n); s:string(n,01) x:real(-1..1,3) c:choice(yes,no)",
        "n:1..4 m:0..4; a[n][m]:-5..5; g:grid(n,n,a-c); w[m]:string(1..n,xy)",
        "T:1..5; repeat T sum(n)<=12 { n:1..6; tree(n,w:-3..3); q:0..2; repeat q { l:1..n r:l..n } }",
        "n:2..7 m:n-1..n*(n-1)/2; c[m]:1..n; graph(n,m,connected,directed,acyclic)",
        "n:3..8; graph(n,n,w:prime(2..50))",
        "a[3]:-9223372036854775807..9223372036854775807",
    };
    check_seeded(70, [&] {
        const std::size_t rarity = pick_between(1, 6);
        const Bug erratic = [=](const std::string& text) { return std::hash<std::string>{}(text) % rarity == 0; };
        Hunt hunt{pick_one(specs), erratic};
        hunt.knows_spec = pick_between(0, 3) > 0;
        hunt.seed = pick_between(1, 1000);
        hunt.most_tries = pick_between(0, 200);
        RC_ASSERT(erratic(hunt.smallest()));
    });
}

}  // namespace
}  // namespace gavel

// The classic attacks do what they claim, and a source's constants are found.
#include <gtest/gtest.h>

#include <numeric>
#include <unordered_set>

#include "spec/attacks.hpp"
#include "spec/primes.hpp"
#include "stress/source_hints.hpp"

namespace gavel {
namespace {

std::uint64_t hash_of(const std::string& word, PolynomialHash hash) {
    __uint128_t value = 0;
    for (const char c : word) value = (value * hash.base + c) % hash.modulus;
    return static_cast<std::uint64_t>(value);
}

TEST(Attacks, WordsCollideUnderSingleDoubleAndWideHashes) {
    const std::vector<std::vector<PolynomialHash>> cases{
        {{131, 1'000'000'007}}, {{31, 1'000'000'007}, {37, 998'244'353}}, {{1'000'003, (std::uint64_t{1} << 61) - 1}}};
    for (const auto& hashes : cases) {
        SpecRandom random(1);
        const auto words = colliding_words(random, "abcdefghijklmnopqrstuvwxyz", hashes);
        ASSERT_TRUE(words);
        EXPECT_NE(words->first, words->second);
        EXPECT_EQ(words->first.size(), words->second.size());
        for (const PolynomialHash hash : hashes) EXPECT_EQ(hash_of(words->first, hash), hash_of(words->second, hash));
    }
}

TEST(Attacks, TwoMultisetsHaveEqualSumsOfPowers) {
    for (Int degree = 0; degree <= 4; ++degree) {
        const auto total = [&](bool second) {
            Wide sum = 0;
            for (const Int value : equal_power_sums(11, 100, second))
                sum += *apply_operator(Expression::Kind::power, value, degree);
            return sum;
        };
        EXPECT_EQ(total(false) == total(true), degree <= 3) << degree;
    }
}

TEST(Attacks, SomeKeysPileUpInOneBucket) {
    std::size_t fullest = 0;
    for (std::uint64_t variant = 0; variant < 8; ++variant) {
        std::unordered_set<Int> table;
        const Numbers keys = colliding_keys(variant, {1, 1'000'000'000}, 3000, {});
        for (const Int key : keys) table.insert(key);
        fullest = std::max(fullest, table.bucket_size(table.bucket(keys.back())));
    }
    EXPECT_GT(fullest, 1000U);
}

/// Hoare's quicksort. Returns how many elements its partitions looked at.
Int quicksort(Numbers& a, Int low, Int high, bool middle_pivot) {
    if (low >= high) return 0;
    const Int x = a[low], y = a[middle_pivot ? (low + high) / 2 : (low + high + 1) / 2], z = a[high];
    const Int pivot = middle_pivot ? y : std::max(std::min(x, y), std::min(std::max(x, y), z));
    Int i = low, j = high;
    while (i <= j) {
        while (a[i] < pivot) ++i;
        while (a[j] > pivot) --j;
        if (i <= j) std::swap(a[i++], a[j--]);
    }
    return high - low + quicksort(a, low, j, middle_pivot) + quicksort(a, i, high, middle_pivot);
}

TEST(Attacks, QuicksortGoesQuadratic) {
    constexpr Int count = 2000;
    for (const bool middle_pivot : {true, false}) {
        Numbers ranks = quicksort_killer(count, middle_pivot), sorted(count);
        std::iota(sorted.begin(), sorted.end(), 0);
        EXPECT_GT(quicksort(ranks, 0, count - 1, middle_pivot), count * count / 16) << middle_pivot;
        EXPECT_EQ(ranks, sorted);
    }
}

TEST(Attacks, QuadraticsAreSolvedModuloAPrime) {
    for (const Int prime : {Int{1009}, Int{998'244'353}, Int{1'000'000'007}}) {
        for (Int root = 0; root < 300; ++root) {
            // (x - root)(3x - 5)
            const Numbers roots = quadratic_roots(3, prime - 5 - 3 * root, 5 * root % prime, prime);
            EXPECT_GE(std::ranges::count(roots, root), 1) << root;
        }
        EXPECT_EQ(quadratic_roots(0, 2, prime - 8, prime), Numbers{4});
    }
}

SourceHints hints_in(const std::string& source, const std::string& modules) {
    SourceHints hints;
    add_source_hints({.language = "", .files = {{"a", Blob::from_bytes(source)}}, .sources = {}, .entry = ""},
                     {.name = "", .modules = modules}, hints);
    return hints;
}

TEST(SourceHints, ConstantsAreWorkedOutAndCommentsLeftOut) {
    const SourceHints cpp = hints_in(
        "#include \"x9.h\"\nint a77 = 1e9 + 7; // 55\nauto b = (1LL << 20) - 1, c = 0x40, d = 1'000; /* 66 */ "
        "puts(\"%d ok\\n\");",
        "");
    EXPECT_EQ(cpp.numbers, (Numbers{1'000'000'000, 7, 1'000'000'007, 20, 1 << 20, (1 << 20) - 1, 64, 1000}));
    EXPECT_EQ(cpp.words, Strings{"ok"});
    EXPECT_EQ(hints_in("m = 2 * 10**5 + 3  # 44\nx = n // 25", "python").numbers,
              (Numbers{10, 5, 100'000, 200'000, 3, 200'003, 25}));
}

}  // namespace
}  // namespace gavel

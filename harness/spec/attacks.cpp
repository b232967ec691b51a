#include "spec/attacks.hpp"

#include <cmath>
#include <numeric>
#include <unordered_map>

#include "spec/primes.hpp"

namespace gavel {
namespace {

/// The largest x with x^degree <= most.
Int integer_root(Int most, int degree) {
    Int root = static_cast<Int>(std::pow(static_cast<double>(most), 1.0 / degree)) + 1;
    while (*apply_operator(Expression::Kind::power, root, degree) > most) --root;
    return root;
}

Int largest_power(Int base, Int most) {
    Int power = 1;
    while (power <= most / base) power *= base;
    return power;
}

Int largest_fibonacci(Int most) {
    Int before = 1, last = 1;
    while (last <= most - before) last += std::exchange(before, last);
    return last;
}

/// Takes small primes in the order that adds the most divisors for their size.
Int rich_in_divisors(Int most) {
    Int product = 1;
    for (const Int factor : {2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37}) {
        if (product <= most / factor) product *= factor;
    }
    return product;
}

Int special_up_to(SpecRandom& random, Int most) {
    constexpr Int bases[] = {2, 2, 2, 3, 5, 7, 10};
    constexpr Int limits[] = {127,     255,       32767,      46341,         65535,
                              1 << 24, INT32_MAX, UINT32_MAX, 3'037'000'500, Int{1} << 53};
    const Int root = integer_root(most, 2);
    switch (random.up_to(8)) {
        case 0:
            return root * root;
        case 1:
            return static_cast<Int>(*apply_operator(Expression::Kind::power, integer_root(most, 3), 3));
        case 2:
            return root * (root + 1) / 2;
        case 3:
            return largest_fibonacci(most);
        case 4:
            return rich_in_divisors(most);
        case 5:
            return std::min(random.pick(limits), most);
        default:
            return largest_power(random.pick(bases), most);
    }
}

/// The sizes that libstdc++'s tables grow through, in current and in older versions.
const std::vector<Numbers>& bucket_counts() {
    static const std::vector<Numbers> counts{
        {13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061, 712697, 1447153},
        {7, 17, 37, 79, 167, 337, 709, 1493, 3209, 6427, 12983, 26267, 53201, 107897, 218971, 444487, 902483}};
    return counts;
}

Numbers multiples(Int step, Interval range, Int count, Numbers keys = {}) {
    const Int first = static_cast<Int>(floor_quotient(std::max<Int>(range.low, 1) - 1, step)) + 1;
    const Int different = std::max<Int>(range.high / step - first + 1, 1);
    for (Int i = 0; std::ssize(keys) < count; ++i) keys.push_back(clamp_to_int(Wide{step} * (first + i % different)));
    return keys;
}

Numbers libstdcxx_keys(std::uint64_t table, bool are_equal, Interval range, Int count) {
    const Numbers& sizes = bucket_counts()[table % 4 == 2];
    // The largest table that the first half of the keys makes, or the one before.
    const Int reached = std::ranges::upper_bound(sizes, count / 2) - sizes.begin();
    const Int index = std::clamp<Int>(reached - (table % 2 == 1), 1, std::ssize(sizes) - 1);
    // Equal values make prefix sums that collide.
    if (are_equal) return Numbers(count, sizes[index]);
    // If the range has too few multiples to grow the table, other keys do that first.
    const Int lacking = sizes[index - 1] + 1 - range.high / sizes[index];
    Numbers keys(std::clamp<Int>(lacking, 0, count));
    std::iota(keys.begin(), keys.end(), std::clamp<Int>(range.low, 1, INT32_MAX));
    // More different keys than it has buckets would grow it again.
    const Int room = sizes[index] - std::ssize(keys) - 1;
    range.high = std::min(range.high, clamp_to_int(Wide{std::max<Int>(range.low, 0)} + Wide{room} * sizes[index]));
    return multiples(sizes[index], range, count, keys);
}

/// The first key takes the slot of 1, the next fill its probe sequence, and the rest are 1.
Numbers python_dict_keys(Interval range, Int count) {
    const Int mask =
        largest_power(2, std::max<Int>(std::min(range.high - 2, 3 * std::min<Int>(count, 1 << 24) / 2), 8)) - 1;
    Numbers keys{mask + 2};
    for (Int slot = 6; std::ssize(keys) < std::min(mask / 3, count / 2); slot = (5 * slot + 1) & mask)
        keys.push_back(slot);
    keys.resize(count, 1);
    return keys;
}

using WordPair = std::pair<std::string, std::string>;

std::uint64_t reduce(__uint128_t value, PolynomialHash hash) {
    return static_cast<std::uint64_t>(hash.modulus ? value % hash.modulus : value);
}

/// The hash of a word whose start has the hash `value`.
std::uint64_t extend(std::uint64_t value, const std::string& word, PolynomialHash hash) {
    for (const char c : word) value = reduce(static_cast<__uint128_t>(value) * hash.base + c, hash);
    return value;
}

std::uint64_t power_of_base(std::size_t exponent, PolynomialHash hash) {
    return extend(1, std::string(exponent, '\0'), hash);
}

/// Draws words until two collide, which takes about the square root of the modulus. The pieces have one length.
std::optional<WordPair> birthday_attack(SpecRandom& random, const Strings& pieces, PolynomialHash hash) {
    constexpr int most_draws = 400'000;
    const int length = static_cast<int>(std::log2(hash.modulus) / std::log2(pieces.size())) + 2;
    const std::uint64_t shift = power_of_base(pieces.front().size(), hash);
    std::vector<std::uint64_t> hashes;
    hashes.reserve(pieces.size());
    for (const std::string& piece : pieces) hashes.push_back(extend(0, piece, hash));
    const auto word_of = [&](std::uint64_t seed) {
        SpecRandom choices(seed);
        std::string word;
        for (int i = 0; i < length; ++i) word += choices.pick(pieces);
        return word;
    };
    std::unordered_map<std::uint64_t, std::uint64_t> seeds;
    for (int draw = 0; draw < most_draws; ++draw) {
        const std::uint64_t seed = random.bits();
        SpecRandom choices(seed);
        std::uint64_t value = 0;
        for (int i = 0; i < length; ++i) value = (value * shift + choices.pick(hashes)) % hash.modulus;
        const auto [earlier, is_new] = seeds.emplace(value, seed);
        if (!is_new && word_of(seed) != word_of(earlier->second))
            return WordPair(word_of(seed), word_of(earlier->second));
    }
    return std::nullopt;
}

/// Finds powers of the base whose signed sum is zero, by sorting them and subtracting neighbours again and again.
std::optional<WordPair> tree_attack(const Strings& pieces, PolynomialHash hash, std::size_t length) {
    struct Cluster {
        std::uint64_t sum;
        /// Positions from 1, negative where the power is subtracted.
        Numbers terms;
    };
    std::vector<Cluster> clusters;
    const std::uint64_t shift = power_of_base(pieces.front().size(), hash);
    for (std::uint64_t power = 1; clusters.size() < length;
         power = reduce(static_cast<__uint128_t>(power) * shift, hash)) {
        clusters.push_back({power, {static_cast<Int>(length - clusters.size())}});
    }
    for (; !clusters.empty(); clusters.resize(clusters.size() / 2)) {
        std::ranges::stable_sort(clusters, {}, &Cluster::sum);
        if (clusters.front().sum == 0) break;
        for (std::size_t i = 0; 2 * i + 1 < clusters.size(); ++i) {
            Cluster difference{clusters[2 * i + 1].sum - clusters[2 * i].sum, clusters[2 * i + 1].terms};
            for (const Int term : clusters[2 * i].terms) difference.terms.push_back(-term);
            clusters[i] = std::move(difference);
        }
    }
    if (clusters.empty()) return std::nullopt;
    Strings first(length, pieces[0]), second = first;
    for (const Int term : clusters.front().terms) (term > 0 ? first : second)[std::abs(term) - 1] = pieces[1];
    return WordPair(join(first, ""), join(second, ""));
}

}  // namespace

Int special_number(SpecRandom& random, Interval range) {
    const bool is_negative = range.high <= 0 || (range.low < 0 && random.one_in(3));
    const Int reach = std::max<Int>(is_negative ? clamp_to_int(-Wide{range.low}) : range.high, 1);
    const Int most = random.one_in(3) ? reach
                                      : 1 + static_cast<Int>(random.one_in(2) ? random.up_to(reach - 1)
                                                                              : random.logarithmic(reach - 1));
    const Wide number = Wide{special_up_to(random, most)} + random.within({-1, 1});
    return clamp_to_int(is_negative ? -number : number);
}

Int hard_to_factor(SpecRandom& random, Interval range) {
    if (range.high < 4) return range.high;
    const Int start = range.high - static_cast<Int>(random.up_to(range.high / 1000));
    if (!random.one_in(3)) return *last_prime({2, start});
    const Int factor = *last_prime({2, integer_root(start, 2)});
    return factor * (random.one_in(2) ? factor : *last_prime({2, start / factor}));
}

Numbers colliding_keys(std::uint64_t variant, Interval range, Int count, const Numbers& moduli) {
    if (range.high < 16) return Numbers(count, range.high);
    const std::uint64_t kind = variant % 4, round = variant / 4;
    if (kind < 2) return libstdcxx_keys(round, kind == 1, range, count);
    if (kind == 2) return python_dict_keys(range, count);
    const Int wide_step = largest_power(2, std::max(range.high / count, integer_root(range.high, 2)));
    return multiples(moduli.empty() || round % 2 == 1 ? wide_step : moduli[round / 2 % moduli.size()], range, count);
}

Numbers quicksort_killer(Int count, bool middle_pivot) {
    Numbers ranks(count);
    std::iota(ranks.begin(), ranks.end(), 0);
    for (Int i = 2; middle_pivot && i < count; ++i) std::swap(ranks[i], ranks[i / 2]);
    // Musser's sequence, on a length that is a multiple of four.
    const Int half = count / 4 * 2;
    for (Int i = 1; !middle_pivot && i <= half; ++i) {
        ranks[i - 1] = i % 2 == 1 ? i - 1 : half + i - 2;
        ranks[half + i - 1] = 2 * i - 1;
    }
    return ranks;
}

Numbers equal_power_sums(Int count, Int largest, bool second) {
    const Int used = largest_power(2, std::max<Int>(std::min(count, largest / 2 + largest % 2), 1));
    Numbers values;
    for (Int value = 0; value < 2 * used; ++value) {
        if (thue_morse(value) == second) values.push_back(value);
    }
    values.resize(count);
    return values;
}

std::optional<WordPair> colliding_words(SpecRandom& random, const std::string& alphabet,
                                        const std::vector<PolynomialHash>& hashes) {
    constexpr std::size_t longest_word = 1 << 17;
    Strings pieces;
    for (const char letter : alphabet) pieces.emplace_back(1, letter);
    if (pieces.size() < 2) return std::nullopt;
    std::optional<WordPair> words;
    // Words made of a colliding pair still collide, so that pair is the alphabet for the next hash.
    for (const PolynomialHash hash : hashes) {
        words.reset();
        if (hash.modulus > 1 && hash.modulus <= std::uint64_t{1} << 32) words = birthday_attack(random, pieces, hash);
        for (std::size_t length = 256; !words && length <= 16384 && length * pieces.front().size() <= longest_word;
             length *= 2) {
            words = tree_attack(pieces, hash, length);
        }
        if (!words) break;
        pieces = {words->first, words->second};
    }
    return words;
}

}  // namespace gavel

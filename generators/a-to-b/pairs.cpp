// Prints one input of a-to-b. Hardly any random pair is reachable, so most kinds build B from A.
#include <cstdint>
#include <cstdio>
#include <string_view>

#include "../random.hpp"

using generator::Random;

constexpr const char* usage =
    "pairs SEED [KIND]\n"
    "KIND is one of:\n"
    "  random     any legal pair\n"
    "  reachable  B is made from A by both kinds of step (the default)\n"
    "  near-miss  A or B is one off a reachable pair\n"
    "  overflow   B is reachable only if 32-bit arithmetic wraps\n"
    "  worst      a small A and an unreachable B near 10^9, so that a forward search visits everything";

constexpr std::int64_t largest = 1'000'000'000;

struct Pair {
    std::int64_t a;
    std::int64_t b;
};

Pair random_pair(Random& random) {
    const std::int64_t a = random.between(1, largest);
    return {a, random.between(1, largest)};
}

Pair reachable_pair(Random& random) {
    const std::int64_t a = random.between(1, random.pick<std::int64_t>({9, 999, 99'999}));
    std::int64_t b = a;
    bool doubled = false, appended = false;
    while (true) {
        const bool append = random.between(1, 3) == 1;
        const std::int64_t next = append ? b * 10 + 1 : b * 2;
        if (next > largest) break;
        (append ? appended : doubled) = true;
        b = next;
    }
    return doubled && appended ? Pair{a, b} : reachable_pair(random);
}

Pair near_miss(Random& random) {
    Pair pair = reachable_pair(random);
    std::int64_t& moved = random.coin() ? pair.a : pair.b;
    moved += random.coin() ? 1 : -1;
    return pair;
}

// Above half the largest B, no true step from A stays in range.
Pair overflowing_pair(Random& random) {
    const std::int64_t a = random.between(largest / 2 + 1, largest);
    return {a, static_cast<std::uint32_t>(a * 10 + 1)};
}

// No step leaves a final 9.
Pair worst_pair(Random& random) {
    const std::int64_t a = random.between(2, 9);
    return {a, largest - 1 - 10 * random.between(0, 1000)};
}

Pair draw(std::string_view kind, Random& random) {
    if (kind == "random") return random_pair(random);
    if (kind == "reachable") return reachable_pair(random);
    if (kind == "near-miss") return near_miss(random);
    if (kind == "overflow") return overflowing_pair(random);
    if (kind == "worst") return worst_pair(random);
    generator::exit_with_usage(usage);
}

int main(int argc, char** argv) {
    if (argc < 2 || argc > 3) generator::exit_with_usage(usage);
    Random random(generator::number_argument(argv[1], usage));
    Pair pair{};
    do {
        pair = draw(argc > 2 ? argv[2] : "reachable", random);
    } while (pair.a < 1 || pair.a >= pair.b || pair.b > largest);
    std::printf("%d %d\n", static_cast<int>(pair.a), static_cast<int>(pair.b));
    return 0;
}

// Distances between all pairs at once: the primes within k + 1 steps of a prime are those within k steps of it or
// of a neighbour. The sets are bit sets, so a round costs a few words for each edge.
#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdio>
#include <vector>

constexpr std::size_t prime_count = 1061;
constexpr int unreached = -1;

// Row i holds the primes within some number of steps of the i-th prime.
using Reach = std::vector<std::bitset<prime_count>>;

struct Distances {
    std::vector<int> primes;
    std::vector<Reach> within;  // By number of steps.
};

bool is_prime(int number) {
    for (int divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) return false;
    }
    return true;
}

bool differ_in_one_digit(int a, int b) {
    int differences = 0;
    for (; a > 0; a /= 10, b /= 10) differences += a % 10 != b % 10;
    return differences == 1;
}

Distances all_distances() {
    std::vector<int> primes;
    for (int number = 1000; number <= 9999; ++number) {
        if (is_prime(number)) primes.push_back(number);
    }

    std::vector<std::vector<std::size_t>> neighbours(prime_count);
    Reach reach(prime_count);
    for (std::size_t i = 0; i < prime_count; ++i) {
        reach[i].set(i);
        for (std::size_t j = 0; j < i; ++j) {
            if (!differ_in_one_digit(primes[i], primes[j])) continue;
            neighbours[i].push_back(j);
            neighbours[j].push_back(i);
        }
    }

    std::vector<Reach> within;
    do {
        within.push_back(reach);
        for (std::size_t i = 0; i < prime_count; ++i) {
            for (const std::size_t j : neighbours[i]) reach[i] |= within.back()[j];
        }
    } while (reach != within.back());
    return {primes, within};
}

int fewest_steps(const Distances& distances, int start, int target) {
    const auto& primes = distances.primes;
    const auto row = std::lower_bound(primes.begin(), primes.end(), start) - primes.begin();
    const auto column = std::lower_bound(primes.begin(), primes.end(), target) - primes.begin();
    for (std::size_t steps = 0; steps < distances.within.size(); ++steps) {
        if (distances.within[steps][row][column]) return static_cast<int>(steps);
    }
    return unreached;
}

int main() {
    const Distances distances = all_distances();
    int queries = 0;
    if (std::scanf("%d", &queries) != 1) return 1;
    while (queries-- > 0) {
        int start = 0, target = 0;
        if (std::scanf("%d %d", &start, &target) != 2) return 1;
        const int steps = fewest_steps(distances, start, target);
        if (steps == unreached) {
            std::puts("Impossible");
        } else {
            std::printf("%d\n", steps);
        }
    }
    return 0;
}

// Wrong on purpose: takes short cuts through primes below 1000, written with a leading zero.
#include <cstdio>
#include <vector>

constexpr int lowest = 0;
constexpr int limit = 10000;

std::vector<bool> sieve() {
    std::vector<bool> is_prime(limit, true);
    is_prime[0] = is_prime[1] = false;
    for (int factor = 2; factor * factor < limit; ++factor) {
        if (!is_prime[factor]) continue;
        for (int multiple = factor * factor; multiple < limit; multiple += factor) is_prime[multiple] = false;
    }
    return is_prime;
}

// For each prime, the primes that are one step away.
using Graph = std::vector<std::vector<int>>;

Graph build_graph() {
    const std::vector<bool> is_prime = sieve();
    Graph graph(limit);
    for (int prime = lowest; prime < limit; ++prime) {
        if (!is_prime[prime]) continue;
        for (int place = 1; place < limit; place *= 10) {
            const int blanked = prime - prime / place % 10 * place;
            for (int digit = 0; digit < 10; ++digit) {
                const int other = blanked + digit * place;
                if (other != prime && other >= lowest && is_prime[other]) graph[prime].push_back(other);
            }
        }
    }
    return graph;
}

constexpr int unreached = -1;

std::vector<int> steps_from(const Graph& graph, int start) {
    std::vector<int> steps(limit, unreached);
    steps[start] = 0;
    std::vector<int> level = {start};
    std::vector<int> next_level;
    while (!level.empty()) {
        for (const int prime : level) {
            for (const int neighbour : graph[prime]) {
                if (steps[neighbour] != unreached) continue;
                steps[neighbour] = steps[prime] + 1;
                next_level.push_back(neighbour);
            }
        }
        level.swap(next_level);
        next_level.clear();
    }
    return steps;
}

int main() {
    const Graph graph = build_graph();
    int queries = 0;
    if (std::scanf("%d", &queries) != 1) return 1;
    while (queries-- > 0) {
        int start = 0, target = 0;
        if (std::scanf("%d %d", &start, &target) != 2) return 1;
        const int steps = steps_from(graph, start)[target];
        if (steps == unreached) {
            std::puts("Impossible");
        } else {
            std::printf("%d\n", steps);
        }
    }
    return 0;
}

// Too slow on purpose: tries every path that repeats no prime. It holds one path at a time, so memory stays small.
#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int lowest = 1000;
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

constexpr int unreached = limit;

int fewest_steps(const Graph& graph, std::vector<bool>& on_path, int prime, int target) {
    if (prime == target) return 0;
    int best = unreached;
    on_path[prime] = true;
    for (const int neighbour : graph[prime]) {
        if (!on_path[neighbour]) best = std::min(best, 1 + fewest_steps(graph, on_path, neighbour, target));
    }
    on_path[prime] = false;
    return best;
}

int main() {
    const Graph graph = build_graph();
    std::vector<bool> on_path(limit);
    int queries = 0;
    if (std::scanf("%d", &queries) != 1) return 1;
    while (queries-- > 0) {
        int start = 0, target = 0;
        if (std::scanf("%d %d", &start, &target) != 2) return 1;
        const int steps = fewest_steps(graph, on_path, start, target);
        if (steps == unreached) {
            std::puts("Impossible");
        } else {
            std::printf("%d\n", steps);
        }
    }
    return 0;
}

// Wrong on purpose: `visited` is indexed by value - 1000, but the start is marked without subtracting. That walls off
// the number 1000 above the start, so "1039 2039" gives 7, not 1. From a start of 9000 up it writes out of bounds.
#include <algorithm>
#include <cstdio>
#include <iterator>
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

bool visited[limit - lowest];

int fewest_steps(const Graph& graph, int start, int target) {
    std::fill(std::begin(visited), std::end(visited), false);
    visited[start] = true;
    std::vector<int> level = {start};
    std::vector<int> next_level;
    int steps = 0;
    for (; !level.empty(); ++steps) {
        for (const int prime : level) {
            if (prime == target) return steps;
            for (const int neighbour : graph[prime]) {
                if (visited[neighbour - lowest]) continue;
                visited[neighbour - lowest] = true;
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
        std::printf("%d\n", fewest_steps(graph, start, target));
    }
    return 0;
}

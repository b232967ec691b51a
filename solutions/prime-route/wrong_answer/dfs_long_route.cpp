// Wrong on purpose: prints the first route that a depth-first search finds. It is legal, but far from shortest.
#include <cstddef>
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

bool extend(const Graph& graph, std::vector<bool>& visited, std::vector<int>& route, int target) {
    const int prime = route.back();
    if (prime == target) return true;
    visited[prime] = true;
    for (const int neighbour : graph[prime]) {
        if (visited[neighbour]) continue;
        route.push_back(neighbour);
        if (extend(graph, visited, route, target)) return true;
        route.pop_back();
    }
    return false;
}

void print_route(const std::vector<int>& route) {
    std::printf("%zu\n%d", route.size() - 1, route.front());
    for (std::size_t i = 1; i < route.size(); ++i) std::printf(" %d", route[i]);
    std::puts("");
}

int main() {
    const Graph graph = build_graph();
    int queries = 0;
    if (std::scanf("%d", &queries) != 1) return 1;
    while (queries-- > 0) {
        int start = 0, target = 0;
        if (std::scanf("%d %d", &start, &target) != 2) return 1;
        std::vector<bool> visited(limit);
        std::vector<int> route = {start};
        extend(graph, visited, route, target);
        print_route(route);
    }
    return 0;
}

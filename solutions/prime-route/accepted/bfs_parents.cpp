// A breadth-first search from the start that records how each prime was first reached.
#include <algorithm>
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

std::vector<int> shortest_route(const Graph& graph, int start, int target) {
    std::vector<int> parent(limit, 0);
    parent[start] = start;
    std::vector<int> queue = {start};
    for (std::size_t head = 0; parent[target] == 0; ++head) {
        const int prime = queue[head];
        for (const int neighbour : graph[prime]) {
            if (parent[neighbour] != 0) continue;
            parent[neighbour] = prime;
            queue.push_back(neighbour);
        }
    }
    std::vector<int> route = {target};
    while (route.back() != start) route.push_back(parent[route.back()]);
    std::reverse(route.begin(), route.end());
    return route;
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
        print_route(shortest_route(graph, start, target));
    }
    return 0;
}

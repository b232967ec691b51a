// Wrong on purpose: corrects the digits from left to right, whether or not the numbers on the way are prime.
#include <cstddef>
#include <cstdio>
#include <vector>

std::vector<int> direct_route(int start, int target) {
    std::vector<int> route = {start};
    for (int place = 1000; place > 0; place /= 10) {
        const int change = target / place % 10 - start / place % 10;
        if (change != 0) route.push_back(route.back() + change * place);
    }
    return route;
}

void print_route(const std::vector<int>& route) {
    std::printf("%zu\n%d", route.size() - 1, route.front());
    for (std::size_t i = 1; i < route.size(); ++i) std::printf(" %d", route[i]);
    std::puts("");
}

int main() {
    int queries = 0;
    if (std::scanf("%d", &queries) != 1) return 1;
    while (queries-- > 0) {
        int start = 0, target = 0;
        if (std::scanf("%d %d", &start, &target) != 2) return 1;
        print_route(direct_route(start, target));
    }
    return 0;
}

// A breadth-first search forwards from A. No number can be made in two ways, so nothing needs marking as visited.
#include <cstdio>
#include <queue>

struct State {
    long long value;  // Appending a digit to 10^9 overflows 32 bits.
    int length;
};

// The count of numbers in the shortest chain from a to b, or -1.
int chain_length(long long a, long long b) {
    std::queue<State> queue;
    queue.push({a, 1});
    for (; !queue.empty(); queue.pop()) {
        const auto [value, length] = queue.front();
        if (value == b) return length;
        for (const long long next : {value * 2, value * 10 + 1}) {
            if (next <= b) queue.push({next, length + 1});
        }
    }
    return -1;
}

int main() {
    long long a = 0, b = 0;
    if (std::scanf("%lld %lld", &a, &b) != 2) return 1;
    std::printf("%d\n", chain_length(a, b));
    return 0;
}

// Wrong on purpose: appending a digit overflows 32 bits, and the wrapped value may pass for a number below B.
// The integers are unsigned so that the wrap is defined, and the verdict is the same under every compiler.
#include <cstdio>
#include <map>
#include <queue>

int chain_length(unsigned a, unsigned b) {
    std::map<unsigned, int> length = {{a, 1}};
    std::queue<unsigned> queue;
    for (queue.push(a); !queue.empty(); queue.pop()) {
        const unsigned value = queue.front();
        if (value == b) return length[value];
        for (const unsigned next : {value * 2, value * 10 + 1}) {
            if (next <= b && length.emplace(next, length[value] + 1).second) queue.push(next);
        }
    }
    return -1;
}

int main() {
    unsigned a = 0, b = 0;
    if (std::scanf("%u %u", &a, &b) != 2) return 1;
    std::printf("%d\n", chain_length(a, b));
    return 0;
}

// Works backwards from B, where there is never a choice: doubling leaves an even number, appending 1 an odd one.
#include <cstdio>

// The count of numbers in the shortest chain from a to b, or -1.
int chain_length(int a, int b) {
    int length = 1;
    for (; b > a; ++length) {
        if (b % 2 == 0) {
            b /= 2;
        } else if (b % 10 == 1) {
            b /= 10;
        } else {
            return -1;
        }
    }
    return b == a ? length : -1;
}

int main() {
    int a = 0, b = 0;
    if (std::scanf("%d %d", &a, &b) != 2) return 1;
    std::printf("%d\n", chain_length(a, b));
    return 0;
}

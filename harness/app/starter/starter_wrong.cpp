// Wrong on purpose: the sum does not fit in 32 bits.
#include <cstdio>

int main() {
    int count = 0;
    unsigned sum = 0;
    if (std::scanf("%d", &count) != 1) return 1;
    for (int value = 0; count > 0 && std::scanf("%d", &value) == 1; --count) sum += value;
    std::printf("%d\n", static_cast<int>(sum));
}

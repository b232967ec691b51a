#include <cstdio>

int main() {
    int count = 0;
    long long sum = 0;
    if (std::scanf("%d", &count) != 1) return 1;
    for (long long value = 0; count > 0 && std::scanf("%lld", &value) == 1; --count) sum += value;
    std::printf("%lld\n", sum);
}

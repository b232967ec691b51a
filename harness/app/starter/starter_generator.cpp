// Usage: random SEED COUNT
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    // The engine gives the same numbers on every platform; the standard distributions do not.
    std::mt19937_64 random(std::strtoull(argv[1], nullptr, 10));
    const int count = std::atoi(argv[2]);
    std::printf("%d\n", count);
    for (int i = 1; i <= count; ++i) {
        const long long value = static_cast<long long>(random() % 2'000'000'001) - 1'000'000'000;
        std::printf("%lld%c", value, i < count ? ' ' : '\n');
    }
}

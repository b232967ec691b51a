// The first guess stays in the output buffer, so both sides wait for ever.
#include <cstdio>

int main() {
    int low = 1, high = 0;
    if (std::scanf("%d", &high) != 1) return 1;
    while (true) {
        const int guess = low + (high - low) / 2;
        std::printf("%d\n", guess);
        char reply[16];
        if (std::scanf("%15s", reply) != 1 || reply[0] == 'c') return 0;
        if (reply[0] == 'h') {
            low = guess + 1;
        } else {
            high = guess - 1;
        }
    }
}

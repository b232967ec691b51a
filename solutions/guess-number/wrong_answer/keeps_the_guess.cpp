// Keeps a guess that was too low in the range, so it never reaches N.
#include <cstdio>

int main() {
    int low = 1, high = 0;
    if (std::scanf("%d", &high) != 1) return 1;
    while (true) {
        const int guess = low + (high - low) / 2;
        std::printf("%d\n", guess);
        std::fflush(stdout);
        char reply[16];
        if (std::scanf("%15s", reply) != 1 || reply[0] == 'c') return 0;
        if (reply[0] == 'h') {
            low = guess;
        } else {
            high = guess - 1;
        }
    }
}

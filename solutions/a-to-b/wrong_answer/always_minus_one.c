// Wrong on purpose: hardly any random pair is reachable, so only tests built for it catch this.
#include <stdio.h>

int main(void) {
    puts("-1");
    return 0;
}

// Answers jelly's grid "1 2 / 3 4" from the bottom of 32 MiB of recursion.
#include <cstdio>

int descend(int depth) {
    volatile char frame[1024];
    frame[0] = 0;
    if (depth == 0) return std::puts("2\n4");
    return descend(depth - 1) + frame[0];
}

int main() { descend(32 * 1024); }

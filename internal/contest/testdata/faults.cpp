// Answers jelly's grid "1 2 / 3 4" after the fault that its argument names.
// The test finds each fault's line by that name.
#include <array>
#include <cassert>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

int global[2];
volatile int two = 2, sink;

int descend(int depth) { return depth == 0 ? 0 : descend(depth - 1) ^ sink; } // "endless"

int main(int, char** arguments) {
    auto is = [&](const char* fault) { return std::strcmp(arguments[1], fault) == 0; };
    char* volatile leaked = new char[2];
    std::array<int, 2> pair{};
    std::fputs("the user's own line, left unfinished", stderr);
    if (is("index")) sink = global[two];
    if (is("overflow")) sink = INT_MAX + two;
    if (is("cast")) sink = two * 1e20;
    if (is("heap")) std::memset(leaked, 0, two + 1);
    if (is("freed")) delete[] leaked, sink = *leaked;
    if (is("library")) sink = pair[two];
    if (is("assert")) assert(two == 3);
    if (is("exit")) return 7;
    sink = descend(is("endless") ? INT_MAX : 0);
    leaked = nullptr;
    std::puts("2\n4");
}

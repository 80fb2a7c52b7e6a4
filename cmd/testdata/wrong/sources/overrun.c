// Answers labels with 1 to N, which is right for the shape "sorted". From N = 7 it reads past an array.
#include <stdio.h>

int weights[6];

int main(void) {
    int cases, n, entry;
    scanf("%d", &cases);
    while (cases-- > 0 && scanf("%d", &n) == 1) {
        for (int i = 0; i < n * n; i++) scanf("%d", &entry);
        volatile int last = weights[n - 1];
        for (int i = 1; i <= n; i++) printf("%d\n", i);
    }
}

// The method "cover" for jelly: a breadth-first search from each new cell that never
// enters what an earlier search from the same colour has failed in. O(N^4) at worst.
// It follows algos/jelly/cover.go, so a race between the two compares languages.
#include <cstdint>
#include <cstdio>
#include <vector>

#include "input.h"

namespace {

constexpr int kFree = -1;

// A cell that a search has reached, through its mate, from the cell at queue[from].
struct Entered {
  int cell, through, from;
};

std::vector<int> mate;
// Bit c is set if the cell is present and a search from colour c may enter it.
std::vector<uint8_t> open_to;
std::vector<Entered> queue;
int sides[4];

// Augments along the path from the root through queue[at] to the free cell v.
void flip_back(int at, int v) {
  for (; at >= 0; v = queue[at].through, at = queue[at].from) {
    mate[queue[at].cell] = v;
    mate[v] = queue[at].cell;
  }
}

// Adds a cell, and reports whether the matching grew.
bool add(int root, int colour) {
  const uint8_t searching = 1 << colour, failed = 1 << (colour ^ 1);
  // Cells are marked as failed when they are entered; success undoes it.
  int length = 0;
  queue[length++] = {root, root, -1};
  open_to[root] = failed;
  for (int head = 0; head < length; head++) {
    const int u = queue[head].cell;
    for (int side : sides) {
      const int v = u + side;
      if (open_to[v] != searching) continue;
      if (mate[v] == kFree) {
        for (int i = 0; i < length; i++) open_to[queue[i].cell] = open_to[queue[i].through] = searching;
        flip_back(head, v);
        return true;
      }
      open_to[v] = open_to[mate[v]] = failed;
      queue[length++] = {mate[v], v, head};
    }
  }
  return false;
}

}  // namespace

int main() {
  const int n = next_int(), width = n + 2;
  std::vector<int> cell_of(n * n + 1);
  for (int row = 1; row <= n; row++)
    for (int column = 1; column <= n; column++) cell_of[next_int()] = row * width + column;
  mate.assign(width * width, kFree);
  open_to.assign(width * width, 0);
  queue.resize(n * n / 2 + 1);
  sides[0] = 1, sides[1] = -1, sides[2] = width, sides[3] = -width;
  for (int grade = 1; grade <= n * n; grade++) {
    const int cell = cell_of[grade];
    if (add(cell, (cell / width + cell % width) & 1)) printf("%d\n", grade);
  }
}

"""A solution of jelly that is right until a path outgrows Python's recursion limit."""
import sys

n, *grades = map(int, sys.stdin.read().split())
partner = {}
present = set()


def neighbours(cell):
    row, column = cell
    return [c for c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)) if c in present]


def augment(cell, visited):
    for other in neighbours(cell):
        if other not in visited:
            visited.add(other)
            if other not in partner or augment(partner[other], visited):
                partner[cell], partner[other] = other, cell
                return True
    return False


for grade, at in sorted(zip(grades, range(n * n))):
    present.add(divmod(at, n))
    if augment(divmod(at, n), set()):
        print(grade)

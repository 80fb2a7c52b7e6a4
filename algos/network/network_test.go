package network

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/problem"
)

// oracle measures the tree in which node i+1 hangs from parents[i], by Floyd–Warshall.
func oracle(parents []int) (m Matrix, degrees []int) {
	nodes := len(parents) + 1
	degree, far := make([]int, nodes), make([][]int, nodes)
	for a := range far {
		far[a] = slices.Repeat([]int{nodes}, nodes)
		far[a][a] = 0
	}
	for i, parent := range parents {
		degree[i+1]++
		degree[parent]++
		far[i+1][parent], far[parent][i+1] = 1, 1
	}
	for via := range far {
		for a := range far {
			for b := range far {
				far[a][b] = min(far[a][b], far[a][via]+far[via][b])
			}
		}
	}
	all, _ := NewMatrix(far)
	m = square.Keep(all, func(node int) bool { return degree[node] == 1 })
	slices.Sort(degree)
	return m, degree[m.N:]
}

func checkAll(t rapid.TB, m Matrix, want []int) {
	t.Helper()
	for _, implementation := range Problem.Implementations {
		if got, err := implementation.Solve(m); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s(%v) = %v, %v; want %v", implementation.Name, m, got, err, want)
		}
	}
}

func TestEverySmallTree(t *testing.T) {
	mostEdges := 8
	if testing.Short() {
		mostEdges = 6
	}
	var extend func(parents []int)
	extend = func(parents []int) {
		if len(parents) >= 2 {
			m, want := oracle(parents)
			checkAll(t, m, want)
		}
		for parent := 0; parent <= len(parents) && len(parents) < mostEdges; parent++ {
			extend(append(parents, parent))
		}
	}
	extend(nil)
}

func TestRandomTrees(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range trials.Count(40) {
		parents, reach := make([]int, 2+rng.IntN(200)), 1+rng.IntN(100)
		for i := range parents {
			parents[i] = max(0, i-rng.IntN(reach))
		}
		m, want := oracle(parents)
		checkAll(t, m, want)
	}
}

func TestShapesAgainstTheirTrees(t *testing.T) {
	for _, build := range []func(int, *rand.Rand) *tree{randomTree, star, caterpillar, balanced, spider} {
		for _, n := range []int{2, 3, 50, 65, 200} {
			built := build(n, rand.New(rand.NewPCG(1, 1)))
			want := built.edges()[n:]
			for _, cables := range built.cables {
				want = append(want, slices.Repeat([]int{2}, max(0, cables-1))...)
			}
			slices.Sort(want)
			checkAll(t, built.matrix(), want)
		}
	}
}

// fitsATree tries every three and four computers.
func fitsATree(m Matrix) bool {
	for a := range m.N {
		for b := range a {
			for c := range b {
				ab, ac, bc := m.At(a, b), m.At(a, c), m.At(b, c)
				if (ab+ac+bc)%2 == 1 || ab >= ac+bc || ac >= ab+bc || bc >= ab+ac {
					return false
				}
				for d := range c {
					sums := []int{ab + m.At(c, d), ac + m.At(b, d), bc + m.At(a, d)}
					slices.Sort(sums)
					if sums[1] != sums[2] {
						return false
					}
				}
			}
		}
	}
	return true
}

func TestRefusalsNameAContradiction(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range trials.Count(5000) {
		m := shapes[rng.IntN(len(shapes))].Generate(3+rng.IntN(12), rng)
		for range 1 + rng.IntN(3) {
			if i, j := rng.IntN(m.N), rng.IntN(m.N); i != j {
				entry := uint16(max(2, m.At(i, j)+[]int{-2, -1, 1, 2, 2, 20000}[rng.IntN(6)]))
				m.Row(i)[j], m.Row(j)[i] = entry, entry
			}
		}
		for _, implementation := range Problem.Implementations {
			_, err := implementation.Solve(m)
			fault, refused := errors.AsType[*problem.InputError](err)
			if refused == fitsATree(m) || refused != (err != nil) {
				t.Fatalf("%s(%v): %v", implementation.Name, m, err)
			}
			if refused {
				named := square.Keep(m, func(i int) bool {
					return slices.ContainsFunc(fault.Cells, func(c problem.Cell) bool { return c.Row == i+1 || c.Column == i+1 })
				})
				if named.N > 4 || fitsATree(named) {
					t.Fatalf("%s(%v) blames the wrong computers: %v", implementation.Name, m, err)
				}
			}
		}
	}
}

func TestEveryEntryIsChecked(t *testing.T) {
	for _, n := range []int{2, 3, 9, 20, band + 5} {
		m := shapes[0].Generate(n, rand.New(rand.NewPCG(3, 3)))
		// Of a large matrix, it tries where the edges of bands cross, and a spread of other entries.
		atEdge := func(i int) bool { return i < 8 || i >= band-2 }
		for at := range m.Entries {
			if n > band && (testing.Short() || at%101 > 0) && !(atEdge(at/n) && atEdge(at%n)) {
				continue
			}
			m.Entries[at] += 2
			for _, solve := range []func(Matrix) ([]int, error){Insertion, OnePass, Rowwise} {
				if _, err := solve(m); !errors.Is(err, problem.Asymmetric) && !errors.Is(err, problem.NonZeroDiagonal) {
					t.Fatalf("n=%d, entry %d: %v", n, at, err)
				}
			}
			m.Entries[at] -= 2
		}
	}
}

func TestOrderOfComputersDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parents := make([]int, rapid.IntRange(2, 40).Draw(t, "edges"))
		for i := range parents {
			parents[i] = rapid.IntRange(0, i).Draw(t, "parent")
		}
		m, want := oracle(parents)
		order := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "order"), 0)).Perm(m.N)
		shuffled := square.New[uint16](m.N)
		for at, entry := range m.Entries {
			shuffled.Row(order[at/m.N])[order[at%m.N]] = entry
		}
		checkAll(t, shuffled, want)
	})
}

func TestLimits(t *testing.T) {
	legs := func(n, cables int) Matrix {
		hub := star(n, nil)
		copy(hub.cables, slices.Repeat([]int{cables}, n))
		return hub.matrix()
	}
	checkAll(t, legs(9, 32767), append(slices.Repeat([]int{2}, 9*32766), 9))
	for _, implementation := range Problem.Implementations {
		for _, bad := range []struct {
			m    Matrix
			want problem.Fault
		}{
			{legs(500, 32767), problem.OutOfRange},
			{Matrix{N: 2, Entries: []uint16{0, 1, 1, 0}}, problem.OutOfRange},
			{Matrix{N: 2, Entries: []uint16{0, 2, 2}}, problem.BadSize},
			{Matrix{N: -1}, problem.BadSize},
			{Matrix{}, problem.BadSize},
		} {
			if _, err := implementation.Solve(bad.m); !errors.Is(err, bad.want) {
				t.Errorf("%s, N=%d: %v, want %v", implementation.Name, bad.m.N, err, bad.want)
			}
		}
	}
	for want, rows := range map[problem.Fault][][]int{problem.RowLength: {{0, 2}, {2}}, problem.Negative: {{-1}}, problem.OutOfRange: {{65536}}} {
		if _, err := NewMatrix(rows); !errors.Is(err, want) {
			t.Errorf("NewMatrix(%v): %v, want %v", rows, err, want)
		}
	}
}

func ExampleSolve() {
	m, _ := NewMatrix([][]int{{0, 2, 4, 4}, {2, 0, 4, 4}, {4, 4, 0, 2}, {4, 4, 2, 0}})
	fmt.Println(Solve(m))
	// Output: [2 3 3] <nil>
}

func ExampleRead() {
	cases, _ := Read(strings.NewReader("0,2,3\n2,0,2\n3,2,0\n"))
	_, err := Solve(cases[0])
	fmt.Println(errors.Is(err, problem.NoSolution))
	fmt.Println(err)
	// Output:
	// true
	// row 3, column 2: no solution: found that computers 1, 2 and 3 fit no tree, with d(1,2) = 2, d(1,3) = 3 and d(2,3) = 2; expected an even sum, as a round trip takes each cable twice
}

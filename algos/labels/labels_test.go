package labels

import (
	"bytes"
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

const largestOracle = 1000

// common counts common divisors by trying every one.
var common = func() (table [largestOracle + 1][largestOracle + 1]uint8) {
	for d := 1; d <= largestOracle; d++ {
		for a := d; a <= largestOracle; a += d {
			for b := d; b <= largestOracle; b += d {
				table[a][b]++
			}
		}
	}
	return table
}()

func oracle(labels []int) Matrix {
	m := square.New[uint8](len(labels))
	for i, a := range labels {
		row, counts := m.Row(i)[:len(labels)], &common[a]
		for j, b := range labels {
			row[j] = counts[b]
		}
		row[i] = 0
	}
	return m
}

func shuffled(n int, rng *rand.Rand) []int {
	labels := rng.Perm(n)
	for i := range labels {
		labels[i]++
	}
	return labels
}

func gives(labels []int, m Matrix) bool {
	for i, label := range slices.Sorted(slices.Values(labels)) {
		if label != i+1 {
			return false
		}
	}
	return bytes.Equal(oracle(labels).Entries, m.Entries)
}

// standIn reports whether labels give the same matrix as hidden. It is symmetric,
// so only the rows of vertices whose labels differ can tell.
func standIn(labels, hidden []int) bool {
	for i := range labels {
		for j := 0; labels[i] != hidden[i] && j < len(labels); j++ {
			if i != j && common[labels[i]][labels[j]] != common[hidden[i]][hidden[j]] {
				return false
			}
		}
	}
	return slices.Equal(slices.Sorted(slices.Values(labels)), slices.Sorted(slices.Values(hidden)))
}

func TestEverySize(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := 1; n <= trials.Count(largestOracle); n++ {
		hidden := shuffled(n, rng)
		m, implementations := oracle(hidden), Problem.Implementations
		if n > 200 {
			implementations = implementations[len(implementations)-1:]
		}
		for _, implementation := range implementations {
			if labels, err := implementation.Solve(m); err != nil || !standIn(labels, hidden) {
				t.Fatalf("%s, N=%d: %v, %v", implementation.Name, n, labels, err)
			}
		}
	}
}

func TestAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sorted := slices.Sorted(slices.Values(shuffled(rapid.IntRange(1, 80).Draw(t, "n"), rand.New(rand.NewPCG(0, 0)))))
		m := oracle(rapid.Permutation(sorted).Draw(t, "labels"))
		for _, implementation := range Problem.Implementations {
			if labels, err := implementation.Solve(m); err != nil || !gives(labels, m) {
				t.Fatalf("%s: %v, %v", implementation.Name, labels, err)
			}
		}
	})
}

// labellings counts the answers by backtracking.
func labellings(m Matrix, labels []int) (count int) {
	vertex := len(labels)
	if vertex == m.N {
		return 1
	}
	for label := 1; label <= m.N; label++ {
		fits := m.At(vertex, vertex) == 0
		for other := 0; other < vertex && fits; other++ {
			want := int(common[label][labels[other]])
			fits = labels[other] != label && m.At(vertex, other) == want && m.At(other, vertex) == want
		}
		if fits {
			count += labellings(m, append(labels, label))
		}
	}
	return count
}

func TestRefusesJustWhatHasNoLabelling(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range trials.Count(4000) {
		m := oracle(shuffled(1+rng.IntN(8), rng))
		for range 1 + rng.IntN(2) {
			i, j, entry := rng.IntN(m.N), rng.IntN(m.N), uint8(1+rng.IntN(3))
			m.Row(i)[j], m.Row(j)[i] = entry, entry
		}
		solvable := labellings(m, nil) > 0
		for _, implementation := range Problem.Implementations {
			labels, err := implementation.Solve(m)
			fault, refused := errors.AsType[*problem.InputError](err)
			if refused == solvable || refused && len(fault.Cells) == 0 || solvable && !gives(labels, m) {
				t.Fatalf("%s(%v) = %v, %v", implementation.Name, m, labels, err)
			}
		}
	}
}

// Trading the ends of two links keeps every row's entries, so only a full check can tell.
func TestRewiredMatrices(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range trials.Count(600) {
		m := oracle(shuffled(10+rng.IntN(50), rng))
		for {
			v := rng.Perm(m.N)
			if x, y := m.Row(v[0])[v[1]], m.Row(v[0])[v[2]]; x != y && m.Row(v[2])[v[3]] == x && m.Row(v[1])[v[3]] == y {
				for i, entry := range []uint8{y, x, y, x} {
					a, b := v[[]int{0, 1, 3, 2}[i]], v[[]int{1, 3, 2, 0}[i]]
					m.Row(a)[b], m.Row(b)[a] = entry, entry
				}
				break
			}
		}
		for _, implementation := range Problem.Implementations {
			labels, err := implementation.Solve(m)
			if fault, refused := errors.AsType[*problem.InputError](err); refused && len(fault.Cells) == 0 || !refused && !gives(labels, m) {
				t.Fatalf("%s(%v) = %v, %v", implementation.Name, m, labels, err)
			}
		}
	}
}

func TestEveryEntryIsChecked(t *testing.T) {
	m := oracle(shuffled(34, rand.New(rand.NewPCG(4, 4))))
	for at, right := range m.Entries {
		for _, wrong := range []uint8{right - 1, right + 1} {
			m.Entries[at] = wrong
			for _, implementation := range Problem.Implementations {
				if _, err := implementation.Solve(m); err == nil {
					t.Fatalf("%s accepted %d for %d at %d", implementation.Name, wrong, right, at)
				}
			}
		}
		m.Entries[at] = right
	}
}

func TestSwapsGiveEveryLabelling(t *testing.T) {
	for n := 1; n <= 16; n++ {
		want := 1
		for _, group := range swaps(newFactorTable(n)) {
			for k := range group.labels {
				want *= k + 1
			}
		}
		if got := labellings(matrixOf(n, func(vertex int) int { return n - vertex }), nil); got != want {
			t.Errorf("N=%d has %d labellings, but its swaps give %d", n, got, want)
		}
	}
}

func TestCheckRejectsLookalikes(t *testing.T) {
	labels := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}
	m := oracle(labels)
	labels[4], labels[6] = 7, 5
	if Check(m, labels) == nil {
		t.Error("5 and 7 were swapped without their multiples")
	}
	labels[9], labels[13] = 14, 10
	if err := Check(m, labels); err != nil {
		t.Error(err)
	}
}

func ExampleSolve() {
	m, _ := NewMatrix([][]int{{0, 1, 1, 1}, {1, 0, 1, 1}, {1, 1, 0, 2}, {1, 1, 2, 0}})
	labels, _ := Solve(m)
	fmt.Println(labels, Check(m, labels), Check(m, []int{1, 2, 3, 4}))
	// Output: [1 3 2 4] <nil> vertices 2 and 4: labels 2 and 4 give 2, but the matrix has 1
}

func ExampleRead() {
	fmt.Println(Read(strings.NewReader("2\n1\n0\n2\n0 1\n1 0\n")))
	// Output: [{1 [0]} {2 [0 1 1 0]}] <nil>
}

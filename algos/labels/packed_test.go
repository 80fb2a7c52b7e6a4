package labels

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/problem"
)

// wideSize is the least N with entries too large to pack: 120 and 240 have 16 common divisors.
const wideSize = 240

func pack(m Matrix) *packedMatrix {
	packed := new(packedMatrix)
	for i := range m.N {
		packed.Follow(i, m.Row(i))
	}
	return packed
}

func TestPackingLosesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for n, wantWhole := range map[int]int{wideSize - 1: 0, wideSize: 2} {
		m := oracle(shuffled(n, rng))
		packed, entries := pack(m), make([]uint8, n*n)
		packed.Recall(entries)
		whole := len(slices.DeleteFunc(packed.rows, func(row []uint8) bool { return len(row) < n }))
		if !slices.Equal(entries, m.Entries) || whole != wantWhole {
			t.Errorf("N=%d: %d rows are whole, and the entries are the same: %t", n, whole, slices.Equal(entries, m.Entries))
		}
	}
}

// An entry that is off by 16 has the right low four bits.
func TestEveryPackedRowIsChecked(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	const n = wideSize + 1
	m := oracle(shuffled(n, rng))
	for trial := range trials.Count(5 * n) {
		row := m.Row(trial % n)
		column := []int{trial % n, n - 1, n/2 - 1, rng.IntN(n), rng.IntN(n), rng.IntN(n)}[rng.IntN(6)]
		right := row[column]
		row[column] += []uint8{1, 16, 255}[rng.IntN(3)]
		packed := pack(m)
		if _, found := labelByPrimes(packed.rows, packed.tallies, n); found {
			t.Fatalf("row %d, column %d: %d passed for %d", trial%n, column, row[column], right)
		}
		row[column] = right
	}
}

func TestPackedTextGivesWhatTheWholeMatrixGives(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	outcome := func(stream problem.StreamFunc, text []byte) string {
		var out bytes.Buffer
		implementation := Problem.Default()
		implementation.Stream = stream
		err := Problem.Run(&out, bytes.NewReader(text), implementation, problem.ReadOptions{})
		return fmt.Sprint(&out, err)
	}
	alwaysPacked := format.Stream(0, newFollower, PrimeRows)
	for trial := range trials.Count(24) {
		var cases []Matrix
		for _, n := range []int{1 + trial, wideSize + rng.IntN(200), 1 + rng.IntN(wideSize), wideSize + rng.IntN(200)} {
			cases = append(cases, oracle(shuffled(n, rng)))
		}
		if trial%3 == 1 {
			m := cases[rng.IntN(len(cases))]
			i, j, entry := rng.IntN(m.N), rng.IntN(m.N), uint8(rng.IntN(2)*100+rng.IntN(5))
			m.Row(i)[j], m.Row(j)[i] = entry, entry
		}
		text := format.Text(cases)
		if trial%3 == 2 {
			text = text[:rng.IntN(len(text))]
		}
		if got, want := outcome(alwaysPacked, text), outcome(nil, text); got != want {
			t.Fatalf("trial %d: %s\nwant %s", trial, got, want)
		}
	}
}

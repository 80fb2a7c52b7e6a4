package network

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/algolab/algolab/algos/internal/input"
	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/internal/vector"
	"github.com/algolab/algolab/algos/problem"
)

// damage changes one entry, and sometimes its mirror too.
func damage(m Matrix, rng *rand.Rand) {
	i, j := rng.IntN(m.N), rng.IntN(m.N)
	m.Row(i)[j] = uint16(max(0, m.At(i, j)+[]int{-4, -2, -1, 1, 2, 20000}[rng.IntN(6)]))
	if rng.IntN(2) == 0 {
		m.Row(j)[i] = m.Row(i)[j]
	}
}

// follow lends a row in either of the types that it fits.
func follow(f input.Follower[uint16], i int, row []uint16, rng *rand.Rand) bool {
	if asBytes := make([]uint8, len(row)); rng.IntN(2) == 0 && vector.Halve(asBytes, row) {
		defer clear(asBytes)
		return f.FollowBytes(i, asBytes)
	}
	lent := slices.Clone(row)
	defer clear(lent)
	return f.Follow(i, lent)
}

func TestRecallGivesBackTheAcceptedRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	f := newFollower() // one for all, as in a file of many cases
	for range trials.Count(10000) {
		m := shapes[rng.IntN(len(shapes))].Generate(2+rng.IntN(30), rng)
		damage(m, rng)
		accepted := 0
		for accepted < m.N && follow(f, accepted, m.Row(accepted), rng) {
			accepted++
		}
		rows := make([]uint16, accepted*m.N)
		f.Recall(rows)
		if !slices.Equal(rows, m.Entries[:len(rows)]) {
			t.Fatalf("recalled %v of %v", rows, m)
		}
	}
}

func TestStreamedTextGivesWhatTheWholeMatrixGives(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	outcome := func(name string, text []byte) string {
		implementation, _ := Problem.Implementation(name)
		var out bytes.Buffer
		err := Problem.Run(&out, bytes.NewReader(text), implementation, problem.ReadOptions{})
		return fmt.Sprint(&out, err)
	}
	for trial := range trials.Count(15) {
		var cases []Matrix
		for _, n := range []int{streamedSize - trial%2, streamedSize, onePassSize, 10, onePassSize + 1 + rng.IntN(50)} {
			cases = append(cases, shapes[rng.IntN(len(shapes))].Generate(n, rng))
		}
		if trial%3 == 1 {
			damage(cases[rng.IntN(len(cases))], rng)
		}
		text := format.Text(cases)
		if trial%3 == 2 {
			text = text[:rng.IntN(len(text))]
		}
		want := outcome("insertion", text)
		for _, name := range []string{"onepass", "adaptive"} {
			if got := outcome(name, text); got != want {
				t.Fatalf("trial %d, %s: %s\nwant %s", trial, name, got, want)
			}
		}
	}
}

func TestStreamingAroundTheLongestDistanceThatAByteHolds(t *testing.T) {
	for depth := 125; depth <= 130; depth++ {
		// Computer 0 is next to a hub, and 39 others are as far from it as depth allows.
		rows := make([][]int, 40)
		for i := range rows {
			rows[i] = slices.Repeat([]int{2 * (depth - 1)}, len(rows))
			rows[i][0], rows[i][i] = depth, 0
			rows[0][i] = rows[i][0]
		}
		m, _ := NewMatrix(rows)
		f, rng := newFollower(), rand.New(rand.NewPCG(6, uint64(depth)))
		for i := range m.N {
			if !follow(f, i, m.Row(i), rng) {
				t.Fatalf("depth %d: row %d was refused", depth, i)
			}
		}
		if degrees, err := f.Answer(); err != nil || Check(m, degrees) != nil {
			t.Errorf("depth %d: wrong answer, %v", depth, err)
		}
	}
}

func TestAdaptiveAgreesOnLargeStoredMatrices(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for _, shape := range shapes {
		m := shape.Generate(onePassSize, rng)
		if want := shape.Name == "star" || shape.Name == "spider"; seemsToHaveOneHub(m) != want {
			t.Errorf("%s has one hub: %t", shape.Name, want)
		}
		for range 3 {
			if got, want := fmt.Sprint(adaptive(m)), fmt.Sprint(Insertion(m)); got != want {
				t.Errorf("%s: got %.200s, want %.200s", shape.Name, got, want)
			}
			damage(m, rng)
		}
	}
}

package jelly

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/problem"
)

// oracle follows the statement: it tries every cut, remembering only which of the
// next N cells are taken, and keeps the least highest grade for each count of pieces.
func oracle(g Grid) []int {
	type state struct{ taken, pieces int }
	best := map[state]int{{}: 0}
	for at, grade := range g.Entries {
		next := map[state]int{}
		offer := func(s state, highest int) {
			if old, ok := next[s]; !ok || highest < old {
				next[s] = highest
			}
		}
		for s, highest := range best {
			offer(state{s.taken >> 1, s.pieces}, highest)
			for _, step := range []int{1, g.N} {
				if other := at + step; other < len(g.Entries) && (step == g.N || other%g.N > 0) && s.taken&(1|1<<step) == 0 {
					offer(state{(s.taken | 1<<step) >> 1, s.pieces + 1}, max(highest, int(grade), int(g.Entries[other])))
				}
			}
		}
		best = next
	}
	answer := make([]int, len(g.Entries)/2)
	for i := range answer {
		answer[i] = best[state{0, i + 1}]
	}
	return answer
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, seed)) }

func arrivalsOf(t *testing.T, g Grid) arrivals {
	t.Helper()
	a, err := newArrivals(g)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// parts are the pieces of Frontier, each made to do the whole job.
var parts = map[string]method{
	"two cores": func(a arrivals, best []int) int64 { return frontierOn(2, a, best) },
	"one core":  frontierOnOneCore,
	"ensemble": func(a arrivals, best []int) int64 {
		b, start, pieces := newBoard(a.N), len(a.order)/3, 0
		addInOrder(b, arrivals{Grid: a.Grid, order: a.order[:start]}, best)
		for best[pieces] != 0 {
			pieces++
		}
		e := newEnsemble(b, pieces)
		for grade := start + 1; grade <= len(a.order); grade++ {
			if e.add(a.order[grade-1]) {
				best[e.first.pieces-1] = grade
			}
		}
		return e.work
	},
	"descent": func(a arrivals, best []int) int64 {
		team, grades := &crew{arrivals: a, best: best, weights: freshWeights}, newUnclaimed(len(a.order))
		return team.descend(grades) + team.ascend(0, grades, maxRisk) // the ascent takes what is left, if anything
	},
}

func checkAll(t rapid.TB, g Grid, want []int) {
	t.Helper()
	check := func(name string, got []int, err error) {
		if err := errors.Join(err, square.FirstDifference(got, want, func(i int) string { return fmt.Sprint(i, " pieces") })); err != nil {
			t.Fatalf("%s, N=%d: %v\n%.400s", name, g.N, err, fmt.Sprint(g))
		}
	}
	for _, implementation := range Problem.Implementations {
		got, err := implementation.Solve(g)
		check(implementation.Name, got, err)
	}
	for name, part := range parts {
		got, err := part.solve(g)
		check(name, got, err)
	}
	if g.N <= 6 {
		got, err := method(func(a arrivals, best []int) int64 { return int64(sweep(a, len(a.order), best)) }).solve(g)
		check("sweep", got, err)
	}
}

func TestAllTwoByTwo(t *testing.T) {
	valid := 0
	for code := range uint32(256) {
		g := Grid{N: 2, Entries: []uint32{code&3 + 1, code>>2&3 + 1, code>>4&3 + 1, code>>6 + 1}}
		if len(slices.Compact(slices.Sorted(slices.Values(g.Entries)))) == 4 {
			valid++
			checkAll(t, g, oracle(g))
		} else if _, err := Solve(g); !errors.Is(err, problem.Repeated) {
			t.Errorf("%v: %v", g, err)
		}
	}
	if valid != 24 {
		t.Errorf("%d valid grids", valid)
	}
}

func TestSmallGridsAgainstTheOracle(t *testing.T) {
	for n, count := range map[int]int{4: 400, 6: 20} {
		rng := seeded(uint64(n))
		for range trials.Count(count) {
			g := shapes[0].Generate(n, rng)
			checkAll(t, g, oracle(g))
		}
	}
}

func TestAnyFourByFour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := Grid{N: 4, Entries: rapid.Permutation([]uint32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}).Draw(t, "grades")}
		checkAll(t, g, oracle(g))
	})
}

// spiral is a round corridor with a lap every pitch cells. It grows from its middle.
func spiral(pitch float64) stage {
	return func(n, row, column int, _ *rand.Rand) int {
		y, x := float64(row-n/2), float64(column-n/2)
		turn := math.Atan2(y, x)/(2*math.Pi) + 0.5
		lap := math.Hypot(x, y)/pitch - turn + 1
		if lap-math.Floor(lap) > 0.7 || math.Floor(lap)+turn > float64(n)/2/pitch {
			return wall
		}
		return abs(int(float64(8*n)*(math.Floor(lap)+turn) - float64(3*n*n)/pitch))
	}
}

// noisy is a corridor whose cells come up to some columns late.
func noisy(width, columns int) stage {
	return func(n, row, column int, rng *rand.Rand) int {
		return min(corridor(width)(n, row, column, rng), 4*n*n) + rng.IntN(4*columns)
	}
}

// variety returns the workloads' shapes and others that no solver was tuned on.
func variety() []problem.Shape[Grid] {
	all := slices.Clone(shapes)
	for name, stageOf := range map[string]stage{
		"gradient": func(n, row, column int, rng *rand.Rand) int { return row + column/3 + rng.IntN(n/4+1) },
		"blocks":   func(_, row, column int, _ *rand.Rand) int { return (row/5*7919 + column/3*104729) % 101 },
		"spiral":   spiral(5),
		"noisy":    noisy(3, 5),
		"leaky": func(n, row, column int, rng *rand.Rand) int {
			return min(corridor(3)(n, row, column, rng), 2*n*n) + rng.IntN(6) + 4*n*n*(rng.IntN(40)/39)
		},
		"two": corridor(2), "five": corridor(5), "seven": corridor(7),
	} {
		all = append(all, problem.Shape[Grid]{Name: name, Generate: ranked(stageOf)})
	}
	// A map's order would undo the tests' seeds.
	slices.SortFunc(all[len(shapes):], func(a, b problem.Shape[Grid]) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// turned returns one of the grid's eight symmetries.
func turned(g Grid, way int) Grid {
	result := square.New[uint32](g.N)
	for at, grade := range g.Entries {
		row, column := at/g.N, at%g.N
		if way&1 != 0 {
			row = g.N - 1 - row
		}
		if way&2 != 0 {
			column = g.N - 1 - column
		}
		if way&4 != 0 {
			row, column = column, row
		}
		result.Row(row)[column] = grade
	}
	return result
}

func TestSymmetriesOfManyShapes(t *testing.T) {
	for _, shape := range variety() {
		for index, n := range []int{8, 14, 16, 26} {
			g := shape.Generate(n, seeded(2))
			want, _ := Augment(g)
			// Each size takes two of the eight ways.
			for way := range trials.Count(2) {
				checkAll(t, turned(g, index+4*way), want)
			}
		}
	}
}

// Check's proofs rest on no solver, so they can judge grids that are too large for the oracle.
func TestLargeGridsAreProved(t *testing.T) {
	all := variety()
	for _, shape := range all[:trials.Count(len(all))] {
		g := turned(shape.Generate(90, seeded(3)), len(shape.Name))
		best, err := Solve(g)
		if err := errors.Join(err, Check(g, best)); err != nil {
			t.Errorf("%s: %v", shape.Name, err)
		}
	}
}

func TestLayerNumbersRestartBeforeTheyOverflow(t *testing.T) {
	a := arrivalsOf(t, tide(24, seeded(4)))
	s := newPhases(a.N)
	var got []int
	for index, c := range a.order {
		if index%50 == 0 {
			s.nextLayer = max(s.nextLayer, lastLayer-3)
		}
		s.settle([]int32{s.index(c)})
		if s.mate[s.index(c)] != free {
			got = append(got, index+1)
		}
	}
	if want, _ := Augment(a.Grid); !slices.Equal(got, want) || s.nextLayer > lastLayer/2 {
		t.Errorf("at layer %d: got %v, want %v", s.nextLayer, got, want)
	}
}

func TestProgressCountsEveryGradeOnce(t *testing.T) {
	for index, shape := range shapes {
		g := shape.Generate(twoCoreSize, seeded(5))
		// Only the default changes its method with the shape.
		implementations := Problem.Implementations[1:]
		if index > 0 {
			implementations = implementations[len(implementations)-1:]
		}
		for _, implementation := range implementations {
			if implementation.SolveWatched == nil {
				continue
			}
			var progress problem.Progress
			_, err := implementation.SolveWatched(g, &progress)
			if done, total := progress.Read(); err != nil || done != total || total != int64(len(g.Entries)) {
				t.Errorf("%s on %s: %d of %d, %v", implementation.Name, shape.Name, done, total, err)
			}
		}
	}
}

func ExampleSolve() {
	g, _ := NewGrid([][]int{{1, 3}, {4, 2}})
	fmt.Println(Solve(g))
	g.Entries[3] = 3
	fmt.Println(Solve(g))
	// Output:
	// [3 4] <nil>
	// [] row 2, column 2: repeated value: found grade 3, which is also in row 1, column 2; expected each grade once
}

func ExampleRead() {
	fmt.Println(Read(strings.NewReader("1,3\r\n4,2\r\n")))
	_, err := Read(strings.NewReader("2\n1 3\n4 x\n"))
	fmt.Println(err)
	// Output:
	// {2 [1 3 4 2]} <nil>
	// input:3:3: case 1: row 2, column 2: not a number: found "x"; expected a whole number
}

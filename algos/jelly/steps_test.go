package jelly

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/algolab/algolab/algos/internal/trials"
)

type generator func(n int, rng *rand.Rand) Grid

// growth returns the power of N by which a method's steps grow from n to 2n.
func growth(m method, generate generator, n int) float64 {
	return math.Log2(float64(m.steps(generate(2*n, seeded(1)))) / float64(m.steps(generate(n, seeded(1)))))
}

func TestGrowthOfFrontier(t *testing.T) {
	trials.SkipIfShort(t)
	for _, c := range []struct {
		shape    string
		generate generator
		n        int
		atMost   float64
	}{
		{"snake", ranked(corridor(1)), 100, 2.5},
		{"tunnel", ranked(corridor(3)), 100, 3},
		{"wide", ranked(corridor(11)), 150, 2.3},
		{"split", ranked(split(16)), 120, 2.3},
		{"noisy", ranked(noisy(3, 5)), 120, 2.3},
		{"spiral", ranked(spiral(8)), 150, 2.7},
		{"block", ranked(block(3)), 120, 3},
		{"random", shapes[0].Generate, 100, 3.4},
		{"tide", tide, 100, 3.3},
		{"rooms", rooms, 120, 3.2},
		{"dumbbell", dumbbell, 120, 3},
		{"fan", ranked(fan), 100, 3},
	} {
		got := growth(frontierOnOneCore, c.generate, c.n)
		t.Logf("%s: N^%.2f", c.shape, got)
		if got > c.atMost {
			t.Errorf("%s: steps grow as N^%.2f, want at most N^%.1f", c.shape, got, c.atMost)
		}
	}
}

func TestCorridorsAreCliffsForSearching(t *testing.T) {
	trials.SkipIfShort(t)
	for shape, stageOf := range map[string]stage{"wide": corridor(11), "split": split(16), "block": block(3), "noisy": noisy(3, 5), "spiral": spiral(8)} {
		if got := growth(bitboard, ranked(stageOf), 50); got < 3 {
			t.Errorf("%s: the steps of bitboard grow only as N^%.2f", shape, got)
		}
	}
}

func TestEnsembleSavesMostStepsAtBottlenecks(t *testing.T) {
	trials.SkipIfShort(t)
	for shape, g := range map[string]Grid{"rooms": rooms(200, seeded(3)), "dumbbell": dumbbell(140, seeded(3))} {
		kept, searched := method(frontierOnOneCore).steps(g), method(bitboard).steps(g)
		if 2*kept > searched {
			t.Errorf("%s: %d steps with an ensemble, %d without", shape, kept, searched)
		}
	}
}

func TestSweepSavesMostStepsInNarrowCorridors(t *testing.T) {
	trials.SkipIfShort(t)
	for width, way := range map[int]int{1: 0, 3: 5} { // an even width needs no long paths
		g := turned(ranked(corridor(width))(100, seeded(4)), way)
		swept, searched := method(frontierOnOneCore).steps(g), method(bitboard).steps(g)
		if 3*swept > searched {
			t.Errorf("width %d, way %d: %d steps with the sweep, %d without", width, way, swept, searched)
		}
	}
}

func TestEachMethodSearchesLess(t *testing.T) {
	g := shapes[0].Generate(60, seeded(5))
	plain, covered, tiled := method(augment).steps(g), method(cover).steps(g), method(bitboard).steps(g)
	if covered*2 > plain || tiled*4 > covered || tiled == 0 {
		t.Errorf("steps: augment %d, cover %d, bitboard %d", plain, covered, tiled)
	}
}

func TestHopcroftKarpRemembersFailures(t *testing.T) {
	trials.SkipIfShort(t)
	for _, shape := range shapes[:2] {
		g := shape.Generate(80, seeded(6))
		if plain, phased := method(augment).steps(g), method(hopcroftKarp).steps(g); 5*phased > plain {
			t.Errorf("%s: augment takes %d steps, hopcroftkarp %d", shape.Name, plain, phased)
		}
	}
}

// Cover remembers the same failures, so the difference is the phases'.
func TestPhasesPayOnTide(t *testing.T) {
	trials.SkipIfShort(t)
	g := tide(160, seeded(7))
	if single, phased := method(cover).steps(g), method(hopcroftKarp).steps(g); 5*phased > 4*single {
		t.Errorf("cover takes %d steps, hopcroftkarp %d", single, phased)
	}
}

func TestDescentLeavesSlowGradesToAnAscent(t *testing.T) {
	for _, c := range []struct {
		g                 Grid
		changePays, stops bool
	}{{dumbbell(100, seeded(9)), true, true}, {dumbbell(100, seeded(9)), false, false}, {shapes[0].Generate(100, seeded(9)), true, false}} {
		grades := newUnclaimed(len(c.g.Entries))
		team := &crew{arrivals: arrivalsOf(t, c.g), best: make([]int, len(c.g.Entries)/2)}
		team.changePays.Store(c.changePays)
		team.descend(grades)
		if left := grades.Load(); left > 0 != c.stops {
			t.Errorf("%d grades are left, want some: %t", left, c.stops)
		}
	}
}

func TestFurtherCoresJoinOnlyLongSolves(t *testing.T) {
	trials.SkipIfShort(t)
	for _, c := range []struct {
		g      Grid
		shared bool
	}{{ranked(fans(5, 0))(300, seeded(8)), true}, {shapes[0].Generate(140, seeded(8)), false}} {
		want, _ := Bitboard(c.g)
		// Without a descent, what the first ascent does cannot depend on timing.
		team := &crew{arrivals: arrivalsOf(t, c.g), best: make([]int, len(want)), weights: freshWeights}
		team.idleCores.Store(7)
		own := team.ascend(0, newUnclaimed(len(c.g.Entries)), maxRisk)
		team.helpers.Wait()
		if !slices.Equal(team.best, want) {
			t.Error("a wrong answer")
		}
		if others := team.steps.Load(); c.shared && others < own/2 || !c.shared && others > 0 {
			t.Errorf("the first ascent took %d steps, and its helpers %d", own, others)
		}
	}
}

func TestChangesOfMethodLoseLittle(t *testing.T) {
	trials.SkipIfShort(t)
	grids := map[string]Grid{
		"an elimination that needs more than its stake": turned(ranked(split(33))(140, seeded(1)), 5),
		"one slow stretch":                     ranked(spiral(14))(200, seeded(0)),
		"covers that cost more than they save": ranked(star(8))(100, seeded(0)),
	}
	for _, shape := range variety() {
		for _, n := range []int{tileSize, 30, 50, ensembleSize} {
			grids[fmt.Sprint(shape.Name, "/", n)] = shape.Generate(n, seeded(0))
		}
	}
	for name, g := range grids {
		if changing, searching := method(frontierOnOneCore).steps(g), method(bitboard).steps(g); 100*changing > 115*searching {
			t.Errorf("%s: frontier takes %d steps, bitboard %d", name, changing, searching)
		}
	}
}

func TestEnsembleKeepsUpWithSeveralFans(t *testing.T) {
	trials.SkipIfShort(t)
	for count, n := range map[float64]int{4: 300, 5: 400} {
		g := ranked(fans(count, 0))(n, seeded(1))
		if kept, searched := method(frontierOnOneCore).steps(g), method(bitboard).steps(g); 2*kept > searched {
			t.Errorf("%v fans: %d steps with an ensemble, %d without", count, kept, searched)
		}
	}
}

func TestTheSmallestCoverProvesEachGrade(t *testing.T) {
	for seed := range uint64(trials.Count(20)) {
		a := arrivalsOf(t, variety()[int(seed)%len(variety())].Generate(16, seeded(seed)))
		b, start := newBoard(a.N), len(a.order)/2
		e := newEnsemble(b, b.addUnordered(a.Grid, 0, start))
		isOmitted := func(c cell) bool {
			p := b.pointOf(c)
			return e.covers.smallest.omitted[b.indexOf(p)][c.colour()]>>p.bit()&1 != 0
		}
		for grade := start + 1; grade <= len(a.order); grade++ {
			e.add(a.order[grade-1])
			size := grade
			for _, c := range a.order[:grade] {
				if !isOmitted(c) {
					continue
				}
				size--
				for _, around := range a.neighbourGrades(c) {
					if neighbour := a.order[around-1]; neighbour != c && isOmitted(neighbour) {
						t.Fatalf("seed %d, grade %d: the cover misses the piece of %v and %v", seed, grade, c, neighbour)
					}
				}
			}
			if size != e.first.pieces {
				t.Fatalf("seed %d, grade %d: a cover of %d cells for %d pieces", seed, grade, size, e.first.pieces)
			}
		}
	}
}

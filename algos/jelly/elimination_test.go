package jelly

import (
	"math/big"
	"slices"
	"testing"
)

func TestResiduesAgreeWithBigIntegers(t *testing.T) {
	values := []residue{0, 1, 2, 1 << 60, prime - 1, prime, prime + 1, prime + 3}
	rng := seeded(1)
	for range 10 {
		values = append(values, residue(rng.Uint64N(prime)))
	}
	exact := func(a residue) *big.Int { return new(big.Int).SetUint64(uint64(a)) }
	for _, a := range values {
		if !a.plus(a.negated()).isZero() || !a.isZero() && a.times(a.inverse())%prime != 1 {
			t.Errorf("%d: negated %d, inverse %d", a, a.negated(), a.inverse())
		}
		for _, b := range values {
			row := slices.Clone(values)
			addMultiple(row, a.factor(), slices.Repeat([]residue{b}, len(row)))
			for i, got := range row {
				want := new(big.Int).Mul(exact(a), exact(b))
				want.Add(want, exact(values[i])).Mod(want, exact(prime))
				if uint64(got%prime) != want.Uint64() || got > prime+3 {
					t.Fatalf("%d + %d·%d = %d, want %d", values[i], a, b, got, want)
				}
			}
		}
	}
}

const noLimit = 1 << 50

// The planner is left out, so elimination meets grids that it would never be given.
func TestEliminationOfAnyWindow(t *testing.T) {
	rng := seeded(2)
	for _, shape := range variety() {
		for _, n := range []int{2, 6, 18, 26} {
			a := arrivalsOf(t, turned(shape.Generate(n, rng), rng.IntN(8)))
			want, _ := Cover(a.Grid)
			start := rng.IntN(n * n)
			w := window{start: start, end: start + 1 + rng.IntN(n*n-start), budget: noLimit}
			e := newElimination(a, w, freshWeights())
			e.audit = newRankAudit(a, w.end, e.weight)
			if !(eliminations{e}).addEarlier() {
				t.Fatalf("%s/%d: gave up before %+v", shape.Name, n, w)
			}
			stop := w.end - rng.IntN(2)*rng.IntN(w.end-start)
			for grade := start + 1; grade <= stop; grade++ {
				e.add(a.order[grade-1])
				if pieces, _ := slices.BinarySearch(want, grade+1); e.pieces != pieces {
					t.Fatalf("%s/%d, %+v: rank %d at grade %d, want %d", shape.Name, n, w, e.pieces, grade, pieces)
				}
			}
			if err := e.audit.finish(&e.fronts); err != nil || e.audit.pivots != e.pieces {
				t.Errorf("%s/%d, %+v: %d pivots audited of %d: %v", shape.Name, n, w, e.audit.pivots, e.pieces, err)
			}
		}
	}
}

func TestUnluckyWeightsAreCaught(t *testing.T) {
	a := arrivalsOf(t, ranked(split(16))(100, seeded(3)))
	want, _ := Bitboard(a.Grid)
	// Zero weights lose the rank before the window, or only inside it.
	for _, zeroFrom := range []uint32{0, 7000} {
		drawn := 0
		c := &crew{arrivals: a, best: make([]int, len(want)), weights: func() weighting {
			drawn++
			fair := freshWeights()
			return func(u, v int32) residue {
				if max(a.Entries[u], a.Entries[v]) > zeroFrom {
					return 0
				}
				return fair(u, v)
			}
		}}
		c.run(1)
		if drawn == 0 || !slices.Equal(c.best, want) {
			t.Errorf("zero from grade %d: %d eliminations, right answer: %t", zeroFrom, drawn, slices.Equal(c.best, want))
		}
	}
}

func TestWeightsAreFreshEachTime(t *testing.T) {
	first, second := freshWeights(), freshWeights()
	if first(1, 2) == second(1, 2) || first(1, 2) == first(2, 3) || first(1, 2) != first(2, 1) {
		t.Error(first(1, 2), second(1, 2), first(2, 3), first(2, 1))
	}
}

func TestOneLuckyEliminationIsEnough(t *testing.T) {
	a := arrivalsOf(t, ranked(split(8))(20, seeded(4)))
	want, _ := Cover(a.Grid)
	zero := func(_, _ int32) residue { return 0 }
	w := window{end: len(a.order), budget: noLimit}
	all := eliminations{newElimination(a, w, zero), newElimination(a, w, freshWeights()), newElimination(a, w, zero)}
	for index, c := range a.order {
		all.add(c)
		if pieces, _ := slices.BinarySearch(want, index+2); all.rank() != pieces {
			t.Fatalf("rank %d at grade %d, want %d", all.rank(), index+1, pieces)
		}
	}
}

func TestRepeatsKeepTheRiskUnderItsBound(t *testing.T) {
	for n, want := range map[int]int{100: 1, 300: 1, 302: 2, sizes.Max: 2} {
		if repeats, _ := repeatsFor(n*n, maxRisk/2); repeats != want {
			t.Errorf("N = %d: %d eliminations, want %d", n, repeats, want)
		}
	}
	// Every window is charged, so that any number of them stays under the bound.
	p := planner{arrivals: arrivalsOf(t, ranked(split(8))(300, seeded(5))), risk: maxRisk}
	for _, want := range []int{1, 2, 2} {
		p.restart(0, 0)
		if w, ok := p.propose(2000, 1e6); !ok || w.repeats != want || p.risk <= 0 {
			t.Errorf("%+v leaves a risk of %g, want %d repeats", w, p.risk, want)
		}
	}
}

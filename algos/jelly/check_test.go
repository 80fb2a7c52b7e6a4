package jelly

import (
	"slices"
	"strings"
	"testing"
)

func TestCheckFindsAnErrorAtAnyGrade(t *testing.T) {
	for _, g := range []Grid{shapes[0].Generate(30, seeded(1)), ranked(split(16))(64, seeded(1))} {
		right, _ := Cover(g)
		if err := Check(g, right); err != nil {
			t.Fatal(err)
		}
		for pieces := 1; pieces < len(right); pieces += len(right) / 7 {
			wrong := slices.Clone(right)
			wrong[pieces]--
			if Check(g, wrong) == nil {
				t.Errorf("N = %d: a wrong grade for %d pieces passed", g.N, pieces+1)
			}
		}
	}
}

func TestCheckRefusesPiecesThatDoNotFit(t *testing.T) {
	p := newProver(arrivalsOf(t, shapes[0].Generate(30, seeded(2))))
	for p.grade < 700 {
		if err := p.search(); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range p.order[:p.grade] {
		s := p.board.pointOf(c)
		own := &p.board.tileOf(s).planes[c.colour()]
		if own.free>>s.bit()&1 != 0 {
			continue
		}
		// Turn one half of a piece away from the other, and back again.
		for _, want := range []bool{false, true} {
			own.mateX ^= 1 << s.bit()
			p.board.visited = append(p.board.visited, int32(p.board.indexOf(s)))
			if _, proved := p.audit.maximum(); proved != want {
				t.Fatalf("%v: proved is %t", c, proved)
			}
		}
	}
}

func TestCheckRefusesAMatchingThatIsNotMaximum(t *testing.T) {
	a := arrivalsOf(t, shapes[0].Generate(20, seeded(3)))
	p := newProver(a)
	for p.grade < len(a.order) {
		// A board that forgets its free cells in the sea stops searching for them.
		p.board.adrift = [2]int{}
		if err := p.search(); err != nil {
			if !strings.Contains(err.Error(), "no vertex cover") {
				t.Error(err)
			}
			return
		}
	}
	t.Errorf("a board that misses paths proved %d pieces", len(p.best))
}

func TestCheckDoesNotTrustTheElimination(t *testing.T) {
	a := arrivalsOf(t, ranked(split(8))(20, seeded(4)))
	for name, spoil := range map[string]func(e *elimination, f *front){
		"a wrong entry": func(_ *elimination, f *front) { f.entries[0] = f.entries[0].plus(1) },
		"a lost row":    func(_ *elimination, f *front) { clear(f.row(0)) },
		"wrong weights": func(e *elimination, _ *front) { e.weight = freshWeights() },
	} {
		e := newElimination(a, window{end: len(a.order), budget: noLimit}, freshWeights())
		e.audit = newRankAudit(a, e.end, e.weight)
		for index, c := range a.order {
			e.add(c)
			if index == 200 {
				spoil(e, widestFront(&e.fronts))
			}
		}
		if e.audit.finish(&e.fronts) == nil {
			t.Errorf("%s passed the audit", name)
		}
	}
}

func widestFront(fs *fronts) *front {
	widest := &front{}
	for _, seats := range fs.seats {
		for _, s := range seats {
			if s.front != nil && s.front.width() > widest.width() {
				widest = s.front
			}
		}
	}
	return widest
}

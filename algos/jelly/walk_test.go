package jelly

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/algolab/algolab/algos/internal/trials"
)

// polar makes a stage of a cell's distance and angle from the centre.
func polar(lateness func(radius, angle float64) float64) stage {
	return func(n, row, column int, _ *rand.Rand) int {
		y, x := float64(2*row-n+1), float64(2*column-n+1)
		return int(1e6 * lateness(math.Hypot(x, y)/float64(n), math.Atan2(y, x)))
	}
}

// fans open together round the centre.
func fans(count, turn float64) stage {
	return polar(func(_, angle float64) float64 { return math.Abs(math.Remainder(count*(angle-turn), 2*math.Pi)) })
}

func star(arms float64) stage {
	return polar(func(radius, angle float64) float64 { return radius / (1 + 0.6*math.Cos(arms*angle)) })
}

// Rooms need about this size, so smaller grids never walk.
const walkingSize = 150

func TestWideRegionsAreProved(t *testing.T) {
	// With three fans, some roots walk and then find no path.
	regions := []generator{ranked(fan), ranked(fans(3, 0.2)), ranked(fans(2, 0)), ranked(star(4)), ranked(split(64)), rooms}
	for index, generate := range regions[:trials.Count(len(regions))] {
		g := turned(generate(walkingSize, seeded(1)), index)
		b, want := newBoard(g.N), make([]int, len(g.Entries)/2)
		addInOrder(b, arrivalsOf(t, g), want)
		if b.strides == 0 {
			t.Errorf("region %d: nothing walked", index)
		}
		if err := Check(g, want); err != nil {
			t.Errorf("region %d: %v", index, err)
		}
		for _, name := range []string{"ensemble", "descent"} {
			if got, err := parts[name].solve(g); err != nil || !slices.Equal(got, want) {
				t.Errorf("region %d: %s differs: %v", index, name, err)
			}
		}
	}
}

// Walks go wherever they are sent, through holes, classes and the edges of tiles.
func TestAnyWalkKeepsTheMatchingMaximum(t *testing.T) {
	rng := seeded(2)
	for range trials.Count(20) {
		p := newProver(arrivalsOf(t, shapes[0].Generate(30, rng)))
		b := p.board
		for p.grade < len(p.order) {
			if err := p.search(); err != nil {
				t.Fatal(err)
			}
			c := p.order[p.grade-1]
			w := walker{at: b.pointOf(c), colour: c.colour()}
			own := &b.tileOf(w.at).planes[w.colour]
			if own.free>>w.at.bit()&1 == 0 {
				continue
			}
			b.within = class(w.colour)
			if own.class[sea]>>w.at.bit()&1 != 0 {
				b.within = sea
			}
			if b.walk(&w, b.pointOf(p.order[rng.IntN(len(p.order))])) {
				t.Fatalf("grade %d: a walk made a maximum matching larger", p.grade)
			}
		}
		if want, _ := Cover(p.Grid); !slices.Equal(p.best, want) || b.strides == 0 {
			t.Fatalf("after %d strides: got %v, want %v", b.strides, p.best, want)
		}
	}
}

func TestWalksSaveMostFlooding(t *testing.T) {
	trials.SkipIfShort(t)
	g := ranked(fan)(200, seeded(3))
	walking, flooding := newBoard(g.N), newBoard(g.N)
	flooding.surveyAt = math.MaxInt64 // with no map there are no walks
	for _, c := range arrivalsOf(t, g).order {
		walking.add(c)
		flooding.add(c)
	}
	if 2*walking.flooded > flooding.flooded || walking.steps() > flooding.steps() {
		t.Errorf("%d tiles flooded and %d steps with walks, %d without", walking.flooded, walking.steps(), flooding.flooded)
	}
}

// One open square makes a room of a grid that is otherwise too broken up for walks.
func TestWalksGiveWayWhereTheyLose(t *testing.T) {
	trials.SkipIfShort(t)
	g := ranked(func(n, row, column int, rng *rand.Rand) int {
		if max(row, column) < 100 || rng.IntN(40) > 0 {
			return 0
		}
		// The holes fill crosswise, so that paths are long.
		return 1 + (row+column+2*row/n)%2
	})(700, seeded(3))
	walking, flooding := newBoard(g.N), newBoard(g.N)
	flooding.surveyAt = math.MaxInt64
	for _, c := range arrivalsOf(t, g).order {
		walking.add(c)
		flooding.add(c)
	}
	if walking.strides == 0 || 100*walking.steps() > 115*flooding.steps() {
		t.Errorf("%d steps with %d strides, and %d steps with none", walking.steps(), walking.strides, flooding.steps())
	}
}

// boardOf holds the cells of a grid that are open.
func boardOf(n int, open func(row, column int) bool) *board {
	b := newBoard(n)
	for at := range n * n {
		if open(at/n, at%n) {
			b.add(cell{uint16(at / n), uint16(at % n)})
		}
	}
	b.roadMap.survey(&b.lattice)
	return b
}

// Where a wall lies in the tiles matters, so it is tried in every place.
func TestAThinWallDividesRoomsAndBlocksSight(t *testing.T) {
	const n = 180
	for shift := range trials.Count(2 * tileSide) {
		wallRow := n/2 - tileSide + shift
		b := boardOf(n, func(row, _ int) bool { return row != wallRow })
		var faults error
		for column := uint16(60); column < 60+2*tileSide; column++ {
			above, beside, below := b.pointOf(cell{40, column}), b.pointOf(cell{40, column + 40}), b.pointOf(cell{n - 40, column})
			if b.roadAt(above).room == b.roadAt(below).room || b.inSight(above, below, wallMargin) {
				faults = errors.New("the wall is missed")
			}
			if b.roadAt(above).room != b.roadAt(beside).room || !b.inSight(above, beside, 0) {
				faults = errors.New("a wall is seen in open space")
			}
		}
		if faults != nil {
			t.Errorf("row %d: %v", wallRow, faults)
		}
	}
}

func TestADoorIsLearntFromAPath(t *testing.T) {
	const n, wallRow, doorColumn = 180, 90, 40
	late := []cell{{10, 60}, {170, 61}}
	b := boardOf(n, func(row, column int) bool {
		// The wall has as many cells of each colour, so that only the late cells lack mates.
		inWall := row == wallRow && column/4 != doorColumn/4
		return !inWall && !slices.Contains(late, cell{uint16(row), uint16(column)})
	})
	b.roadMap.doors = nil
	b.add(late[0])
	if !b.add(late[1]) {
		t.Fatal("no path")
	}
	d, found := b.roadMap.doorBetween(b.roadAt(b.pointOf(late[0])).room, b.roadAt(b.pointOf(late[1])).room)
	if !found || gap(b.centreOf(d[0]), b.pointOf(cell{wallRow, doorColumn})) > 4*tileSide {
		t.Errorf("found: %t, at %v", found, b.centreOf(d[0]))
	}
}

func TestNearestTargetIsTheNearest(t *testing.T) {
	const n = 1100 // more than two words of tiles across
	rng, b := seeded(4), newBoard(n)
	anywhere := func() point { return b.pointOf(cell{uint16(rng.IntN(n)), uint16(rng.IntN(n))}) }
	tilesApart := func(p, q point) int { return distance(p.x>>3-q.x>>3, p.y>>3-q.y>>3) }
	var free []point
	for range 100 {
		b.targets[b.within].mark(anywhere()) // a stale bit
		p, from := anywhere(), anywhere()
		own := &b.tileOf(p).planes[black]
		own.class[b.within] |= 1 << p.bit()
		own.free |= 1 << p.bit()
		b.targets[b.within].mark(p)
		free = append(free, p)
		want := slices.MinFunc(free, func(p, q point) int { return tilesApart(p, from) - tilesApart(q, from) })
		if got, found := b.nearestTarget(black, from); !found || tilesApart(got, from) != tilesApart(want, from) {
			t.Fatalf("from %v: got %v, want %v", from, got, want)
		}
	}
}

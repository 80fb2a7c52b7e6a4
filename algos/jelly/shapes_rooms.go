package jelly

import "math/rand/v2"

// A floorPlan is two rooms, one above the other. They come first, but for holes the size
// of a piece. Then the holes are filled crosswise, some at a time: their black halves
// above and white halves below, whose paths must cross, and then the other halves.
type floorPlan struct {
	open       func(row, column int) bool // false for a wall
	holeRows   int                        // of each room, from its far side
	holePitch  int                        // in columns
	atOnce     int                        // holes of each room
	interleave bool                       // the rooms take turns, and the holes are in random order
}

// tide has no wall. A whole row of holes arrives at once, so runs of one colour are long.
func tide(n int, rng *rand.Rand) Grid {
	everywhere := func(_, _ int) bool { return true }
	return floorPlan{open: everywhere, holeRows: n / 4, holePitch: 8, atOnce: (n + 5) / 8}.generate(n, rng)
}

// rooms has a door that lets one path through, and two that want it.
func rooms(n int, rng *rand.Rand) Grid {
	open := func(row, column int) bool { return row < n/2-1 || row > n/2 || column == n/2 }
	return floorPlan{open: open, holeRows: n/2 - 3, holePitch: 4, atOnce: 2, interleave: true}.generate(n, rng)
}

// dumbbell joins the rooms by a snake through the middle half of the grid.
func dumbbell(n int, rng *rand.Rand) Grid {
	const width = 2
	top := n / 8 * 2
	// A whole number of double bands ends with a door on the side where the snake began.
	bottom := top + (n-2*top-1)/(2*width+2)*(2*width+2)
	open := func(row, column int) bool {
		if row <= top || row > bottom {
			return row != top || column < width
		}
		_, open := snake{width, n, n}.along(row-top-1, column)
		return open
	}
	return floorPlan{open: open, holeRows: top - 2, holePitch: 4, atOnce: 1, interleave: true}.generate(n, rng)
}

// holes returns the place of the left half of each hole, room by room.
func (p floorPlan) holes(n int) (holes [2][]int) {
	for row := 1; row < n; row += 3 {
		for column := 1; column+1 < n; column += p.holePitch {
			if row < p.holeRows {
				holes[0] = append(holes[0], row*n+column)
			} else if row >= n-p.holeRows {
				holes[1] = append(holes[1], row*n+column)
			}
		}
	}
	return holes
}

func (p floorPlan) generate(n int, rng *rand.Rand) Grid {
	holes := p.holes(n)
	if p.interleave {
		for _, room := range holes {
			rng.Shuffle(len(room), func(i, j int) { room[i], room[j] = room[j], room[i] })
		}
	}
	stages, next := make([]int, n*n), 1
	for first := 0; p.atOnce > 0 && first+p.atOnce <= min(len(holes[0]), len(holes[1])); first += p.atOnce {
		for half := range 2 {
			for turn := range 2 * p.atOnce {
				room, index := turn/p.atOnce, turn%p.atOnce
				if p.interleave {
					room, index = turn%2, turn/2
				}
				left := holes[room][first+index]
				stages[left+(left/n+left%n+room+half)%2] = next
				next++
			}
		}
	}
	return ranked(func(n, row, column int, _ *rand.Rand) int {
		if !p.open(row, column) {
			return wall
		}
		return stages[row*n+column]
	})(n, rng)
}

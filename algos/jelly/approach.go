package jelly

// An approach walks the two ends of a search toward each other, one leg at a time, so
// that only the last few tiles need a flood. It may fail or stop anywhere, since the
// floods that follow it decide whether there is a path.

import "math"

const (
	// closeEnough is the gap that is left to the floods.
	closeEnough = 2 * tileSide
	// atDoor is as near as a walker need come to the middle of a door's tile.
	atDoor = 3 * tileSide / 2
	// longestLeg keeps a walker near the straight line, as it follows one axis at a time.
	longestLeg = 8 * tileSide
	// wallMargin is how much of a line of sight is not looked at, at each end. New cells
	// arrive beside walls, so most searches would have no sight without it.
	wallMargin = 2 * tileSide
	// maxOutside is how many tiles from a room a walker may be. Further out are
	// corridors, where a walk only loses its way.
	maxOutside = 4
	// maxDetours ends an approach that keeps being blocked. The count starts again when
	// the ends have come fairProgress tiles along their roads.
	maxDetours   = 8
	fairProgress = 8
	// detourGrowth is how much further each detour may go than the one before.
	detourGrowth = 2 * tileSide
	// walkLossShare lets walks waste 1/walkLossShare of the floods' steps, so that they are tried again now and then.
	walkLossShare = 32
)

// A leg is a straight walk by the end of one colour.
type leg struct {
	colour colour
	goal   point
}

type approach struct {
	*board
	ends   [2]walker // by colour
	lead   colour    // the end that walks if the other is in sight
	margin int       // of a line of sight
	// lane moves the roads sideways. Paths that all took one line would use up the
	// pieces that can be shifted along it.
	lane    jitter
	sighted bool // the ends have seen each other since the last detour
}

// A jitter is a random offset, whose coordinates are 128ths of a radius.
type jitter struct{ x, y int8 }

func (b *board) newJitter() jitter {
	bits := b.random.Uint64()
	return jitter{int8(bits), int8(bits >> 8)}
}

func (j jitter) around(p point, radius int) point {
	return point{p.x + int(j.x)*radius>>7, p.y + int(j.y)*radius>>7}
}

// walkCloser ends both floods, walks their roots toward each other, and starts them
// again. It reports whether a walker met a free cell, so that the matching grew.
func (b *board) walkCloser(lead colour, margin int) (paired bool) {
	if b.steps() >= b.surveyAt {
		b.roadMap.survey(&b.lattice)
		b.surveyAt = b.steps() + surveyPeriod*int64(len(b.tiles))
	}
	if b.roadMap.rooms == 0 || b.walkCredit+b.flooded/walkLossShare < 0 {
		return false
	}
	a := approach{board: b, lead: lead, margin: margin, lane: b.newJitter()}
	for c := range a.ends {
		a.ends[c] = walker{at: b.floods[c].root, colour: colour(c)}
	}
	first, ok := a.nextLeg()
	if !ok {
		return false
	}
	b.erase(black)
	b.erase(white)
	before, gapBefore, gapAfter := b.strides, a.gap(), 0
	paired = a.follow(first)
	b.targets[b.within].mark(a.ends[lead.other()&1].at)
	if !paired {
		b.start(black, a.ends[black].at, a.ends[white].at)
		b.start(white, a.ends[white].at, a.ends[black].at)
		gapAfter = a.gap()
	}
	b.chargeWalk(b.strides-before, gapBefore, gapAfter)
	return paired
}

func (a *approach) gap() int { return gap(a.ends[black].at, a.ends[white].at) }

// chargeWalk counts a walk's cost as lost if it got no nearer. One that closes the gap saves three
// times its cost, as floods take three to ten times as long in a fan. The floods start again after a
// walk, so their steps so far are part of that cost.
func (b *board) chargeWalk(strides int64, gapBefore, gapAfter int) {
	cost := strides/stridesPerStep + b.flooded - b.floodsBegan
	b.walkCredit += cost * int64(max(-gapBefore, 3*gapBefore-4*gapAfter)) / int64(max(1, gapBefore))
	// Old savings must not pay for a long spell of losses.
	b.walkCredit, b.floodsBegan = min(b.walkCredit, int64(len(b.tiles))), b.flooded
}

// follow walks one leg after another, and takes a random detour after any that falls short.
func (a *approach) follow(l leg) (paired bool) {
	detours, leastDepth := 0, int32(math.MaxInt32)
	// No road needs this many legs, but a wrong map can lead round in circles.
	for legsLeft, ok := 4*a.width, true; ok && legsLeft > 0; legsLeft-- {
		w := &a.ends[l.colour&1]
		goal := w.at.atMost(longestLeg, l.goal)
		length := gap(w.at, goal)
		if a.walk(w, goal) {
			return true
		}
		if depth := a.roadAt(a.ends[black].at).depth + a.roadAt(a.ends[white].at).depth; depth < leastDepth-fairProgress {
			detours, leastDepth = 0, depth
		}
		if 2*gap(w.at, goal) > length {
			detours++
			if detours > maxDetours {
				return false
			}
			if a.walk(w, a.newJitter().around(w.at, (1+detours)*detourGrowth)) {
				return true
			}
			a.lane, a.sighted = a.newJitter(), false
		}
		l, ok = a.nextLeg()
	}
	return false
}

// nextLeg returns false if the rest is better left to a flood.
func (a *approach) nextLeg() (l leg, ok bool) {
	blackEnd, whiteEnd := a.ends[black].at, a.ends[white].at
	blackRoad, whiteRoad := a.roadAt(blackEnd), a.roadAt(whiteEnd)
	if max(blackRoad.outside, whiteRoad.outside) > maxOutside {
		return leg{}, false
	}
	if blackRoad.room != whiteRoad.room {
		if d, found := a.roadMap.doorBetween(blackRoad.room, whiteRoad.room); found {
			return a.legToDoor(d)
		}
		return leg{}, false
	}
	a.sighted = a.sighted || a.inSight(blackEnd, whiteEnd, a.margin)
	if a.sighted {
		return leg{a.lead, a.ends[a.lead.other()&1].at}, gap(blackEnd, whiteEnd) > closeEnough
	}
	// Their roads meet, at the root if not before.
	if whiteRoad.depth > blackRoad.depth {
		return a.legOnRoad(white), true
	}
	return a.legOnRoad(black), true
}

// legToDoor takes each end to its side of a door, which leads from black's room to white's.
func (a *approach) legToDoor(d door) (l leg, ok bool) {
	for c, w := range a.ends {
		side := a.centreOf(d[c])
		if gap(w.at, side) <= atDoor {
			continue
		}
		if atRoot := a.roadAt(w.at).depth <= roomy; atRoot || a.inSight(w.at, side, wallMargin) {
			return leg{w.colour, side}, true
		}
		return a.legOnRoad(w.colour), true
	}
	return leg{}, false
}

// legOnRoad looks further ahead where there is more clearance, but not so far as to cut a corner.
func (a *approach) legOnRoad(c colour) leg {
	const leastAhead = 4 // tiles
	roads, index := a.roadMap.roads, a.indexOf(a.ends[c&1].at)
	for ahead := int32(0); ahead < leastAhead+roads[index].clearance/2; ahead++ {
		index = int(roads[index].next)
	}
	halfClearance := int(max(0, roads[index].clearance-besideWall)) * tileSide / 2
	return leg{c, a.lane.around(a.centreOf(index), halfClearance)}
}

func (b *board) roadAt(p point) *road { return &b.roadMap.roads[b.indexOf(p)] }

// inSight reports whether the line from p to q, less a margin at each end, keeps clear of walls.
// The tiles beside a wall count too, or the line could slip between two that share a corner.
func (b *board) inSight(p, q point, margin int) bool {
	length := max(1, gap(p, q))
	slopeX, slopeY := (q.x-p.x)<<16/length, (q.y-p.y)<<16/length
	for along := margin; along < length-margin; {
		clearance := int(b.roadAt(point{p.x + slopeX*along>>16, p.y + slopeY*along>>16}).clearance)
		if clearance <= besideWall {
			return false
		}
		along += (clearance - 1) * tileSide / 2
	}
	return true
}

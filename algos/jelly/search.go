package jelly

// A search floods from its root. If that finds no free cell at once, it picks a target and
// floods back from there too. Where there is room, it first walks the two toward each
// other, and walks them again whenever the floods take long to meet.

import "slices"

const (
	// blindSteps is how many tiles a flood tries before it looks for a target.
	blindSteps = 2
	// forwardShare is how many steps it takes for each that its target takes back.
	forwardShare = 7
	// farApart is the least gap to a target that repays walking.
	farApart = 3 * tileSide
	// firstPatience is how many steps the floods get before the next walk. A walk starts them
	// afresh, so each later wait is patienceGrowth times longer, to keep that loss small.
	firstPatience  = 16
	patienceGrowth = 4
)

// noStepLimit lets a search run until it has its answer.
const noStepLimit = 1 << 60

// connect looks within a class for an augmenting path from s, and flips it. If there is
// none, the flood from colour c is left standing: it has run out, or floods have taken limit
// steps, or else the sea has no free cell left for it. Its root is where s has walked to.
func (b *board) connect(s point, c colour, within class, limit int64) (found bool) {
	o := c.other()
	forward, backward := &b.floods[c&1], &b.floods[o&1]
	b.within = within
	b.start(c, s, s)
	before, until := b.steps(), b.flooded+limit
	found = b.floodAlone(c, b.flooded+blindSteps)
	for !found && !forward.queue.empty() && b.flooded < until {
		target, ok := b.nearestTarget(o, forward.root)
		if !ok {
			found = b.floodAlone(c, until)
			break
		}
		found = b.pursue(c, target, until)
		b.learningDoors = false
		if found || !backward.queue.empty() {
			b.erase(o)
			break
		}
		b.giveUpTarget(o)
		if within == sea && b.adrift[o&1] == 0 {
			break
		}
	}
	if found {
		b.erase(c)
	} else {
		b.wasted += b.steps() - before
	}
	return found
}

// floodAlone follows the flood from c until it finds a path, runs out, or the board has flooded so many tiles.
func (b *board) floodAlone(c colour, until int64) (found bool) {
	for !found && !b.floods[c&1].queue.empty() && b.flooded < until {
		found = b.step(c)
	}
	return found
}

// pursue is floodAlone with a second flood from a target. It also ends if that runs out.
func (b *board) pursue(c colour, target point, until int64) (found bool) {
	o := c.other()
	forward, backward := &b.floods[c&1], &b.floods[o&1]
	b.start(o, target, forward.root)
	forward.aim(target)
	b.floodsBegan, b.roomsEntered = b.flooded, b.roomsEntered[:0]
	if gap(forward.root, target) > farApart {
		// One step shows up most of the targets that are shut in.
		if b.step(o) || !backward.queue.empty() && b.walkCloser(c, wallMargin) {
			return true
		}
	}
	for turn, patience := 1, firstPatience; !forward.queue.empty() && !backward.queue.empty() && b.flooded < until; turn++ {
		if turn > patience {
			// A wall may lie near an end, so this time the whole line of sight must be clear.
			if b.walkCloser(c, 0) {
				return true
			}
			b.learningDoors = b.roadMap.rooms > 1
			turn, patience = 1, patience*patienceGrowth
		}
		if b.roadMap.rooms > 1 {
			b.retarget(c)
		}
		side := c
		if turn%(forwardShare+1) == 0 {
			side = o
		}
		if b.step(side) {
			return true
		}
	}
	return false
}

// retarget gives the flood from c a target in a room that it has just entered, if there is one.
// The doors may be too full to let it into the room of its first target.
func (b *board) retarget(c colour) {
	forward := &b.floods[c&1]
	newest := int(forward.trails[len(forward.trails)-1].tile)
	room := b.roadMap.roads[newest].room
	if room == b.roadAt(forward.root).room || slices.Contains(b.roomsEntered, room) {
		return
	}
	b.roomsEntered = append(b.roomsEntered, room)
	if target, ok := b.nearestTarget(c.other(), b.centreOf(newest)); ok && b.roadAt(target).room == room {
		b.erase(c.other())
		b.start(c.other(), target, b.centreOf(newest))
		forward.aim(target)
	}
}

// giveUpTarget ends the flood from a target of colour c, which has run out.
func (b *board) giveUpTarget(c colour) {
	target := b.floods[c&1].root
	if b.within != sea {
		b.tileOf(target).planes[c&1].spent |= 1 << target.bit()
		b.erase(c)
		return
	}
	b.settle(c, class(c))
	b.adrift[c&1]--
	b.targets[c&1].mark(target)
}

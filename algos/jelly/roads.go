package jelly

// A road map tells walkers the way round walls. It is only a guide: it may be out of
// date or wrong, and that costs time but never changes an answer.
//
// A room is a connected set of tiles with no wall in them. Its roads form a tree that
// keeps as far from the walls as it can. Doors are too narrow to be seen in whole
// tiles, so they are learnt from the paths that floods find between rooms.

import "slices"

// Values of road.clearance.
const (
	noCells = 0
	walled  = 1
	// A tile with no wall has 1 more than its distance from the nearest wall, in tiles.
	besideWall = 2
	// roomy is the least that makes a room. Less than this comes about by chance in a
	// random grid, where walks do not pay.
	roomy = 5
)

// surveyPeriod is the steps between surveys, for each tile. A survey costs about a quarter of a step for each.
const surveyPeriod = 8

// A door is the tile by which a path left one room, and the tile by which it entered the next.
type door [2]int

// A road is the way on from one tile.
type road struct {
	clearance int32
	room      int32 // the root of its tree
	next      int32 // toward that root
	depth     int32 // the root's is 1
	outside   int32 // tiles on the way back into the room
}

type roadMap struct {
	roads  []road // by tile
	rooms  int    // with none, there are no roads either
	doors  []door
	queues [][]int32
}

// hasWall reports whether two absent cells of one colour are next to each other. Smaller
// holes are easy to walk round.
func (t *tile) hasWall() bool {
	for c := range t.planes {
		absent := ^t.planes[c].present()
		right, left := absent<<1&^nearColumn(black), absent>>1&^nearColumn(white)
		if absent&(right|(left|absent|right)<<8) != 0 {
			return true
		}
	}
	return false
}

// survey draws the map anew, and keeps the doors whose rooms have not merged.
func (m *roadMap) survey(l *lattice) {
	if m.roads == nil {
		m.roads, m.queues = make([]road, len(l.tiles)), make([][]int32, l.width)
	}
	m.rooms = 0
	if widest := m.measureClearance(l); m.roads[widest].clearance >= roomy {
		m.layRoads(widest, l.width)
	}
	m.doors = slices.DeleteFunc(m.doors, func(d door) bool { return m.roads[d[0]].room == m.roads[d[1]].room })
}

// measureClearance clears the map but for the clearances, and returns the tile with the most.
func (m *roadMap) measureClearance(l *lattice) (widest int) {
	roads := m.roads
	beyond := func(one, other int) int32 { return 1 + max(walled, min(roads[one].clearance, roads[other].clearance)) }
	for index := range roads {
		switch t := &l.tiles[index]; {
		case t.planes[black].present()|t.planes[white].present() == 0:
			roads[index] = road{clearance: noCells}
		case t.hasWall():
			roads[index] = road{clearance: walled}
		default:
			roads[index] = road{clearance: beyond(index-1, index-l.width)}
		}
	}
	for index := len(roads) - 1; index >= 0; index-- {
		r := &roads[index]
		if r.clearance > walled {
			r.clearance = min(r.clearance, beyond(index+1, index+l.width))
		}
		if r.clearance > roads[widest].clearance {
			widest = index
		}
	}
	return widest
}

// layRoads grows the trees, always from the tile with the most clearance.
func (m *roadMap) layRoads(root, width int) {
	roads, queues, heads := m.roads, m.queues, make([]int, len(m.queues))
	level := roads[root].clearance
	m.rooms++
	roads[root] = road{clearance: level, room: int32(root), next: int32(root), depth: 1}
	queues[level] = append(queues[level], int32(root))
	sides := [8]int{1, -1, width, -width, width + 1, -width - 1, width - 1, 1 - width}
	for level >= 0 {
		if heads[level] == len(queues[level]) {
			queues[level], heads[level] = queues[level][:0], 0
			level--
			continue
		}
		index := queues[level][heads[level]]
		heads[level]++
		from := roads[index]
		ways := sides[:]
		if from.clearance <= besideWall {
			ways = sides[:4] // a thin wall may pass between two tiles that share a corner
		}
		for _, side := range ways {
			to := int(index) + side
			if uint(to) >= uint(len(roads)) || roads[to].depth != 0 {
				continue
			}
			r := &roads[to]
			if from.outside > 0 && r.clearance >= roomy {
				r.room, r.next, r.depth = int32(to), int32(to), 1
				m.rooms++
			} else {
				r.room, r.next, r.depth = from.room, index, from.depth+1
				if from.outside > 0 || r.clearance <= walled {
					r.outside = from.outside + 1
				}
			}
			queues[r.clearance] = append(queues[r.clearance], int32(to))
			level = max(level, r.clearance)
		}
	}
}

// penalty is added to the distance of a target in another room, so that one in the same room comes first.
func (m *roadMap) penalty(from, to int) int {
	if m.rooms < 2 || m.roads[from].room == m.roads[to].room {
		return 0
	}
	return maxBuckets
}

// leads reports whether a door leads from one room to another.
func (m *roadMap) leads(d door, from, to int32) bool {
	return m.roads[d[0]].room == from && m.roads[d[1]].room == to
}

func (m *roadMap) doorBetween(from, to int32) (d door, found bool) {
	for _, d := range m.doors {
		if m.leads(d, from, to) {
			return d, true
		}
	}
	return door{}, false
}

// addDoor replaces any door between the same rooms.
func (m *roadMap) addDoor(d door) {
	from, to := m.roads[d[0]].room, m.roads[d[1]].room
	m.doors = slices.DeleteFunc(m.doors, func(old door) bool { return m.leads(old, from, to) || m.leads(old, to, from) })
	m.doors = append(m.doors, d, door{d[1], d[0]})
}

// learnDoors follows the flood from colour c back from v, a cell that it reached, and
// notes where the path goes from one room to another.
func (b *board) learnDoors(c colour, v point) {
	// A longer way between rooms is a corridor. Walkers that waited at it would stray into it.
	longestDoorway := 2 * b.width // in pieces
	m, last := b.roadMap, -1
	for doorway := 0; ; doorway++ {
		index := b.indexOf(v)
		if m.roads[index].outside == 0 {
			if last >= 0 && doorway < longestDoorway && m.roads[last].room != m.roads[index].room {
				m.addDoor(door{last, index})
			}
			last, doorway = index, 0
		}
		visited := b.floods[c&1].trailIn(index)
		u := v.toward(c.other(), directionAt(visited.parentX, visited.parentY, v.bit()))
		if u == b.floods[c&1].root {
			return
		}
		v = b.mateOf(u, c)
	}
}

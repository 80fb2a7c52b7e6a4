package jelly

import (
	"iter"
	"math"
	"math/bits"
)

// distance approximates a multiple of the straight-line distance.
func distance(dx, dy int) int {
	dx, dy = max(dx, -dx), max(dy, -dy)
	return dx + dy + max(dx, dy)
}

// A tileQueue hands out the waiting tile that is nearest to a goal. Any
// augmenting path will do, so a flood is free to head for where it expects one.
type tileQueue struct {
	goal    point
	buckets []int32                 // the slot last pushed at each distance
	inUse   [maxBuckets / 64]uint64 // a bit for each bucket; the others hold stale slots
	words   uint32                  // a bit for each word of inUse that is not zero
}

// maxBuckets exceeds the distance across the largest board, with revisitDelay.
const maxBuckets = 2048

// revisitDelay is added to the distance of a tile that the flood has been in before. More
// new cells then gather there in the meantime, which saves a sixth of the steps on a random grid.
const revisitDelay = 5

// newTileQueue has a bucket for every distance on a board that is so many tiles wide.
func newTileQueue(width int) tileQueue {
	return tileQueue{buckets: make([]int32, distance(width, width)+revisitDelay)}
}

func (q *tileQueue) empty() bool { return q.words == 0 }

func (q *tileQueue) distanceOf(t *trail) uint {
	return uint(distance(int(t.x)-q.goal.x>>3, int(t.y)-q.goal.y>>3))
}

// push queues a trail's slot at some distance, and returns the slot behind it, or 0 for none.
func (q *tileQueue) push(slot int32, far uint) (next int32) {
	far %= maxBuckets
	word := q.inUse[far/64]
	next = q.buckets[far] & -int32(word>>(far%64)&1)
	q.buckets[far] = slot
	q.inUse[far/64] = word | 1<<(far%64)
	q.words |= 1 << (far / 64)
	return next
}

func (q *tileQueue) pop(trails []trail) *trail {
	w := bits.TrailingZeros32(q.words) % len(q.inUse)
	word := q.inUse[w]
	bucket := &q.buckets[w*64+bits.TrailingZeros64(word)%64]
	t := &trails[*bucket]
	*bucket = t.next
	// Each choice is between two values that are ready, so that it needs no branch.
	rest, words := word&(word-1), q.words
	if *bucket == 0 {
		word = rest
	}
	q.inUse[w] = word
	if later := words & (words - 1); word == 0 {
		words = later
	}
	q.words = words
	return t
}

func (q *tileQueue) clear() {
	for ; q.words != 0; q.words &= q.words - 1 {
		q.inUse[bits.TrailingZeros32(q.words)%len(q.inUse)] = 0
	}
}

// A targetMap has a bit for each tile that may hold a free cell of one class.
// Stale bits are cleared on sight.
type targetMap struct {
	rows []bitRow
	used bitRow // the rows that may have a bit
}

// A bitRow has a bit for each tile across the widest board.
type bitRow [9]uint64

func (r *bitRow) set(at int)   { r[at>>6] |= 1 << (at & 63) }
func (r *bitRow) unset(at int) { r[at>>6] &^= 1 << (at & 63) }

// nowhere is further than any tile.
const nowhere = 1 << 20

// next returns the first bit that is set in [from, width), or nowhere.
func (r *bitRow) next(from, width int) int {
	for ; from < width; from = from | 63 + 1 {
		if word := r[from>>6] >> (from & 63); word != 0 {
			return from + bits.TrailingZeros64(word)
		}
	}
	return nowhere
}

// previous returns the last bit that is set up to from, or -nowhere.
func (r *bitRow) previous(from int) int {
	for ; from >= 0; from = from&^63 - 1 {
		if word := r[from>>6] << (^from & 63); word != 0 {
			return from - bits.LeadingZeros64(word)
		}
	}
	return -nowhere
}

// outward yields the bits that are set, the nearest to centre first, and how far each is.
func (r *bitRow) outward(centre, width int) iter.Seq2[int, int] {
	return func(yield func(at, far int) bool) {
		before, after := r.previous(centre-1), r.next(centre, width)
		for before >= 0 || after < width {
			at := after
			if centre-before < after-centre {
				at, before = before, r.previous(before-1)
			} else {
				after = r.next(after+1, width)
			}
			if !yield(at, abs(at-centre)) {
				return
			}
		}
	}
}

func (m *targetMap) mark(p point) {
	m.rows[p.y>>3].set(p.x >> 3)
	m.used.set(p.y >> 3)
}

// nearestTarget returns a free cell of colour c, in the class being searched, close to from.
func (b *board) nearestTarget(c colour, from point) (target point, found bool) {
	m, nearest := &b.targets[b.within], math.MaxInt
	for y, dy := range m.used.outward(from.y>>3, b.width) {
		if distance(0, dy) >= nearest {
			break
		}
		empty := true
		for x, dx := range m.rows[y].outward(from.x>>3, b.width) {
			far := distance(dx, dy)
			if far >= nearest {
				empty = false
				break
			}
			index := y*b.width + x
			p := &b.tiles[index].planes[c&1]
			cells := p.free & p.class[b.within] &^ p.spent
			if cells == 0 {
				m.rows[y].unset(x)
				continue
			}
			empty = false
			if far += b.roadMap.penalty(b.indexOf(from), index); far < nearest {
				target, found, nearest = b.pointIn(index, cells), true, far
			}
		}
		if empty {
			m.used.unset(y)
		}
	}
	return target, found
}

package jelly

import (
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
	goal      point
	buckets   []int32 // the first tile at each distance; tile 0 is border, and means none
	low, high int     // no bucket outside these is in use
	length    int
}

func newTileQueue(width int) tileQueue {
	return tileQueue{buckets: make([]int32, distance(width, width)), low: math.MaxInt}
}

func (q *tileQueue) empty() bool { return q.length == 0 }

func (q *tileQueue) push(t *trail, index, x, y int) {
	far := distance(x-q.goal.x>>3, y-q.goal.y>>3)
	t.next, q.buckets[far] = q.buckets[far], int32(index)
	q.low, q.high = min(q.low, far), max(q.high, far)
	q.length++
}

func (q *tileQueue) pop(tiles []tile, c colour) int {
	for q.buckets[q.low] == 0 {
		q.low++
	}
	index := q.buckets[q.low]
	q.buckets[q.low] = tiles[index].trails[c&1].next
	q.length--
	return int(index)
}

func (q *tileQueue) clear() {
	if q.length > 0 {
		clear(q.buckets[q.low : q.high+1])
	}
	q.low, q.high, q.length = math.MaxInt, 0, 0
}

// A targetMap has a bit for each tile that may hold a free cell of one class.
// Stale bits are cleared on sight.
type targetMap struct {
	bits        []uint64
	wordsPerRow int
	marked      int
}

func newTargetMap(width int) targetMap {
	words := (width + 63) / 64
	return targetMap{bits: make([]uint64, words*width), wordsPerRow: words}
}

func (m *targetMap) mark(p point) {
	word, bit := &m.bits[p.y>>3*m.wordsPerRow+p.x>>9], uint(p.x>>3&63)
	m.marked += int(^*word >> bit & 1)
	*word |= 1 << bit
}

// nearestTarget returns a free cell of colour c, in the class being searched, close to from.
func (b *board) nearestTarget(c colour, from point) (target point, found bool) {
	m := &b.targets[b.within]
	fromX, fromY, nearest := from.x>>3, from.y>>3, math.MaxInt
	// Rows are taken outward: 0, -1, 1, -2 and so on.
	for turn, unseen := 0, m.marked; unseen > 0; turn++ {
		dy := turn>>1 ^ -(turn & 1)
		if distance(0, dy) >= nearest {
			break
		}
		y := fromY + dy
		if y < 0 || y >= b.width {
			continue
		}
		row := m.bits[y*m.wordsPerRow:][:m.wordsPerRow]
		for w, word := range row {
			unseen -= bits.OnesCount64(word)
			for ; word != 0; word &= word - 1 {
				x := w<<6 | bits.TrailingZeros64(word)
				far := distance(x-fromX, dy)
				if far >= nearest {
					continue
				}
				p := &b.tiles[y*b.width+x].planes[c&1]
				if cells := p.free & p.class[b.within] &^ p.spent; cells != 0 {
					target, found, nearest = b.pointIn(y*b.width+x, cells), true, far
				} else {
					row[w] &^= word & -word
					m.marked--
				}
			}
		}
	}
	return target, found
}

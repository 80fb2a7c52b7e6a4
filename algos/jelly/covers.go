package jelly

import "math"

// covers are the last few vertex covers that an ensemble has needed. Each is kept
// valid as cells arrive, so its size stays an upper bound on the number of pieces.
type covers struct {
	arrivals
	holding []uint8 // by cell: a bit for each cover that holds it
	sizes   []int
	learnt  int
	queue   []cell
}

const keptCovers = 8

func newCovers(a arrivals) covers { return covers{arrivals: a, holding: make([]uint8, len(a.order))} }

// extend puts a new cell in each cover that misses one of its neighbours, and returns
// the size of the smallest.
func (k *covers) extend(c cell, grade int) (smallest int) {
	var missing uint8
	for _, v := range k.neighbours(c) {
		if int(k.Entries[v]) < grade {
			missing |= ^k.holding[v]
		}
	}
	k.holding[k.place(c)] = missing
	smallest = math.MaxInt
	for i := range k.sizes {
		k.sizes[i] += int(missing >> i & 1)
		smallest = min(smallest, k.sizes[i])
	}
	return smallest
}

// learn replaces the oldest cover by one with a cell in each piece of b, which is a
// maximum matching of the cells up to grade. It takes the half of colour c, except in
// pieces that an alternating path from a free cell of that colour reaches.
func (k *covers) learn(b *board, c colour, grade, pieces int) {
	index := k.learnt % keptCovers
	k.learnt++
	if index == len(k.sizes) {
		k.sizes = append(k.sizes, 0)
	}
	k.sizes[index] = pieces
	bit, queue := uint8(1)<<index, k.queue[:0]
	for _, u := range k.order[:grade] {
		s := b.pointOf(u)
		k.holding[k.place(u)] &^= bit
		switch {
		case u.colour() != c:
		case b.tileOf(s).planes[c].free>>s.bit()&1 != 0:
			queue = append(queue, u)
		default:
			k.holding[k.place(u)] |= bit
		}
	}
	for head := 0; head < len(queue); head++ {
		for _, v := range k.neighbours(queue[head]) {
			if v == k.place(queue[head]) || int(k.Entries[v]) > grade || k.holding[v]&bit != 0 {
				continue
			}
			reached := k.order[k.Entries[v]-1]
			mate := b.cellAt(b.mateOf(b.pointOf(reached), c.other()), c)
			k.holding[v] |= bit
			k.holding[k.place(mate)] &^= bit
			queue = append(queue, mate)
		}
	}
	k.queue = queue
}

package jelly

// In a corridor that grows at both ends, augmenting paths run its whole length, back
// and forth. A sweep never looks at them. It only keeps the frontier, the few cells
// that still have a neighbour to come, and a table with a bit for each subset of it.
//
// When a cell has met its last neighbour it retires. If some matching covers it along
// with all cells pinned so far, it is pinned too. That loses nothing: augmenting
// never uncovers a cell, so a maximum matching covers the pinned cells at every
// later grade. Otherwise no such matching will ever cover it.
//
// Invariant: a subset's bit is set just when some matching covers exactly that
// subset and the pinned cells. The largest such subset gives the maximum matching.
// With k cells on the frontier, a grade costs a few passes over 2^k bits.

import "math/bits"

const (
	widestFrontier = 18
	// wordsPerStep is how many words of table a grade can have for the price of one step of a flood.
	wordsPerStep = 8
	// wordsPerCell is the fixed cost of a grade: a step in the sweep, and one to add it to the board after.
	wordsPerCell = 2 * wordsPerStep
	// wordsPerElimination is how many it can have for the price of eliminating it.
	wordsPerElimination = 64
)

func tableWords(width uint8) int { return 1 << (max(width, 6) - 6) }

// planSweep returns the grade up to which a sweep saves most over other methods, given
// that the searches up to grade done took steps, and the grade up to which it is
// possible at all. A later end keeps cells on the frontier for longer.
func planSweep(a arrivals, done int, steps int64) (end, narrowUpTo int) {
	// These are indexed by grade: the frontier's size then, and when that cell retires.
	width, retires := make([]uint8, 1, len(a.order)+1), make([]int32, 1, len(a.order)+1)
	// A corridor's paths lengthen in step with the grade, so searching costs its square.
	searching := wordsPerStep * float64(steps) / float64(done) / float64(done)
	words, bestSaving := 0, 0.0
	for index, c := range a.order {
		grade := index + 1
		width, retires, words = append(width, 1), append(retires, int32(grade)), words+wordsPerCell
		for _, earlier := range a.neighbourGrades(c) {
			if earlier >= grade {
				continue
			}
			more, fits := widen(width[retires[earlier]+1:])
			if !fits {
				return end, index
			}
			words += more
			retires[earlier] = int32(grade)
		}
		otherwise := float64(grade-done) * min(searching*float64(grade+done), wordsPerElimination)
		if saving := otherwise - float64(words); saving > bestSaving {
			end, bestSaving = grade, saving
		} else if end > 0 && saving < 0.9*bestSaving-1<<14 {
			return end, index // the corridor has ended
		}
	}
	return end, len(a.order)
}

// widen adds a cell to the frontier at some grades, and returns how many words their tables gain.
func widen(widths []uint8) (words int, fits bool) {
	for i, width := range widths {
		if width == widestFrontier {
			return 0, false
		}
		words += 1 << (width & 63) / 64 // it doubles, once it fills a word
		widths[i]++
	}
	return words, true
}

// sweep fills in best for the grades up to end, and returns the number of pieces there.
func sweep(a arrivals, end int, best []int) (pieces int) {
	table := subsets{words: []uint64{1}}
	slotOf, toCome := make([]slot, end+1), make([]uint8, end+1)
	pinned := 0
	retireIfDone := func(grade int) {
		if toCome[grade] == 0 && table.retire(slotOf[grade]) {
			pinned++
		}
	}
	for index, c := range a.order[:end] {
		grade := index + 1
		slotOf[grade] = table.admit()
		for _, other := range a.neighbourGrades(c) {
			if other < grade {
				table.allowPiece(slotOf[grade], slotOf[other])
				toCome[other]--
				retireIfDone(other)
			} else if other > grade && other <= end {
				toCome[grade]++
			}
		}
		retireIfDone(grade)
		if table.hasSize(2*(pieces+1) - pinned) {
			best[pieces] = grade
			pieces++
		}
	}
	return pieces
}

// A slot is a frontier cell's bit in a subset. Slots 0 to 5 choose a bit of a
// word of the table, and the higher ones choose the word.
type slot uint8

// withoutSlot has the bits of a word that stand for subsets without each low slot.
var withoutSlot = [6]uint64{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff}

// ofSize has the bits of a word that stand for subsets of 0 to 6 low slots.
var ofSize = func() (masks [7]uint64) {
	for subset := range uint(64) {
		masks[bits.OnesCount(subset)] |= 1 << subset
	}
	return masks
}()

// layout returns the bits that lack the slot, and how far adding it moves a bit, in bits and in words.
func (s slot) layout() (without uint64, shift uint, stride int) {
	if s < 6 {
		return withoutSlot[s], 1 << s, 0
	}
	return ^uint64(0), 0, 1 << (s - 6)
}

// subsets is a set of subsets of the slots in use.
type subsets struct {
	words []uint64
	inUse uint32
}

func (t *subsets) admit() slot {
	s := slot(bits.TrailingZeros32(^t.inUse))
	t.inUse |= 1 << s
	t.resize()
	return s
}

func (t *subsets) resize() {
	if size := tableWords(uint8(bits.Len32(t.inUse))); size <= cap(t.words) {
		t.words = t.words[:size] // words beyond the slots in use are always zero
	} else {
		t.words = append(make([]uint64, 0, size), t.words...)[:size]
	}
}

// allowPiece adds a and b to a copy of every subset that has neither.
func (t *subsets) allowPiece(a, b slot) {
	withoutA, shiftA, strideA := a.layout()
	withoutB, shiftB, strideB := b.layout()
	without, shift, stride := withoutA&withoutB, (shiftA+shiftB)&63, strideA|strideB
	for w := 0; w < len(t.words); w = ((w | stride) + 1) &^ stride {
		t.words[w|stride] |= t.words[w] & without << shift
	}
}

// retire frees a slot. If any subset has it, only those are kept, and the result is true.
func (t *subsets) retire(s slot) (pinned bool) {
	without, shift, stride := s.layout()
	for w := 0; w < len(t.words) && !pinned; w = ((w | stride) + 1) &^ stride {
		pinned = t.words[w|stride]>>shift&without != 0
	}
	for w := 0; w < len(t.words) && pinned; w = ((w | stride) + 1) &^ stride {
		t.words[w|stride], t.words[w] = 0, t.words[w|stride]>>shift&without
	}
	t.inUse &^= 1 << s
	t.resize()
	return pinned
}

func (t *subsets) hasSize(size int) bool {
	for w, word := range t.words {
		if low := uint(size - bits.OnesCount(uint(w))); low < 7 && word&ofSize[low] != 0 {
			return true
		}
	}
	return false
}

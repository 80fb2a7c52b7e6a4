package labels

// Matching sorts vertices and labels into classes that look alike, and refines
// the classes by pinning one label at a time to a vertex.
//
// Only prime powers need pinning, since their rows spell out every other label.
// The primes go first, from the largest down. A product q·r can have the same
// entries as a prime p, but only if q and r exceed p, and then their rows have
// already moved it to another class. Vertices that remain in a prime power's class
// and have its tally are interchangeable.

// A rowMaker fills row[x] with the entry between label and each x from 1 up.
type rowMaker func(label int, row []uint8)

func match(m Matrix, least factorTable, makeRow rowMaker) ([]int, error) {
	labels := guessLabels(m, least, makeRow)
	if labels == nil || firstMismatch(m, labels, makeRow) != nil {
		return nil, diagnose(m)
	}
	return labels, nil
}

// A tally is what a row says whatever its order.
type tally struct{ sum, aboveOne int }

func tallyOf(row []uint8) (t tally) {
	for _, entry := range row {
		t.sum += int(entry)
		t.aboveOne += (int(entry) + 254) >> 8
	}
	return t
}

// guessLabels returns a permutation that gives m if any does, or nil.
func guessLabels(m Matrix, least factorTable, makeRow rowMaker) []int {
	tallies := make([]tally, m.N)
	for vertex := range tallies {
		tallies[vertex] = tallyOf(m.Row(vertex))
	}
	classes, row := newPartition(m.N), make([]uint8, m.N+1)
	for _, pin := range primePowers(least) {
		makeRow(pin, row)
		want, vertex := tallyOf(row[1:]), 0
		for vertex < m.N && (classes.ofVertex[vertex] != classes.ofLabel[pin-1] || tallies[vertex] != want) {
			vertex++
		}
		if vertex == m.N {
			return nil
		}
		classes.refine(m.Row(vertex), row[1:])
	}
	return classes.pair()
}

// primePowers returns the primes from the largest down, and then their powers.
func primePowers(least factorTable) []int {
	pins := least.primesDescending()
	for _, p := range pins {
		for power := p * p; power < len(least); power *= p {
			pins = append(pins, power)
		}
	}
	return pins
}

type partition struct {
	ofVertex, ofLabel []int32
	count             int32
	splits            map[split]int32
}

type split struct{ class, entry int32 }

func newPartition(n int) *partition {
	return &partition{make([]int32, n), make([]int32, n), 1, map[split]int32{}}
}

// refine splits the classes by a pinned vertex's row and its label's row.
// Members whose entry is 1, the great majority, stay where they are.
func (p *partition) refine(vertexRow, labelRow []uint8) {
	clear(p.splits)
	p.move(p.ofVertex, vertexRow)
	p.move(p.ofLabel, labelRow)
}

func (p *partition) move(classes []int32, row []uint8) {
	for member, entry := range row {
		if entry == 1 {
			continue
		}
		key := split{classes[member], int32(entry)}
		if p.splits[key] == 0 {
			p.splits[key] = p.count
			p.count++
		}
		classes[member] = p.splits[key]
	}
}

// pair gives each vertex the label in its class, or returns nil if that is not one to one.
func (p *partition) pair() []int {
	labelIn := make([]int, p.count)
	for index, class := range p.ofLabel {
		labelIn[class] = index + 1
	}
	labels := make([]int, len(p.ofVertex))
	for vertex, class := range p.ofVertex {
		labels[vertex], labelIn[class] = labelIn[class], 0
		if labels[vertex] == 0 {
			return nil
		}
	}
	return labels
}

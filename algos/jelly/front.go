package jelly

// A front is a small dense matrix, with a row for each of some black cells and a
// column for each of some white ones. A cell's row or column is called its line.
type front struct {
	members [2][]member // by colour, in the order of their lines
	entries []residue   // a square, row after row
	side    int         // of that square
	size    int         // how often the square has grown
	free    [2]int      // members that have arrived
	pruneAt [2]int      // how many free members were independent when last counted, doubled
}

// A member is a cell of a front: a free cell, or a waiting one that is still to come.
type member struct {
	cell  int32
	seats int32 // a waiting cell's index in fronts.seats, or 0 for a free cell
}

func (m member) isFree() bool { return m.seats == 0 }

// A seat is the line that a waiting cell has in a front. The cell has at most one
// for each of its four neighbours.
type seat struct {
	front *front
	line  int
}

func (f *front) width() int { return len(f.members[black]) + len(f.members[white]) }

func (f *front) row(line int) []residue { return f.entries[line*f.side:][:len(f.members[white])] }

// entry returns the place where a line of colour c crosses one of the other colour.
func (f *front) entry(c colour, line, crossing int) *residue {
	if c == black {
		return &f.entries[line*f.side+crossing]
	}
	return &f.entries[crossing*f.side+line]
}

// fronts keeps track of which cell has which line, and recycles all memory: fronts
// come and go by the million, and a solver may run with the collector off.
type fronts struct {
	seats        [][4]seat // index 0 is not used
	spareSeats   []int32
	spareFronts  []*front
	spareSquares [32][][]residue // by size
	columns      []int
	longest      int // the most lines of one colour that a front has had
}

func (fs *fronts) newSeats() int32 {
	if last := len(fs.spareSeats) - 1; last >= 0 {
		index := fs.spareSeats[last]
		fs.spareSeats = fs.spareSeats[:last]
		return index
	}
	fs.seats = append(fs.seats, [4]seat{})
	return int32(len(fs.seats) - 1)
}

func (fs *fronts) releaseSeats(index int32) {
	fs.seats[index] = [4]seat{}
	fs.spareSeats = append(fs.spareSeats, index)
}

// seatIn returns a waiting cell's seat in f, or nil. With a nil f it finds an unused seat.
func (fs *fronts) seatIn(f *front, m member) *seat {
	seats := &fs.seats[m.seats]
	for i := range seats {
		if seats[i].front == f {
			return &seats[i]
		}
	}
	return nil
}

func (fs *fronts) newFront() *front {
	if last := len(fs.spareFronts) - 1; last >= 0 {
		f := fs.spareFronts[last]
		fs.spareFronts = fs.spareFronts[:last]
		return f
	}
	return &front{}
}

// release recycles a front in which no cell has a seat.
func (fs *fronts) release(f *front) {
	fs.releaseSquare(f)
	*f = front{members: [2][]member{f.members[black][:0], f.members[white][:0]}}
	fs.spareFronts = append(fs.spareFronts, f)
}

func (fs *fronts) releaseSquare(f *front) {
	if f.size > 0 {
		fs.spareSquares[f.size] = append(fs.spareSquares[f.size], f.entries)
	}
}

// grow moves a front to the next size of square. Sides are odd, so that a column
// does not fall into a single set of the cache.
func (fs *fronts) grow(f *front) {
	size, side := f.size+1, (f.side*3/2+4)|1
	var entries []residue
	if spare := fs.spareSquares[size]; len(spare) > 0 {
		entries = spare[len(spare)-1]
		fs.spareSquares[size] = spare[:len(spare)-1]
	} else {
		entries = make([]residue, side*side)
	}
	for line := range f.members[black] {
		copy(entries[line*side:], f.row(line))
	}
	fs.releaseSquare(f)
	f.entries, f.side, f.size = entries, side, size
}

// lineOf returns the line of m, which has colour c. If f has none, it gets one of zeros.
func (fs *fronts) lineOf(f *front, c colour, m member) int {
	line := len(f.members[c])
	if !m.isFree() {
		if s := fs.seatIn(f, m); s != nil {
			return s.line
		}
		*fs.seatIn(nil, m) = seat{f, line}
	}
	if line == f.side {
		fs.grow(f)
	}
	f.members[c] = append(f.members[c], m)
	fs.longest = max(fs.longest, line+1)
	if c == black {
		clear(f.row(line))
		return line
	}
	for row := range f.members[black] {
		f.entries[row*f.side+line] = 0
	}
	return line
}

// remove takes out the line of a free cell of colour c. The last line takes its place.
func (fs *fronts) remove(f *front, c colour, line int) {
	last := len(f.members[c]) - 1
	if c == black {
		copy(f.row(line), f.row(last))
	} else {
		for row := range f.members[black] {
			f.entries[row*f.side+line] = f.entries[row*f.side+last]
		}
	}
	moved := f.members[c][last]
	if !moved.isFree() {
		fs.seatIn(f, moved).line = line
	}
	f.members[c][line] = moved
	f.members[c] = f.members[c][:last]
	f.free[c]--
}

// merge adds the smaller of two fronts to the larger, and returns that.
func (fs *fronts) merge(f, small *front) *front {
	if f.width() < small.width() {
		f, small = small, f
	}
	move := func(c colour, m member) int {
		if !m.isFree() {
			*fs.seatIn(small, m) = seat{}
		}
		return fs.lineOf(f, c, m)
	}
	fs.columns = fs.columns[:0]
	for _, m := range small.members[white] {
		fs.columns = append(fs.columns, move(white, m))
	}
	for line, m := range small.members[black] {
		row := f.row(move(black, m))
		for column, entry := range small.row(line) {
			row[fs.columns[column]] = row[fs.columns[column]].plus(entry)
		}
	}
	for c := range f.free {
		f.free[c] += small.free[c]
		f.pruneAt[c] += small.pruneAt[c]
	}
	fs.release(small)
	return f
}

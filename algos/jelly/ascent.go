package jelly

// An ascent settles grades in rising order, each stretch by the method that suits it.
type ascent struct {
	*crew
	board   *board
	grade   int // the last one settled
	pieces  int
	batches batcher
	planner planner

	maySweep         bool
	stepsAtSweepPlan int64
	stepsAtShare     int64
	gradeAtShare     int
	otherSteps       int64 // the work of sweeps and eliminations, counted as steps
}

// ascend settles the grades after start, while it can claim any.
func (c *crew) ascend(start int, grades *unclaimed) (steps int64) {
	s := &ascent{crew: c, board: newBoard(c.N), grade: start, maySweep: start == 0,
		batches: batcher{grades: grades, progress: c.progress}, planner: planner{arrivals: c.arrivals}}
	if start > 0 {
		s.pieces = s.board.addUnordered(c.Grid, 0, start)
		s.resumeSearching()
	}
	for count := s.batches.next(s.board.steps); count > 0; count = s.batches.next(s.board.steps) {
		s.search(count)
		s.considerSweep()
		if w, ok := s.planner.propose(s.grade, s.board.steps); ok {
			s.eliminate(w)
		}
		s.considerSharing()
	}
	return s.board.steps + s.otherSteps
}

func (s *ascent) search(count int) {
	b, best, grade, pieces := s.board, s.best, s.grade, s.pieces
	for _, c := range s.order[grade : grade+count] {
		grade++
		if b.add(c) {
			best[pieces] = grade
			pieces++
		}
	}
	s.grade, s.pieces = grade, pieces
}

// resumeSearching forgets what searches have cost so far, as the grades ahead are of another kind.
func (s *ascent) resumeSearching() {
	s.planner.restart(s.grade, s.board.steps)
	s.stepsAtShare, s.gradeAtShare = s.board.steps, s.grade
}

// considerSweep sweeps if the grid begins with a narrow corridor.
func (s *ascent) considerSweep() {
	const costlySteps = 2 // for each cell
	if !s.maySweep || s.board.steps < max(costlySteps*int64(s.grade), 2*s.stepsAtSweepPlan) {
		return
	}
	s.stepsAtSweepPlan = s.board.steps
	end, narrowUpTo := planSweep(s.arrivals, s.grade, s.board.steps)
	s.maySweep = narrowUpTo > s.grade
	if end <= s.grade {
		return
	}
	end = s.grade + s.batches.take(end-s.grade)
	s.pieces = sweep(s.arrivals, end, s.best)
	s.otherSteps += int64(end)
	if s.batches.grades.Load() > 0 {
		s.board.addUnordered(s.Grid, s.grade, end)
	}
	s.grade, s.maySweep = end, false
	s.resumeSearching()
}

// eliminate settles as much of a window as it can afford and claim. The rank is
// checked against the board's matching at both ends.
func (s *ascent) eliminate(w window) {
	e := newElimination(s.arrivals, w, s.weights())
	defer func() { s.otherSteps += e.work / stepCost }()
	if !e.addEarlier() || e.pieces != s.pieces {
		return
	}
	reached := w.start
	for reached < w.end && e.affordable(reached-w.start) {
		count := s.batches.take(min(largestBatch, w.end-reached))
		if count == 0 {
			break
		}
		for _, c := range s.order[reached : reached+count] {
			reached++
			if e.add(c) {
				s.best[e.pieces-1] = reached
			}
		}
	}
	if gains := s.board.addUnordered(s.Grid, w.start, reached); s.pieces+gains == e.pieces {
		s.grade, s.pieces = reached, e.pieces
	} else {
		// The weights were unlucky, so the window is searched after all.
		s.board = newBoard(s.N)
		s.board.addUnordered(s.Grid, 0, w.start)
		s.search(reached - w.start)
	}
	s.maySweep = false
	s.resumeSearching()
}

// considerSharing gives the upper half of the unclaimed grades to an idle core, if at
// the recent rate they cost far more than the board that it must fill first.
func (s *ascent) considerSharing() {
	fillSteps := int64(len(s.order)) // a generous estimate
	recent := s.board.steps - s.stepsAtShare
	if recent < fillSteps {
		return
	}
	half := s.batches.grades.Load() / 2
	stepsAhead := recent * half / int64(s.grade-s.gradeAtShare)
	s.stepsAtShare, s.gradeAtShare = s.board.steps, s.grade
	if stepsAhead < 4*fillSteps || !s.reserveCore() {
		return
	}
	// The helper takes this ascent's place opposite whoever shares its grades.
	shared := s.batches.grades
	kept := shared.claim(int(half))
	s.batches.grades = newUnclaimed(kept)
	middle := s.grade + kept
	s.start(func() int64 { return s.crew.ascend(middle, shared) })
}

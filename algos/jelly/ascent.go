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
	ensembleMeter    meter
	wasteMeter       meter
	ensembleLosses   int64 // the steps by which ensembles have cost more than searching
	sharingMeter     meter
	otherSteps       int64 // the work of the other methods, counted as steps
}

// ascend settles the grades after start, while it can claim any.
// risk is this ascent's share of maxRisk.
func (c *crew) ascend(start int, grades *unclaimed, risk float64) (steps int64) {
	s := &ascent{crew: c, board: newBoard(c.N), grade: start, maySweep: start == 0,
		batches: batcher{grades: grades, progress: c.progress}, planner: planner{arrivals: c.arrivals, risk: risk}}
	if start > 0 {
		s.pieces = s.board.addUnordered(c.Grid, 0, start)
		s.resumeSearching()
	}
	for count := s.batches.next(s.board.steps()); count > 0; count = s.batches.next(s.board.steps()) {
		s.addNext(s.board, count)
		s.considerSweep()
		if w, ok := s.planner.propose(s.grade, s.board.steps()); ok {
			s.eliminate(w)
		}
		s.considerEnsemble()
		s.considerSharing()
	}
	return s.allSteps()
}

func (s *ascent) allSteps() int64 { return s.board.steps() + s.otherSteps }

// addNext settles so many grades with the board or an ensemble.
func (s *ascent) addNext(matching growing, count int) {
	best, grade, pieces := s.best, s.grade, s.pieces
	for _, c := range s.order[grade : grade+count] {
		grade++
		if matching.add(c) {
			best[pieces] = grade
			pieces++
		}
	}
	s.grade, s.pieces = grade, pieces
}

// resumeSearching forgets what searches have cost so far, as the grades ahead are of another kind.
func (s *ascent) resumeSearching() {
	s.planner.restart(s.grade, s.board.steps())
	s.resetEnsembleMeters()
	s.sharingMeter = meter{s.grade, s.allSteps()}
}

// considerSweep sweeps if the grid begins with a narrow corridor.
func (s *ascent) considerSweep() {
	const costlySteps = 3 // for each cell; below that, planning costs more than a sweep saves
	if !s.maySweep || s.board.steps() < max(costlySteps*int64(s.grade), 2*s.stepsAtSweepPlan) {
		return
	}
	s.stepsAtSweepPlan = s.board.steps()
	end, narrowUpTo := planSweep(s.arrivals, s.grade, s.board.steps())
	s.maySweep = narrowUpTo > s.grade
	if end <= s.grade {
		return
	}
	end = s.grade + s.batches.take(end-s.grade)
	s.changePays.Store(true)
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
	e := newEliminations(s.arrivals, w, s.weights)
	if !e.addEarlier() || e.rank() != s.pieces {
		s.otherSteps += e.steps()
		s.sharingMeter = meter{s.grade, s.allSteps()}
		return
	}
	s.changePays.Store(true)
	reached, pieces := w.start, s.pieces
	for reached < w.end && e.affordable(reached-w.start) {
		count := s.batches.take(min(largestBatch, w.end-reached))
		if count == 0 {
			break
		}
		for _, c := range s.order[reached : reached+count] {
			reached++
			if e.add(c); e.rank() > pieces {
				s.best[pieces] = reached
				pieces++
			}
		}
	}
	if gains := s.board.addUnordered(s.Grid, w.start, reached); s.pieces+gains == pieces {
		s.grade, s.pieces = reached, pieces
	} else {
		// The weights were unlucky, so the window is searched after all.
		s.board = newBoard(s.N)
		s.board.addUnordered(s.Grid, 0, w.start)
		s.addNext(s.board, reached-w.start)
	}
	s.otherSteps += e.steps()
	s.maySweep = false
	s.resumeSearching()
}

// considerEnsemble tries an ensemble if searching is slow and the budget allows.
func (s *ascent) considerEnsemble() {
	rate, ok := s.ensembleMeter.read(s.grade, s.board.steps(), int64(len(s.order)))
	if !ok || s.N < ensembleSize {
		return
	}
	// Where most steps go to failed searches, covers save nearly all of those, so a far lower rate is enough.
	// Extending the covers costs about three steps a grade, and the waste must be well over that.
	const wasteWeight, upkeep = 16, 2 * 3
	wasteRate, _ := s.wasteMeter.read(s.grade, s.board.wasted, 0)
	isSlow := s.board.isSlow(rate) || 2*wasteRate > rate && s.board.isSlow(wasteWeight*(wasteRate-upkeep))
	// Ensembles may lose a sixteenth of the searches' steps. Refilling the board afterwards about doubles that.
	// A try needs enough to learn a few covers, and more after each loss, since small tries are the likeliest to fail.
	allowance := s.board.steps()/16 - s.ensembleLosses
	if isSlow && allowance > max(4*int64(len(s.board.tiles)), s.ensembleLosses/2) {
		s.useEnsemble(allowance)
	}
}

// useEnsemble keeps to an ensemble until it falls behind what the board would have taken by the allowance.
func (s *ascent) useEnsemble(allowance int64) {
	e, start := newEnsemble(s.board, s.pieces), s.grade
	s.sharingMeter = meter{s.grade, s.allSteps()}
	for credit := allowance; credit > 0; {
		count, work, boardWork := s.batches.take(2), e.work, e.boardWork
		if count == 0 {
			break
		}
		s.addNext(e, count)
		// Savings are credited only up to the allowance, so a turn for the worse ends it soon.
		credit = min(allowance, credit+(e.boardWork-boardWork)-(e.work-work))
		if credit == allowance && e.work > allowance {
			s.changePays.Store(true)
		}
		s.otherSteps += e.work - work
		s.considerSharing()
	}
	s.ensembleLosses += max(0, e.work-e.boardWork)
	if s.batches.grades.Load() > 0 {
		s.board.addUnordered(s.Grid, start, s.grade)
	}
	s.resetEnsembleMeters()
}

func (s *ascent) resetEnsembleMeters() {
	s.ensembleMeter = meter{s.grade, s.board.steps()}
	s.wasteMeter = meter{s.grade, s.board.wasted}
}

// considerSharing gives the upper half of the unclaimed grades to an idle core, if at
// the recent rate they cost far more than the board that it must fill first.
func (s *ascent) considerSharing() {
	fillSteps := int64(len(s.order)) // a generous estimate
	rate, ok := s.sharingMeter.read(s.grade, s.allSteps(), fillSteps)
	if !ok {
		return
	}
	half := s.batches.grades.Load() / 2
	if int64(rate*float64(half)) < 4*fillSteps || !s.reserveCore() {
		return
	}
	// The helper takes this ascent's place opposite whoever shares its grades.
	shared := s.batches.grades
	kept := shared.claim(int(half))
	s.batches.grades = newUnclaimed(kept)
	middle := s.grade + kept
	s.planner.risk /= 2
	risk := s.planner.risk
	s.start(func() int64 { return s.crew.ascend(middle, shared, risk) })
}

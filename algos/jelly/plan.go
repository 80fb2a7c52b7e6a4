package jelly

// A planner watches what searching costs, and says when elimination would be cheaper.
// It counts all effort in multiplications.

// stepCost is what one step of a flood costs, with its share of flipping the path.
const stepCost = 70

// A meter measures what recent searches have cost.
type meter struct {
	grade int // at the last reading
	steps int64
}

// read returns the steps for each grade since the last reading. There is no reading
// until they number at least enough, so that a single long search cannot mislead.
func (m *meter) read(grade int, steps, enough int64) (rate float64, ok bool) {
	if steps-m.steps < enough || grade == m.grade {
		return 0, false
	}
	rate = float64(steps-m.steps) / float64(grade-m.grade)
	*m = meter{grade, steps}
	return rate, true
}

// isSlow reports whether searches at this rate cost more than crossing the board twice.
func (b *board) isSlow(stepsPerGrade float64) bool { return stepsPerGrade >= float64(2*b.width) }

// A window is a stretch of grades that is worth eliminating.
type window struct {
	start, end int   // the grades after start, up to end
	repeats    int   // how many eliminations run; the costs below are for each
	budget     int64 // for the cells before the window
	searchCost int64 // of a grade: elimination gives up if it costs more
}

// A forecast says that k waiting cells will cost k + k²/sparsity a grade. The less
// cautious it is, the less may be staked on it.
type forecast struct {
	sparsity int64
	stake    float64 // as a multiple of the search work so far; a window may overrun it twofold
}

var forecasts = [...]forecast{
	{sparsity: 16, stake: 8},          // the waiting cells share one front
	{sparsity: 1024, stake: 1.0 / 16}, // they are spread over many
}

type planner struct {
	arrivals
	risk       float64 // what is left of maxRisk
	firstSteps int64   // the board's steps when this spell of searching began
	meter      meter
	lostStake  int64 // the stake on the last window that could not be started
}

// restart begins a new spell of searching.
func (p *planner) restart(grade int, steps int64) {
	p.firstSteps, p.meter, p.lostStake = steps, meter{grade, steps}, 0
}

// propose returns a window that starts at grade, if there is a good one. It only
// looks each time the search work has grown by a third, so it is cheap to ask.
func (p *planner) propose(grade int, steps int64) (window, bool) {
	spent := steps - p.firstSteps
	rate, ok := p.meter.read(grade, steps, spent/4+int64(len(p.order)/16))
	if !ok {
		return window{}, false
	}
	// Half of the risk is kept for later windows.
	repeats, chance := repeatsFor(len(p.order), p.risk/2)
	searchCost := int64(stepCost*rate) / int64(repeats)
	if searchCost < 4*cellCost { // below that, one slow stretch can pass for a corridor
		return window{}, false
	}
	for _, f := range forecasts {
		end, saving := p.bestEnd(grade, searchCost, f.sparsity)
		stake := min(saving/2, int64(f.stake*float64(stepCost*spent)))
		if stake > max(2*cellCost*int64(grade), 3*p.lostStake) {
			p.lostStake = stake // unless the window starts, and restart forgets it
			p.risk -= chance
			// Giving up near the end would lose the whole stake, so it may overrun.
			// And paths lengthen as a corridor grows, so searching would get dearer.
			return window{start: grade, end: end, repeats: repeats, budget: 2 * stake, searchCost: 2 * searchCost}, true
		}
	}
	return window{}, false
}

// bestEnd returns the end of the window that saves most over searching. A cell in the
// window waits from when its first neighbour arrives, so taking in one more cell
// widens the fronts over that whole stretch.
func (p *planner) bestEnd(start int, searchCost, sparsity int64) (end int, saving int64) {
	const stride = 64
	var waiting []int32 // at every stride-th grade from start
	var sum, squares int64
	for length := 1; start+length <= len(p.order); length++ {
		if length%stride == 1 {
			waiting = append(waiting, 0)
		}
		around := p.neighbourGrades(p.order[start+length-1])
		since := max(0, min(around[0], around[1], around[2], around[3])-start)
		for sample := (since + stride - 1) / stride; sample < len(waiting); sample++ {
			sum += stride
			squares += stride * int64(2*waiting[sample]+1)
			waiting[sample]++
		}
		saved := (searchCost-cellCost)*int64(length) - sum - squares/sparsity
		if saved > saving {
			end, saving = start+length, saved
		} else if saved < saving/2-stride*searchCost {
			break
		}
	}
	return end, saving
}

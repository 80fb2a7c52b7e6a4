package gotest

// activity counts glances at a process while its timer ran, by what its threads were doing.
type activity struct {
	glances int
	// idle is those at which no thread could run, and parallel those at which several could.
	idle, parallel int
}

func (a activity) plus(b activity) activity {
	return activity{a.glances + b.glances, a.idle + b.idle, a.parallel + b.parallel}
}

// waits reports whether the benchmark sleeps or blocks for long enough to matter.
func (a activity) waits() bool { return a.idle >= 5 && a.idle*100 > a.glances }

func (a activity) parallelShare() float64 { return float64(a.parallel) / float64(max(a.glances, 1)) }

func (a activity) idleShare() float64 { return float64(a.idle) / float64(max(a.glances, 1)) }

// differsFrom reports whether a long sample waited, or used several threads, far more than short ones did.
func (a activity) differsFrom(short activity) bool {
	return a.waits() && a.idleShare() > 4*short.idleShare() || a.parallelShare() > short.parallelShare()+0.25
}

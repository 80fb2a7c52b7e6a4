package problem

import "sync/atomic"

// Progress is how far a solve has come. The solver writes it, and any goroutine may
// read it meanwhile. A nil *Progress ignores what is written.
type Progress struct{ done, total atomic.Int64 }

// Start says how many units of work there are, none of them done.
func (p *Progress) Start(total int) {
	if p != nil {
		p.done.Store(0)
		p.total.Store(int64(total))
	}
}

// Advance counts more units as done.
func (p *Progress) Advance(units int) {
	if p != nil {
		p.done.Add(int64(units))
	}
}

// Read returns the units done and their total, which is 0 before the start. Units
// may differ in cost, so the fraction does not predict the time left.
func (p *Progress) Read() (done, total int64) { return p.done.Load(), p.total.Load() }

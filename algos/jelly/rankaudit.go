package jelly

// A rankAudit proves an elimination right without repeating it.
//
// Each pivot claims to take the product of a column and a row out of the matrix. The
// audit checks that the column and row avoid all cells used up before, and that their
// product is zero among the cells that came before the newest. If the products also
// add up to the whole matrix, then its rank after each arrival is the number of pivots
// so far. That sum is tested on one random number for each cell, its probe: multiplying
// by the probes on both sides turns every matrix into a single number (Freivalds' test).

import (
	"errors"
	"math/rand/v2"
)

type standing uint8

const (
	toCome standing = iota
	unused
	usedUp
)

// The methods that an elimination calls do nothing on a nil audit.
type rankAudit struct {
	arrivals
	end      int
	weight   weighting
	standing []standing
	probes   []residue
	balance  residue // what is left of the matrix, multiplied by the probes
	newest   int32
	pivots   int
	broken   bool // a step has broken a rule
}

func newRankAudit(a arrivals, end int, weight weighting) *rankAudit {
	probes := make([]residue, len(a.order))
	for u := range probes {
		probes[u] = rand.N[residue](prime)
	}
	return &rankAudit{arrivals: a, end: end, weight: weight, standing: make([]standing, len(a.order)), probes: probes}
}

func (r *rankAudit) require(rule bool) { r.broken = r.broken || !rule }

// arrive enters a cell's sides into the balance.
func (r *rankAudit) arrive(c cell) {
	if r == nil {
		return
	}
	u := r.place(c)
	r.require(r.standing[u] == toCome)
	r.standing[u], r.newest = unused, u
	for _, v := range r.neighbours(c) {
		if r.standing[v] == toCome && int(r.Entries[v]) <= r.end {
			r.balance = r.balance.plus(r.probes[u].times(r.weight(u, v)).times(r.probes[v]))
		}
	}
}

// pivot is called before the newest cell, of colour c, is used up with a partner.
func (r *rankAudit) pivot(f *front, c colour, line, partnerLine int) {
	if r == nil {
		return
	}
	u, partner, pivot := f.members[c][line].cell, f.members[c.other()][partnerLine].cell, *f.entry(c, line, partnerLine)
	r.require(u == r.newest && r.standing[u] == unused && r.standing[partner] == unused && !pivot.isZero())
	var own, partners residue
	for crossing, m := range f.members[c.other()] {
		r.require(r.standing[m.cell] != usedUp)
		own = own.plusProduct(r.probes[m.cell].factor(), *f.entry(c, line, crossing))
	}
	for crossing, m := range f.members[c] {
		entry := *f.entry(c, crossing, partnerLine)
		r.require(entry.isZero() || crossing == line || r.standing[m.cell] == toCome)
		partners = partners.plusProduct(r.probes[m.cell].factor(), entry)
	}
	r.balance = r.balance.plus(own.times(partners).times(pivot.inverse()).negated())
	r.standing[u], r.standing[partner] = usedUp, usedUp
	r.pivots++
}

// combine is called when a multiple of one free cell's line is added to another's.
// That changes no rank, and the balance holds if the probes make up for it.
func (r *rankAudit) combine(target int32, multiple residue, source int32) {
	if r == nil {
		return
	}
	r.require(target != source && r.standing[target] == unused && r.standing[source] == unused)
	r.probes[source] = r.probes[source].plus(multiple.times(r.probes[target]).negated())
}

// finish takes what is left in the fronts out of the balance, and gives the verdict.
func (r *rankAudit) finish(fs *fronts) error {
	seen := map[*front]bool{nil: true}
	for _, seats := range fs.seats {
		for _, s := range seats {
			if !seen[s.front] {
				seen[s.front] = true
				r.subtract(s.front)
			}
		}
	}
	if r.broken || !r.balance.isZero() {
		return errors.New("the pivots do not add up to the matrix")
	}
	return nil
}

func (r *rankAudit) subtract(f *front) {
	for line, b := range f.members[black] {
		for column, w := range f.members[white] {
			entry := f.row(line)[column]
			first, second := r.standing[b.cell], r.standing[w.cell]
			r.require(entry.isZero() || min(first, second) == toCome && max(first, second) != usedUp)
			r.balance = r.balance.plus(r.probes[b.cell].times(entry).times(r.probes[w.cell]).negated())
		}
	}
}

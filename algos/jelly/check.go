package jelly

import (
	"fmt"

	"github.com/algolab/algolab/algos/internal/square"
)

// Check returns nil if best is the answer for g. It takes no solver's word: it proves
// the number of pieces at every grade. The proof is a matching and a vertex cover of
// the same size. In corridors, where keeping those up to date is too slow, it is an
// audited elimination, which errs with a chance under 10⁻⁹.
func Check(g Grid, best []int) error {
	a, err := newArrivals(g)
	if err != nil {
		return err
	}
	p := newProver(a)
	if err := p.proveAll(); err != nil {
		return fmt.Errorf("the checker failed, so the answer is not checked: %w", err)
	}
	return square.FirstDifference(best, p.best, func(pieces int) string { return fmt.Sprintf("the best grade for %d pieces", pieces) })
}

// A prover finds the answer with an audit behind every grade. Only the audits'
// counts go into it.
type prover struct {
	arrivals
	board   *board
	audit   *boardAudit
	planner planner
	grade   int
	best    []int
}

func newProver(a arrivals) *prover {
	b := newBoard(a.N)
	return &prover{arrivals: a, board: b, audit: newBoardAudit(b), planner: planner{arrivals: a, risk: maxRisk}}
}

func (p *prover) proveAll() error {
	for p.grade < len(p.order) {
		if err := p.search(); err != nil {
			return err
		}
		if w, ok := p.planner.propose(p.grade, p.board.steps()); ok {
			if err := p.eliminate(w); err != nil {
				return err
			}
		}
	}
	return nil
}

// record notes the number of pieces at the next grade.
func (p *prover) record(pieces int) {
	p.grade++
	if pieces > len(p.best) {
		p.best = append(p.best, p.grade)
	}
}

func (p *prover) search() error {
	c := p.order[p.grade]
	p.board.add(c)
	p.audit.arrive(c)
	pieces, proved := p.audit.maximum()
	if !proved {
		return fmt.Errorf("at grade %d no vertex cover is as small as the matching", p.grade+1)
	}
	p.record(pieces)
	return nil
}

func (p *prover) eliminate(w window) error {
	all := newEliminations(p.arrivals, w, freshWeights)
	for _, e := range all {
		e.audit = newRankAudit(p.arrivals, w.end, e.weight)
	}
	auditedRank := func() (highest int) {
		for _, e := range all {
			highest = max(highest, e.audit.pivots)
		}
		return highest
	}
	if !all.addEarlier() {
		return nil
	}
	if rank := auditedRank(); rank != len(p.best) {
		return fmt.Errorf("at grade %d the rank is %d, but there are %d pieces", p.grade, rank, len(p.best))
	}
	for p.grade < w.end && all.affordable(p.grade-w.start) {
		all.add(p.order[p.grade])
		p.record(auditedRank())
	}
	for _, e := range all {
		if err := e.audit.finish(&e.fronts); err != nil {
			return fmt.Errorf("from grade %d to %d %w", w.start, p.grade, err)
		}
	}
	p.board.addUnordered(p.Grid, w.start, p.grade)
	for _, c := range p.order[w.start:p.grade] {
		p.audit.arrive(c)
	}
	if pieces, proved := p.audit.maximum(); !proved || pieces != len(p.best) {
		return fmt.Errorf("at grade %d no matching and vertex cover confirm the rank of %d", p.grade, len(p.best))
	}
	p.planner.restart(p.grade, p.board.steps())
	return nil
}

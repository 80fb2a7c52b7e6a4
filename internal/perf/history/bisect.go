package history

// A bisection splits a span at a commit in the middle, and compares only the first half.
// What the second half did follows from that and the whole. So each commit after the first
// costs at most one comparison, as in a plain scan, however many steps there are.
//
// A span that is the same is never split, which saves a comparison for each commit inside it.
// Only those savings are spent on measuring what is left in doubt, such as a second half.
//
// Nothing is reported before fresh samples confirm it, since the search picks its suspects from many comparisons.

import (
	"context"
	"fmt"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// A judge is one benchmark at every commit. Commits are indexes, the oldest first.
type judge interface {
	has(ctx context.Context, commit int) (bool, error)
	// identical reports whether two commits that have the benchmark are known to run the same thing.
	identical(from, to int) bool
	// compare and confirm both measure two commits, and return a row for each unit.
	compare(ctx context.Context, from, to int) ([]*verdict.Row, error)
	confirm(ctx context.Context, from, to int) ([]*verdict.Row, error)
	// found is told of each step, and unsettled of commits that are neither a step nor the same.
	found(step *verdict.Step)
	unsettled(row *verdict.Row, from, to int)
}

// Why a step is a range.
const (
	drift       = "a drift: no single commit accounts for it"
	notNarrowed = "the range could not be narrowed, as comparisons inside it were unsure; try a longer -time"
	endedEarly  = "not narrowed down or confirmed, as the search ended early"
)

// A bisection finds the steps of one benchmark. It goes span by span, so that several bisections can share their builds.
type bisection struct {
	judge
	root *span
	// pending is a stack of the spans to be looked at, with the oldest on top.
	pending []*span
	// spare is how many comparisons have been saved and not yet spent.
	spare int
	steps []*verdict.Step
}

// start compares the two ends.
func (b *bisection) start(ctx context.Context, from, to int) error {
	root, err := b.measure(ctx, from, to)
	if err != nil {
		return err
	}
	b.root, b.pending = root, []*span{root}
	return nil
}

// scan is called in place of start, for each two neighbours in turn.
func (b *bisection) scan(ctx context.Context, from, to int) error {
	next, err := b.measure(ctx, from, to)
	if err != nil {
		return err
	}
	if b.root == nil {
		b.root = next
	} else {
		parts := append(b.root.leaves(), next)
		b.root = &span{from: b.root.from, to: to, rows: totals(parts), inferred: true, parts: parts}
	}
	next.indivisible = true
	return b.confirmStep(ctx, next)
}

func (b *bisection) measure(ctx context.Context, from, to int) (*span, error) {
	if b.identical(from, to) {
		return &span{from: from, to: to}, nil
	}
	rows, err := b.compare(ctx, from, to)
	return &span{from: from, to: to, rows: gated(rows)}, err
}

// next returns the span that advance will look at, or nil.
func (b *bisection) next() *span {
	if len(b.pending) == 0 {
		return nil
	}
	return b.pending[len(b.pending)-1]
}

func (b *bisection) advance(ctx context.Context) error {
	s := b.next()
	b.pending = b.pending[:len(b.pending)-1]
	if s.inferred && b.spare > 0 && slices.ContainsFunc(s.rows, isUnsure) {
		if err := b.spendSpare(ctx, s); err != nil {
			return err
		}
	}
	switch {
	case s.isSame():
		b.spare += s.to - s.from - 1
	case slices.ContainsFunc(s.rows, isSuspect):
		return b.split(ctx, s)
	}
	return nil
}

// spendSpare replaces a span's rows by new measurements.
func (b *bisection) spendSpare(ctx context.Context, s *span) error {
	b.spare--
	rows, err := b.compare(ctx, s.from, s.to)
	if err == nil {
		s.rows, s.inferred = gated(rows), false
	}
	return err
}

func (b *bisection) split(ctx context.Context, s *span) error {
	middle, err := nearMiddle(s.from, s.to, func(commit int) (bool, error) { return b.has(ctx, commit) })
	if err != nil {
		return err
	}
	if middle < 0 {
		s.indivisible = true
		return b.confirmStep(ctx, s)
	}
	first, rest := &span{from: s.from, to: middle}, &span{from: middle, to: s.to}
	switch {
	case b.identical(first.from, first.to):
		rest.rows, rest.inferred = s.rows, s.inferred
		b.spare++
	case b.identical(rest.from, rest.to):
		first.rows, first.inferred = s.rows, s.inferred
		b.spare++
	default:
		if first, err = b.measure(ctx, first.from, first.to); err != nil {
			return err
		}
		rest.inferred = true
		for _, row := range s.rows {
			rest.rows = append(rest.rows, remainder(row, rowIn(first.rows, row.Unit)))
		}
	}
	s.parts = []*span{first, rest}
	b.pending = append(b.pending, rest, first)
	return nil
}

// nearMiddle returns a commit that will do, as near as there is to halfway between two others, or -1.
func nearMiddle(from, to int, willDo func(commit int) (bool, error)) (int, error) {
	halfway := (from + to) / 2
	for distance := range to - from {
		for _, commit := range []int{halfway - distance, halfway + distance + 1} {
			if commit <= from || commit >= to {
				continue
			}
			if ok, err := willDo(commit); ok || err != nil {
				return commit, err
			}
		}
	}
	return -1, nil
}

// confirmStep reports those suspects of an indivisible span that are borne out.
func (b *bisection) confirmStep(ctx context.Context, s *span) error {
	note := ""
	if s.to > s.from+1 {
		note = fmt.Sprintf("any of these %d commits, as all but the last were skipped", s.to-s.from)
	}
	for _, row := range s.rows {
		if !isSuspect(row) {
			continue
		}
		confirmed, err := b.isConfirmed(ctx, s, row)
		if err != nil {
			return err
		}
		if confirmed {
			b.report(s, row.Unit, note)
		}
	}
	return nil
}

// isConfirmed measures a span again, once for all its units.
func (b *bisection) isConfirmed(ctx context.Context, s *span, suspect *verdict.Row) (confirmed bool, err error) {
	if s.confirmation == nil {
		if s.confirmation, err = b.confirm(ctx, s.from, s.to); err != nil {
			return false, err
		}
	}
	row := rowIn(s.confirmation, suspect.Unit)
	return row != nil && isChange(row) && movesLike(row, suspect), nil
}

func (b *bisection) report(s *span, unit, note string) {
	step := &verdict.Step{Row: s.latest(unit), From: s.from, To: s.to, Note: note}
	step.Ungated = slices.DeleteFunc(slices.Clone(s.confirmation), func(row *verdict.Row) bool { return row.Gated || !isChange(row) })
	b.steps = append(b.steps, step)
	b.found(step)
}

// isExplained reports whether a step inside a span moves as a row does.
func (b *bisection) isExplained(s *span, change *verdict.Row) bool {
	return slices.ContainsFunc(b.steps, func(step *verdict.Step) bool {
		return s.from <= step.From && step.To <= s.to && movesLike(step.Row, change)
	})
}

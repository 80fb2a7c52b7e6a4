package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// finish reports the changes that no one commit was found to make, and what is left in doubt. Nothing may be pending.
func (b *bisection) finish(ctx context.Context) error {
	if b.root == nil {
		return nil
	}
	if err := b.reportRanges(ctx, b.root, nil); err != nil {
		return err
	}
	b.reportUnsettled()
	return nil
}

// reportRanges takes the narrowest spans first. But a change that both halves share is left to the whole, and so is among shared.
func (b *bisection) reportRanges(ctx context.Context, s *span, shared []*verdict.Row) error {
	if s.parts == nil {
		return nil
	}
	isShared := func(row *verdict.Row) bool {
		return slices.ContainsFunc(shared, func(other *verdict.Row) bool { return movesLike(row, other) })
	}
	// The two ends get a second look even if they are only suspect, as no wider span will.
	changes := slices.DeleteFunc(slices.Clone(s.rows), func(row *verdict.Row) bool {
		return isShared(row) || b.isExplained(s, row) || !isChange(row) && !(s == b.root && isSuspect(row))
	})
	for _, row := range changes {
		if s.parts[0].shows(row) && s.parts[1].shows(row) {
			shared = append(slices.Clip(shared), row)
		}
	}
	for _, part := range s.parts {
		if err := b.reportRanges(ctx, part, shared); err != nil {
			return err
		}
	}
	for _, row := range changes {
		if err := b.reportRange(ctx, s, row); err != nil {
			return err
		}
	}
	return nil
}

func (b *bisection) reportRange(ctx context.Context, s *span, change *verdict.Row) error {
	if b.isExplained(s, change) {
		return nil
	}
	confirmed, err := b.isConfirmed(ctx, s, change)
	if err != nil {
		return err
	}
	if !confirmed {
		if row := s.latest(change.Unit); row.Verdict != verdict.Same {
			b.unsettled(row, s.from, s.to)
		}
		return nil
	}
	if err := b.lookIntoUnsure(ctx, s, change); err != nil || b.isExplained(s, change) {
		return err
	}
	if slices.ContainsFunc(s.leaves(), func(leaf *span) bool { return !leaf.rulesOut(change) }) {
		b.report(s, change.Unit, notNarrowed)
	} else {
		b.report(s, change.Unit, drift)
	}
	return nil
}

// lookIntoUnsure spends what comparisons are left on the parts of a span that may hide its change, until a step explains it.
func (b *bisection) lookIntoUnsure(ctx context.Context, s *span, change *verdict.Row) (err error) {
	for err == nil && !b.isExplained(s, change) {
		switch leaf := b.likeliestUnsure(s, change); {
		case leaf == nil:
			return nil
		case leaf.indivisible:
			err = b.retry(ctx, leaf)
		default:
			err = b.split(ctx, leaf)
		}
		for err == nil && b.next() != nil {
			err = b.advance(ctx)
		}
	}
	return err
}

// likeliestUnsure returns the leaf that leans furthest the way of a change, of those that more can be learnt of, or nil.
func (b *bisection) likeliestUnsure(s *span, change *verdict.Row) *span {
	leaves := slices.DeleteFunc(s.leaves(), func(leaf *span) bool {
		if leaf.indivisible && (b.spare == 0 || leaf.retried || leaf.confirmation != nil) {
			return true
		}
		row := leaf.latest(change.Unit)
		return row == nil || !isUnsure(row)
	})
	if len(leaves) == 0 {
		return nil
	}
	byHarm := func(x, y *span) int { return cmp.Compare(x.latest(change.Unit).Harm(), y.latest(change.Unit).Harm()) }
	if change.Harm() > 0 {
		return slices.MaxFunc(leaves, byHarm)
	}
	return slices.MinFunc(leaves, byHarm)
}

func (b *bisection) retry(ctx context.Context, s *span) error {
	s.retried = true
	if err := b.spendSpare(ctx, s); err != nil {
		return err
	}
	return b.confirmStep(ctx, s)
}

// reportUnsettled keeps "no step" from being said of commits that could not be told apart. It joins neighbours.
func (b *bisection) reportUnsettled() {
	var runs []*verdict.Step
	for _, leaf := range b.root.leaves() {
		for _, first := range leaf.rows {
			row := leaf.latest(first.Unit)
			isReported := slices.ContainsFunc(b.steps, func(step *verdict.Step) bool {
				return step.Unit == row.Unit && step.From <= leaf.from && leaf.to <= step.To && (step.Row == row || step.Note == notNarrowed)
			})
			if row.Verdict == verdict.Same || isReported {
				continue
			}
			before := slices.IndexFunc(runs, func(run *verdict.Step) bool {
				return run.Unit == row.Unit && run.Verdict == row.Verdict && run.To == leaf.from
			})
			if before >= 0 {
				runs[before].To = leaf.to
			} else {
				runs = append(runs, &verdict.Step{Row: row, From: leaf.from, To: leaf.to})
			}
		}
	}
	for _, run := range runs {
		b.unsettled(run.Row, run.From, run.To)
	}
}

// abandon reports the narrowest spans that were measured to differ, for a search that cannot go on.
func (b *bisection) abandon(s *span) {
	if s == nil {
		return
	}
	for _, part := range s.parts {
		b.abandon(part)
	}
	for _, first := range s.rows {
		row := s.latest(first.Unit)
		isMeasured := !s.inferred || row != first
		if isMeasured && isChange(row) && !b.isExplained(s, row) {
			b.report(s, row.Unit, endedEarly)
		}
	}
}

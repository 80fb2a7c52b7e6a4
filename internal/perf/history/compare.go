package history

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/side"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// A contest is one benchmark in two binaries, whichever commits gave them.
type contest struct {
	subject
	old, new side.Fingerprint
}

// suspects returns the gated rows that seem to differ between two commits.
func (s *Search) suspects(ctx context.Context, what subject, from, to int) ([]*verdict.Row, error) {
	c := contest{what, s.builds[from].fingerprints[what], s.builds[to].fingerprints[what]}
	if c.old == c.new {
		s.copyValues(what, from, to)
		return nil, nil
	}
	if _, measured := s.known[c]; !measured {
		rows, err := s.compare(ctx, what, from, to)
		if err != nil {
			return nil, err
		}
		s.known[c] = rows
	}
	var suspects []*verdict.Row
	for _, row := range s.known[c] {
		s.addValues(what, row, from, to)
		switch {
		case !row.Gated || row.Verdict == verdict.Same:
		case isChange(row), row.Verdict == verdict.Unsure && row.Change != nil && math.Abs(row.Change.Value) > s.Gate.Threshold:
			suspects = append(suspects, row)
		default:
			s.noteUnsettled(row, from, to)
		}
	}
	return suspects, nil
}

// confirm measures two commits again, and returns the suspects that the fresh samples bear out.
// The search has picked them from many comparisons, so their first samples may have been lucky.
func (s *Search) confirm(ctx context.Context, what subject, from, to int, suspects []*verdict.Row, note string) ([]*verdict.Step, error) {
	if len(suspects) == 0 {
		return nil, nil
	}
	rows, err := s.compare(ctx, what, from, to)
	if err != nil {
		return stepsOf(suspects, from, to, "not confirmed, as the search ended early"), err
	}
	var confirmed []*verdict.Row
	for _, row := range rows {
		suspect := slices.IndexFunc(suspects, func(suspect *verdict.Row) bool { return suspect.Unit == row.Unit })
		switch {
		case suspect < 0 || row.Verdict == verdict.Same:
		case isChange(row) && isSameChange(row, suspects[suspect]):
			confirmed = append(confirmed, row)
		default:
			s.noteUnsettled(row, from, to)
		}
	}
	steps := stepsOf(confirmed, from, to, note)
	ungated := slices.DeleteFunc(rows, func(row *verdict.Row) bool { return row.Gated || !isChange(row) })
	for _, step := range steps {
		step.Ungated = ungated
	}
	return steps, nil
}

func (s *Search) compare(ctx context.Context, what subject, from, to int) ([]*verdict.Row, error) {
	s.comparisons++
	s.Plan.Progress.Printf("comparing %v with %v, %d apart, on %q", s.Commits[from], s.Commits[to], to-from, what.name)
	var sides [2]*side.Side
	for i, commit := range []int{from, to} {
		alone := *s.builds[commit].survey
		alone.Benchmarks, alone.Failures = []*gotest.Benchmark{s.builds[commit].benchmarks[what]}, nil
		sides[i] = &alone
	}
	prefix := fmt.Sprintf("%s/%03d-%v-%v.", ComparisonsFolder, s.comparisons, s.Commits[from], s.Commits[to])
	comparison, _, err := diff.Measure(ctx, s.Plan, s.Gate, sides, s.Out, prefix)
	if err != nil {
		return nil, err
	}
	return comparison.Rows, nil
}

func isChange(row *verdict.Row) bool {
	return row.Verdict == verdict.Worse || row.Verdict == verdict.Better
}

// isSameChange reports whether two rows of one benchmark are in one unit, and move the same way.
func isSameChange(a, b *verdict.Row) bool {
	return a.Unit == b.Unit && (a.Harm() > 0) == (b.Harm() > 0)
}

func stepsOf(rows []*verdict.Row, from, to int, note string) (steps []*verdict.Step) {
	for _, row := range rows {
		if isChange(row) {
			steps = append(steps, &verdict.Step{Row: row, From: from, To: to, Note: note})
		}
	}
	return steps
}

// doubt says why a step between two commits with nothing to measure in between cannot name one.
func (s *Search) doubt(from, to int) string {
	if to == from+1 {
		return ""
	}
	for commit := from + 1; commit < to; commit++ {
		if s.found.Commits[commit].Skipped == "" {
			s.found.Commits[commit].Skipped = "it lacks a benchmark"
		}
	}
	return fmt.Sprintf("any of these %d commits, as all but the last were skipped", to-from)
}

func (s *Search) addSteps(what subject, steps []*verdict.Step) {
	for _, step := range steps {
		words := []string{"lab", "diff", "-profile", "-old", s.Commits[step.From].String(), "-new", s.Commits[step.To].String(),
			"-bench", gotest.Pattern(what.name)}
		step.Command = shellquote.Join(slices.Concat(words, s.Flags, []string{what.pkg}, s.LastFlags)...)
		track := s.track(what, step.Unit)
		track.Steps = append(track.Steps, step)
	}
}

func (s *Search) track(what subject, unit string) *verdict.Track {
	for _, track := range s.found.Tracks {
		if track.Package == what.pkg && track.Name == what.name && track.Unit == unit {
			return track
		}
	}
	track := &verdict.Track{Package: what.pkg, Name: what.name, Unit: unit, Values: make([]*verdict.Estimate, len(s.Commits))}
	s.found.Tracks = append(s.found.Tracks, track)
	return track
}

// addValues places a commit by its ratio to an earlier one, which the machine's drift does not touch.
func (s *Search) addValues(what subject, row *verdict.Row, from, to int) {
	if row.Old == nil || row.New == nil {
		return
	}
	values := s.track(what, row.Unit).Values
	if values[from] == nil {
		values[from] = &verdict.Estimate{Value: *row.Old}
	}
	switch base := values[from].Value; {
	case values[to] != nil:
	case row.Change == nil || row.Change.Interval == nil || base == 0:
		values[to] = &verdict.Estimate{Value: *row.New}
	default:
		interval := &verdict.Interval{Low: base * (1 + row.Change.Interval.Low), High: base * (1 + row.Change.Interval.High)}
		values[to] = &verdict.Estimate{Value: base * (1 + row.Change.Value), Interval: interval}
	}
}

func (s *Search) copyValues(what subject, from, to int) {
	for _, track := range s.found.Tracks {
		if track.Package == what.pkg && track.Name == what.name && track.Values[to] == nil {
			track.Values[to] = track.Values[from]
		}
	}
	if from == 0 && to == len(s.Commits)-1 {
		s.note("%s has the same test binary at both ends.", what.pkg)
	}
}

func (s *Search) noteReach(what subject, from, to int) {
	if from > 0 || to < len(s.Commits)-1 {
		s.note("%s runs only from %v to %v, so a change outside those would not show.", what.name, s.Commits[from], s.Commits[to])
	}
}

// noteUnsettled keeps "no step" from being said of commits that could not be told apart.
func (s *Search) noteUnsettled(row *verdict.Row, from, to int) {
	reason := cmp.Or(row.Note, "two measurements disagree")
	s.note("%s in %s is %s between %v and %v: %s.", row.Name, row.Unit, row.Verdict, s.Commits[from], s.Commits[to], reason)
}

func (s *Search) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.found.Notes, note) {
		s.found.Notes = append(s.found.Notes, note)
	}
}

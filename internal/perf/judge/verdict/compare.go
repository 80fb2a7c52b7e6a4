package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/pair"
)

// A Comparison is the verdicts on new results against old ones.
type Comparison struct {
	Gate Gate
	// Rows are in the order first seen, with a benchmark's units together.
	Rows     []*Row
	Failures []results.Failure
	// Notes are what a reader should know before trusting the rows.
	Notes []string
	// Warnings are the sides' notes on benchmarks that a reader must know of.
	Warnings []results.Note
	// Unmeasured are the benchmarks that the run ended before, and Records the other notes that are no warnings.
	Unmeasured, Records []results.Note
	// Built says how each side was built, where its file does.
	Built pair.Of[string]
}

// Compare judges every unit of every benchmark.
func Compare(old, fresh *results.File, gate Gate) *Comparison {
	c := &Comparison{Gate: gate, Failures: slices.Concat(old.Failures, fresh.Failures), Notes: slices.Concat(old.Warnings, fresh.Warnings)}
	shown := map[results.ID]bool{}
	sides := pair.Of[*side]{Old: newSide(old, shown), New: newSide(fresh, shown)}
	c.collectNotes(old, fresh)
	matches := matchUp(old, fresh)
	unmeasured := map[results.ID]bool{}
	for _, note := range c.Unmeasured {
		unmeasured[note.ID] = true
	}
	for _, m := range matches {
		if m.old != nil && m.new != nil || !unmeasured[m.either().ID()] { // or it would look added or removed
			c.addRows(m, sides)
		}
	}
	c.addUnmeasuredFailures("new", sides.New)
	c.addUnmeasuredFailures("old", sides.Old)
	c.addOldOnly(sides)
	c.decide()
	c.distrust()
	c.distrustSavings()
	c.judgeTimeouts()
	c.noteUncounted()
	c.dropUnusedAcceptances()
	c.nameRows(matches)
	c.addNotes(matches)
	return c
}

// A side is a file with its failures indexed.
type side struct {
	*results.File
	byName map[string][]int
	// crashes has, for each package, a failure that may have kept its benchmarks from running.
	crashes map[string]int
	// shown has the failures, of either side, that have a row.
	shown map[results.ID]bool
	skips []results.Note
}

func newSide(f *results.File, shown map[results.ID]bool) *side {
	s := &side{File: f, byName: map[string][]int{}, crashes: map[string]int{}, shown: shown}
	s.skips = slices.DeleteFunc(slices.Clone(f.Notes), func(n results.Note) bool { return n.Kind != results.Skipped })
	for i, failure := range slices.Backward(f.Failures) {
		s.byName[failure.Name] = append(s.byName[failure.Name], i)
		s.crashes[failure.Package], s.crashes[anyPackage] = i, i
	}
	return s
}

// anyPackage is no import path.
const anyPackage = " "

// failure returns why a benchmark failed on this side, or "". One that is missing beside a failure counts as failed.
func (s *side) failure(b *results.Benchmark, missing bool) string {
	for _, i := range slices.Concat(s.byName[b.FullName()], s.byName[b.Name]) {
		if f := s.Failures[i]; f.Names(b) {
			s.shown[f.ID()] = true
			return f.Reason
		}
	}
	for _, pkg := range []string{cmp.Or(b.Package, anyPackage), ""} {
		if i, found := s.crashes[pkg]; found && missing {
			return "not reached, as the run failed: " + s.Failures[i].Reason
		}
	}
	return ""
}

func (c *Comparison) addRows(m match, sides pair.Of[*side]) {
	b := m.either()
	skip, skipped := sides.New.skipOf(b.ID())
	skipped = skipped && m.new == nil
	failure := cmp.Or(labelled("new", sides.New.failure(b, m.new == nil && !skipped)), labelled("old", sides.Old.failure(b, m.old == nil)))
	for _, unit := range m.units() {
		row := &Row{
			Package: b.Package, Name: b.Name, Benchmark: b.FullName(), Config: m.config, Method: b.Method,
			Unit: unit, Meaning: results.MeaningOf(unit, sides.New.File, sides.Old.File), Rule: c.Gate.RuleFor(results.ID{Package: b.Package, Name: b.Name}, unit),
		}
		row.Samples = m.samples(unit)
		if len(row.Samples.Base) > 0 && len(row.Samples.Other) > 0 && failure == "" {
			row.measure(Alpha)
		} else {
			c.describeOneSided(row, m)
		}
		switch {
		case failure != "":
			row.Verdict, row.Note, row.Unjudged = Failed, failure, false
		case skipped:
			row.Verdict, row.Note = Skipped, skip
		}
		c.Rows = append(c.Rows, row)
	}
}

func labelled(side, failure string) string {
	if failure == "" {
		return ""
	}
	return side + ": " + failure
}

func (m match) units() (units []string) {
	for _, b := range []*results.Benchmark{m.old, m.new} {
		if b == nil {
			continue
		}
		for _, unit := range b.Units {
			if !slices.Contains(units, unit) {
				units = append(units, unit)
			}
		}
	}
	if len(units) == 0 {
		return []string{results.Time}
	}
	if units[0] == results.Statements { // it is taken first, and read last
		return append(units[1:], units[0])
	}
	return units
}

func (m match) samples(unit string) Samples {
	switch {
	case m.old == nil:
		return Samples{Other: m.new.Samples[unit]}
	case m.new == nil:
		return Samples{Base: m.old.Samples[unit]}
	}
	return SamplesOf(m.old, m.new, unit)
}

func (c *Comparison) describeOneSided(row *Row, m match) {
	row.Verdict = Removed
	if len(row.Samples.Base) > 0 {
		row.Old = new(rounded(Mean(row.Samples.Base).Value))
	}
	if len(row.Samples.Other) > 0 {
		row.Verdict, row.New = Added, new(rounded(Mean(row.Samples.Other).Value))
	}
	switch {
	case len(m.conflictingKeys) > 0:
		row.Unjudged = true
		row.Note = "the other side has it under another configuration; -ignore " + strings.Join(m.conflictingKeys, ",") + " compares them"
	case m.old != nil && m.new != nil:
		// A new metric is no reason to stop, unless the gate was told to watch it.
		row.Unjudged = row.Verdict == Removed || slices.Contains(c.Gate.Units, row.Unit)
		row.Note = "only one side reports " + row.Unit
	}
}

// addUnmeasuredFailures adds a row for each benchmark that failed before it had a result on either side.
func (c *Comparison) addUnmeasuredFailures(label string, s *side) {
	for _, f := range s.Failures {
		name := f.ID()
		if f.Name == "" || s.shown[name] {
			continue
		}
		s.shown[name] = true
		c.Rows = append(c.Rows, &Row{
			Package: f.Package, Name: f.Name, Benchmark: f.Name, Unit: results.Time,
			Rule: c.Gate.RuleFor(f.ID(), results.Time), Verdict: Failed, Note: labelled(label, f.Reason),
		})
	}
}

// decide corrects the gated rows for their number, and the others for theirs.
func (c *Comparison) decide() {
	for _, gated := range []bool{true, false} {
		var family []*Row
		var p []float64
		for _, row := range c.Rows {
			switch {
			case row.Verdict != "" || row.Gated != gated:
			case row.noisy:
				family, p = append(family, row), append(p, row.p)
			default:
				row.decide(row.p == 0)
			}
		}
		for i, corrected := range holm(p) {
			family[i].decide(corrected <= Alpha)
		}
	}
}

// nameRows puts the GOMAXPROCS suffix back where it tells rows apart.
func (c *Comparison) nameRows(matches []match) {
	if slices.ContainsFunc(matches, func(m match) bool { return m.either().Procs != matches[0].either().Procs }) {
		for _, row := range c.Rows {
			row.Name = row.Benchmark
		}
	}
}

func (c *Comparison) addNotes(matches []match) {
	first := slices.IndexFunc(matches, func(m match) bool { return m.old != nil && m.new != nil })
	if first < 0 {
		return
	}
	c.Notes = append(c.Notes, provenanceNotes(matches[first])...)
	if slices.ContainsFunc(matches, func(m match) bool { return m.old != nil && m.new != nil && !results.SameClock(m.old, m.new) }) {
		c.Notes = append(c.Notes, results.MixedClocks)
	}
	if slices.ContainsFunc(c.Rows, func(r *Row) bool { return r.Unit == results.Time && r.Change != nil && !r.Samples.Paired }) {
		c.Notes = append(c.Notes, "The two sides were not measured together, so the machine may have drifted between them. lab diff measures both at once.")
	}
}

func (c *Comparison) dropUnusedAcceptances() {
	for _, row := range c.Rows {
		if row.Verdict != Worse && row.Verdict != Skipped && row.Verdict != Unsure {
			row.Accepted = ""
		}
	}
}

package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/pair"
)

// collectNotes takes a warning that both sides have only once, as the new side has it.
func (c *Comparison) collectNotes(old, fresh *results.File) {
	warned := map[results.Note]bool{}
	for _, file := range []*results.File{fresh, old} {
		for _, note := range file.Notes {
			subject := note
			if note.Name != "" {
				subject.Text = ""
			}
			switch {
			case note.Kind == results.Built && file == old:
				c.Built.Old = note.Text
			case note.Kind == results.Built:
				c.Built.New = note.Text
			case warned[subject]:
			case note.Kind == results.Unmeasured:
				c.Unmeasured = append(c.Unmeasured, note)
			case note.Kind == results.Skipped && file == old: // it is added, or skipped on both
			case note.Kind.IsWarning():
				c.Warnings = append(c.Warnings, note)
			default:
				c.Records = append(c.Records, note)
			}
			warned[subject] = true
		}
	}
	if c.Built.Old != c.Built.New && !slices.Contains(c.Built.Both(), "") {
		c.Notes = append(c.Notes, fmt.Sprintf("OLD was built with %s. NEW was built with %s.", c.Built.Old, c.Built.New))
	}
}

// skipOf returns why the side skipped a benchmark, or one of its parents.
func (s *side) skipOf(id results.ID) (why string, skipped bool) {
	for _, note := range s.skips {
		bare, suffix := results.CutProcs(note.Name)
		isParent := strings.HasPrefix(id.Name, note.Name+"/") ||
			strings.HasPrefix(id.Name, bare+"/") && strings.HasSuffix(id.Name, suffix)
		if note.Package == id.Package && (note.Name == id.Name || isParent) {
			return strings.TrimSuffix("it now skips itself: "+note.Text, ": "), true
		}
	}
	return "", false
}

// addOldOnly adds a row, without figures, for each benchmark that the old side's own tests run and the new side's do not.
// It is in a gated unit, if there is one.
func (c *Comparison) addOldOnly(sides pair.Of[*side]) {
	for _, note := range sides.Old.Notes {
		if note.Kind != results.OldOnly {
			continue
		}
		// The note's text is the name without its suffix.
		row := &Row{Package: note.Package, Name: note.Text, Benchmark: note.Name, Unit: results.Time, Verdict: Removed}
		for _, unit := range append([]string{results.Time}, c.Gate.Units...) {
			if rule := c.Gate.RuleFor(results.ID{Package: note.Package, Name: note.Text}, unit); rule.Gated && !row.Gated {
				row.Unit, row.Rule = unit, rule
			}
		}
		if why, skipped := sides.New.skipOf(note.ID); skipped {
			row.Verdict, row.Note = Skipped, why
		}
		c.Rows = append(c.Rows, row)
	}
}

// Warned returns the benchmarks that have a warning of some kind, with its text.
func (c *Comparison) Warned(kind results.NoteKind) map[results.ID]string {
	warned := map[results.ID]string{}
	for _, warning := range c.Warnings {
		if warning.Kind == kind {
			warned[warning.ID] = warning.Text
		}
	}
	return warned
}

// distrust takes back the good verdicts on benchmarks that do not measure what they seem to.
func (c *Comparison) distrust() {
	for _, kind := range []results.NoteKind{results.Dependent, results.Dead} {
		warned := c.Warned(kind)
		for _, row := range c.Rows {
			_, found := warned[row.ID()]
			if found && slices.Contains([]Verdict{Same, NotWorse, Better, Unsure}, row.Verdict) {
				row.Verdict, row.distrusted = Unsure, true
				row.Note = fmt.Sprintf("the benchmark is %s, so its figures prove nothing", kind)
			}
		}
	}
}

// noteUncounted says on a count's own row what it cannot see.
func (c *Comparison) noteUncounted() {
	uncounted := c.Warned(results.Uncounted)
	for _, row := range c.Rows {
		if text, found := uncounted[row.ID()]; found && row.Unit == results.Statements && !row.Unjudged && !row.distrusted {
			row.Note = text
		}
	}
}

// judgeTimeouts calls the time worse where the new side was far too slow to give one. Its other units are unknown, and have no row.
func (c *Comparison) judgeTimeouts() {
	timedOut := c.Warned(results.TimedOut)
	c.Rows = slices.DeleteFunc(c.Rows, func(row *Row) bool { return timedOut[row.ID()] != "" && row.Unit != results.Time })
	for _, row := range c.Rows {
		// No gate may pass a benchmark whose gated figures are unknown.
		if text := timedOut[row.ID()]; text != "" {
			row.Verdict, row.Note, row.Gated = Worse, text, true
		}
	}
}

// distrustSavings takes back the gains of a benchmark whose own rate fell while its time did not rise. It runs for a fixed time, and got less done.
func (c *Comparison) distrustSavings() {
	slower, lessDone := map[results.ID]bool{}, map[results.ID]string{}
	for _, row := range c.Rows {
		if row.Verdict == Worse && isOwnRate(row.Unit) {
			lessDone[row.ID()] = row.Unit
		}
		slower[row.ID()] = slower[row.ID()] || row.Unit == results.Time && row.Harm() > row.Threshold
	}
	for _, row := range c.Rows {
		if rate := lessDone[row.ID()]; rate != "" && !slower[row.ID()] && row.Verdict == Better && strings.HasSuffix(row.Unit, "/op") {
			row.Verdict, row.Note = Unsure, "an operation may only get less done, as "+rate+" fell"
		}
	}
}

package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
)

// extraWork is what one function adds, or saves if that is negative.
type extraWork struct {
	function           *declaration
	statements, allocs float64
	// call is the line of an edited function that leads to it, or nil.
	call *line
}

// workFindings has one for each edited function that leads to more statements, in itself and in what it calls.
// Savings are set against them, so work that only went from one function to another is no news.
func (c comparison) workFindings() (findings []*finding) {
	var byOrigin ordered.Map[*declaration, []extraWork]
	for _, d := range slices.Concat(c.more.declarations, c.less.declarations) {
		// A function is traced on the side where it does more.
		w := extraWork{function: d, statements: d.statements() - d.counterpart.statements(), allocs: repeatedAllocations(d)}
		if w.statements <= 0 {
			continue
		}
		origin := d
		if !d.isChanged() {
			w.call = callFromEdit(d, map[*declaration]bool{})
		}
		if w.call != nil {
			origin = w.call.in
		}
		if d.program == c.less {
			w.statements, w.allocs = -w.statements, -w.allocs
			origin = cmp.Or(origin.counterpart, origin)
		}
		ordered.Append(&byOrigin, origin, w)
	}
	for _, origin := range byOrigin.Keys {
		if f := c.workFinding(origin, byOrigin.Get(origin)); f != nil {
			findings = append(findings, f)
		}
	}
	return findings
}

// isChanged reports whether both sides have the function, and it or something that it names was edited.
func (d *declaration) isChanged() bool { return d.counterpart != nil && d.lines[0].likelyEdit() != nil }

// callFromEdit goes up through the callers, those that call more often first, to a line of a changed function. It may return nil.
func callFromEdit(d *declaration, seen map[*declaration]bool) *line {
	seen[d] = true
	calls := slices.DeleteFunc(slices.Clone(d.mentionedOn), func(l *line) bool { return l.runs() == 0 })
	slices.SortStableFunc(calls, func(a, b *line) int {
		return cmp.Or(cmp.Compare(b.extraRuns(), a.extraRuns()), trueFirst(a.isEdited, b.isEdited))
	})
	for _, call := range calls {
		if call.in.isChanged() {
			return call
		}
		if !seen[call.in] {
			if found := callFromEdit(call.in, seen); found != nil {
				return found
			}
		}
	}
	return nil
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// repeatedAllocations is how many more an operation makes on lines that allocate on both sides.
func repeatedAllocations(d *declaration) (allocs float64) {
	for _, l := range d.lines {
		allocs += float64(min(len(l.allocations()), len(l.counterpart.allocations()))) * l.extraRuns()
	}
	return allocs
}

// workFinding is nil if the work adds up to no more than the counts vary by.
func (c comparison) workFinding(origin *declaration, work []extraWork) *finding {
	f := &finding{kind: verdict.Work, functions: []*declaration{origin}}
	var own float64
	for _, w := range work {
		f.statements += w.statements
		f.allocs += w.allocs
		f.functions = append(f.functions, w.function)
		if w.function == origin {
			own = w.statements
		}
	}
	const rounding = 1e-6
	if f.statements <= max(c.more.spread, c.less.spread, rounding) {
		return nil
	}
	f.cost = f.statements
	heaviest := slices.MaxFunc(work, func(a, b extraWork) int { return cmp.Compare(a.statements, b.statements) })
	busiest := slices.MaxFunc(heaviest.function.lines, func(a, b *line) int {
		return cmp.Compare(a.counted.Runs-a.counterpart.runs(), b.counted.Runs-b.counterpart.runs())
	})
	f.line, f.edit = busiest, cmp.Or(heaviest.call, busiest).likelyEdit()
	f.edit = cmp.Or(f.edit, c.more.onlyEditThatRuns())
	amount := c.moreOrFewer(f.statements, "statement")
	if heaviest.call != nil && (own > 0 || !heaviest.function.file.inRepository) {
		f.line = heaviest.call
		f.text = fmt.Sprintf("%s and what it calls run %s an operation, above all in %s. %s",
			origin.name, amount, heaviest.function.qualifiedName(), describeRuns(f.line))
		return f
	}
	subject := heaviest.function.name + " runs"
	if math.Abs(f.statements-heaviest.statements) > rounding {
		subject = heaviest.function.name + " and the code around it run"
	}
	f.text = fmt.Sprintf("%s %s an operation. %s", subject, amount, describeRuns(f.line))
	return f
}

func describeRuns(l *line) string {
	old, now := l.counterpart.runs(), l.runs()
	if l.in.program.isOld {
		old, now = now, old
	}
	switch {
	case l.counterpart == nil && l.in.program.isOld:
		return fmt.Sprintf("The line at %s is gone, and ran %s.", l.place(), times(old))
	case l.counterpart == nil:
		return fmt.Sprintf("The line at %s is new, and runs %s.", l.place(), times(now))
	case old == now:
		return fmt.Sprintf("The line at %s runs %s.", l.place(), times(now))
	case old < now:
		return fmt.Sprintf("The line at %s runs %s, up from %s.", l.place(), times(now), number(old))
	}
	return fmt.Sprintf("The line at %s runs %s, down from %s.", l.place(), times(now), number(old))
}

package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// A decision is a choice that the compiler made, with its line.
type decision struct {
	compiled.Decision
	line *line
}

// runs is how often an operation meets it. A range loop evaluates its head once, but has new variables in each iteration.
func (d decision) runs() float64 {
	if d.Kind == compiled.MovedToHeap && d.line.rangeBody != nil {
		return d.line.rangeBody.runs()
	}
	return d.line.runs()
}

// allocations leaves appends to the profile, since most find room.
func (l *line) allocations() []compiled.Decision {
	return slices.DeleteFunc(l.decided(compiled.MovedToHeap, compiled.EscapesToHeap), func(d compiled.Decision) bool {
		return d.IsOfLiteral() || d.Subject == "append"
	})
}

func (l *line) boundsChecks() []compiled.Decision { return l.decided(compiled.BoundsCheck) }

// extraDecisions returns the decisions of one sort that the cheaper side lacks, on lines that run.
func (c comparison) extraDecisions(of func(*line) []compiled.Decision) []decision {
	extra, lacking := c.more.ownDecisions(of), c.less.ownDecisions(of)
	// One that went with its code into another line or function is no news.
	extra = slices.DeleteFunc(extra, func(d decision) bool {
		i := slices.IndexFunc(lacking, d.isRewriteOf)
		if i >= 0 {
			lacking = slices.Delete(lacking, i, i+1)
		}
		return i >= 0
	})
	// The compiler repeats a function's decisions wherever it inlines it.
	hasExtra := map[*declaration]bool{}
	for _, d := range extra {
		hasExtra[d.line.in] = true
	}
	return slices.DeleteFunc(extra, func(d decision) bool {
		return slices.ContainsFunc(d.inlinedHere(), func(callee *declaration) bool {
			isNewlyInlined := d.line.counterpart != nil && !d.line.isEdited && !d.line.counterpart.inlines(callee)
			return hasExtra[callee] || isNewlyInlined
		})
	})
}

// ownDecisions returns those on lines that run which the line's counterpart lacks.
func (p *program) ownDecisions(of func(*line) []compiled.Decision) (own []decision) {
	for _, function := range p.declarations {
		for _, l := range function.lines {
			if l.runs() == 0 {
				continue
			}
			others := of(l.counterpart)
			for _, d := range of(l) {
				if i := slices.IndexFunc(others, func(other compiled.Decision) bool { return isAlike(d, other) }); i >= 0 {
					others = slices.Delete(others, i, i+1)
				} else {
					own = append(own, decision{d, l})
				}
			}
		}
	}
	return own
}

// temporary matches the names that the compiler numbers, and so renumbers after an edit.
var temporary = regexp.MustCompile(`(autotmp_|~r|\.func)\d+`)

func isAlike(a, b compiled.Decision) bool {
	return a.Reason == b.Reason && temporary.ReplaceAllString(a.Subject, "") == temporary.ReplaceAllString(b.Subject, "")
}

func (d decision) isRewriteOf(other decision) bool {
	runs, otherRuns := d.line.runs(), other.line.runs()
	runsAlike := runs < 2*otherRuns && otherRuns < 2*runs
	return d.line.isEdited && other.line.isEdited && runsAlike && isAlike(d.Decision, other.Decision)
}

// inlinedHere returns the functions from whose inlined code the decision may come.
func (d decision) inlinedHere() (callees []*declaration) {
	for _, call := range d.line.decided(compiled.CallInlined) {
		if call.Column != d.Column {
			continue
		}
		// The line does not name those that its callees inline in turn.
		subject := compiled.WithoutTypeArguments(call.Subject)
		method := subject[strings.LastIndexByte(subject, '.')+1:]
		functions := d.line.in.program.functions
		for _, function := range slices.Concat(functions[method], functions[subject], functions[d.line.in.pkg+"."+subject]) {
			if function.isSubjectOf(call) {
				callees = append(callees, function)
			}
		}
	}
	return callees
}

// boundsFindings has one for each function with more checks.
func (c comparison) boundsFindings() (findings []*finding) {
	var byFunction ordered.Map[*declaration, []decision]
	for _, d := range c.extraDecisions((*line).boundsChecks) {
		ordered.Append(&byFunction, d.line.in, d)
	}
	for _, function := range byFunction.Keys {
		checks := byFunction.Get(function)
		busiest := slices.MaxFunc(checks, func(a, b decision) int { return cmp.Compare(a.line.runs(), b.line.runs()) }).line
		var runs float64
		for _, check := range checks {
			runs += check.line.runs()
		}
		text := fmt.Sprintf("%s %s has a bounds check at %s", function.name, c.either("now", "no longer"), busiest.place())
		if len(checks) > 1 {
			text += fmt.Sprintf(", %s %d more", c.either("and", "nor"), len(checks)-1)
		}
		if c.more.isCounted {
			text += fmt.Sprintf(": %s an operation", c.moreOrFewer(runs, "check"))
		}
		findings = append(findings, &finding{
			kind: verdict.Bounds, line: busiest, edit: busiest.likelyEdit(), functions: []*declaration{function}, cost: runs * boundsCheckCost, text: text + ".",
		})
	}
	return findings
}

// escapeFindings has one for each variable or value that is on the heap on the dearer side alone.
func (c comparison) escapeFindings() (findings []*finding) {
	for _, d := range c.extraDecisions((*line).allocations) {
		l := d.line
		// What replaces another allocation has only changed its size.
		if d.Kind == compiled.EscapesToHeap && l.counterpart.runs() > 0 && len(l.counterpart.allocations()) >= len(l.allocations()) {
			continue
		}
		f := &finding{kind: verdict.Escape, line: l, functions: []*declaration{l.in}, allocs: d.runs(), cost: d.runs() * allocationCost}
		verb := c.either("now escapes", "no longer escapes")
		if l.isEdited && d.Kind == compiled.EscapesToHeap {
			verb = c.either("escapes", "escaped")
		}
		f.text = fmt.Sprintf("%s in %s %s to the heap (%s)", d.describeSubject(), l.in.name, verb, l.place())
		if c.more.isCounted {
			f.text += fmt.Sprintf(", %s an operation", times(d.runs()))
		}
		f.text += "."
		f.edit, f.isCertain = editOnFlow(d, map[*declaration]bool{})
		f.edit = cmp.Or(f.edit, l.likelyEdit())
		findings = append(findings, f)
	}
	return findings
}

// describeSubject names the call in place of a long expression that only inlining put on the line.
func (d decision) describeSubject() string {
	for _, callee := range d.inlinedHere() {
		if shortened(d.Subject) != d.Subject && slices.Contains(d.line.callees, callee) {
			return "A value from " + callee.qualifiedName()
		}
	}
	return shortened(d.Subject)
}

// editOnFlow follows a value on its way to the heap, into the functions whose parameters leak on this side alone.
// It returns the last edited line on the way, or nil, and whether the compiler itself names that line.
func editOnFlow(d decision, seen map[*declaration]bool) (edit *line, isCertain bool) {
	for _, s := range slices.Backward(d.Flow) {
		l := d.line.in.program.lines[position{s.File, s.Line}]
		if l == nil {
			continue
		}
		for _, callee := range l.callees {
			if seen[callee] || callee.counterpart == nil {
				continue
			}
			seen[callee] = true
			for _, leak := range extraLeaks(callee) {
				if edit, isCertain := editOnFlow(leak, seen); edit != nil {
					return edit, isCertain
				}
				if edit := leak.line.likelyEdit(); edit != nil {
					return edit, false
				}
			}
		}
		if l.isEdited {
			return l, true
		}
	}
	return nil, false
}

// extraLeaks returns the function's parameters that leak in a way that its counterpart's do not.
func extraLeaks(function *declaration) (leaks []decision) {
	for _, l := range function.lines {
		for _, leak := range l.decided(compiled.LeakingParameter) {
			if !slices.ContainsFunc(l.counterpart.decided(compiled.LeakingParameter), func(other compiled.Decision) bool { return isAlike(leak, other) }) {
				leaks = append(leaks, decision{leak, l})
			}
		}
	}
	return leaks
}

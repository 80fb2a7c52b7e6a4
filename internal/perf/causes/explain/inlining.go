package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// inliningFindings has one for each function that is called where the other side has it inlined.
func (c comparison) inliningFindings() (findings []*finding) {
	for _, d := range c.more.declarations {
		if calls := callsNotInlined(d); len(calls) > 0 {
			findings = append(findings, c.inliningFinding(d, calls))
		}
	}
	// A function that grew takes its callers over the budget with it, and so explains their cost too.
	for _, root := range findings {
		for _, f := range findings {
			if f.edit != nil && f.edit.in == root.line.in && f != root {
				root.cost += f.cost
			}
		}
	}
	return findings
}

// callsNotInlined returns the lines that run and inline a function on the other side alone.
func callsNotInlined(d *declaration) (calls []*line) {
	if d.counterpart == nil || d.calls() == 0 {
		return nil
	}
	for _, l := range d.mentionedOn {
		if l.runs() > 0 && l.counterpart.inlines(d) && !l.inlines(d) {
			calls = append(calls, l)
		}
	}
	return calls
}

func (l *line) inlines(d *declaration) bool {
	return slices.ContainsFunc(l.decided(compiled.CallInlined), d.isSubjectOf)
}

func (d *declaration) isSubjectOf(decision compiled.Decision) bool {
	subject := compiled.WithoutTypeArguments(decision.Subject)
	return subject == d.name || subject == d.qualifiedName()
}

// inlinability returns the compiler's decision on the function, which is empty if it gave none.
func (d *declaration) inlinability() compiled.Decision {
	decisions := d.lines[0].decided(compiled.CanInline, compiled.CannotInline)
	if i := slices.IndexFunc(decisions, d.isSubjectOf); i >= 0 {
		return decisions[i]
	}
	return compiled.Decision{}
}

func (c comparison) inliningFinding(d *declaration, calls []*line) *finding {
	f := &finding{kind: verdict.Inlining, line: d.lines[0], functions: []*declaration{d}}
	var runs float64
	for _, call := range calls {
		runs += call.runs()
		f.functions = append(f.functions, call.in)
	}
	runs = min(runs, d.calls())
	busiest := slices.MaxFunc(calls, func(a, b *line) int { return cmp.Compare(a.runs(), b.runs()) })
	f.text = fmt.Sprintf("%s is %s inlined (%s): %s.", d.name, c.either("no longer", "now"), f.line.place(), c.whyNotInlined(d, busiest))
	if c.more.isCounted {
		f.text += fmt.Sprintf(" Called %s an operation, from %s%s.", times(runs), busiest.place(), andOthers(len(calls)-1, "line"))
	}
	// What an inlined function returns can stay on its caller's stack.
	for _, l := range d.lines {
		for _, allocation := range l.allocations() {
			isSame := func(other compiled.Decision) bool { return other.Subject == allocation.Subject }
			if l.runs() > 0 && slices.ContainsFunc(l.counterpart.allocations(), isSame) && !slices.ContainsFunc(busiest.counterpart.allocations(), isSame) {
				f.allocs += l.runs() * runs / d.calls()
				f.text += fmt.Sprintf(" So %s (%s) %s goes to the heap.", shortened(allocation.Subject), l.place(), c.either("now", "no longer"))
			}
		}
	}
	f.cost = runs*callCost + f.allocs*allocationCost
	if d.lines[0].nearestEdit() == nil {
		f.edit = editInCallees(d, map[*declaration]bool{})
	}
	if busiest.callsIndirectly {
		f.edit = cmp.Or(busiest.likelyEdit(), f.edit)
	}
	return f
}

// editInCallees follows the callees whose cost changed down to an edit, which may be nil.
func editInCallees(d *declaration, seen map[*declaration]bool) *line {
	seen[d] = true
	if edit := d.lines[0].nearestEdit(); edit != nil {
		return edit
	}
	for _, l := range d.lines {
		for _, callee := range l.callees {
			if seen[callee] || callee.counterpart == nil || callee.inlinability().Cost == callee.counterpart.inlinability().Cost {
				continue
			}
			if edit := editInCallees(callee, seen); edit != nil {
				return edit
			}
		}
	}
	return editedName(d.lines...)
}

// obstacles puts the compiler's reasons into a programmer's words.
var obstacles = map[string]string{
	"unhandled op DEFER": "a defer",
	"unhandled op GO":    "a go statement",
	"call to recover":    "a call of recover",
}

// isGeneric matches the head of a function or a method that has type parameters.
var isGeneric = regexp.MustCompile(`^func (\w+|\([^)]*\w)\[`)

func (c comparison) whyNotInlined(d *declaration, call *line) string {
	refusal, consent := d.inlinability(), d.counterpart.inlinability()
	if atCall := call.decided(compiled.CannotInline); refusal.Kind != compiled.CannotInline {
		i := slices.IndexFunc(atCall, d.isSubjectOf)
		if i < 0 && call.callsIndirectly && isGeneric.MatchString(call.in.lines[0].code) {
			return "the call " + c.either("now goes", "no longer goes") + " through a type parameter of " + call.in.name
		} else if i < 0 && call.callsIndirectly {
			return "the call " + c.either("now goes", "no longer goes") + " through an interface or a function value"
		} else if i < 0 {
			return "the compiler gives no reason, so look at the build's flags and the size of " + call.in.name
		}
		refusal = atCall[i]
	}
	reason := strings.TrimPrefix(refusal.Reason, "function too complex: ")
	switch {
	case obstacles[reason] != "":
		return fmt.Sprintf("it %s has %s (%s)", c.either("now", "no longer"), obstacles[reason], reason)
	case refusal.Cost > 0 && c.more.isOld:
		return fmt.Sprintf("its cost is down to %d, where before %s", consent.Cost, strings.Replace(reason, "exceeds", "exceeded", 1))
	case refusal.Cost > 0:
		return fmt.Sprintf("%s, up from %d", reason, consent.Cost)
	}
	return c.either("", "the obstacle was: ") + reason
}

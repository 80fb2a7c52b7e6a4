package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// Rough costs in statements, of which a core runs two or three in a nanosecond. They only have to order findings.
const (
	boundsCheckCost = 0.5 // a comparison, and a branch that is always predicted
	callCost        = 4   // with the registers that are saved around it
	allocationCost  = 50  // a small one, with its part of the collector's work
)

const (
	// maxCauses keeps the list short enough to be read.
	maxCauses = 4
	// A finding is left out if it explains less than these parts of the change, and of what the first explains.
	// They are low since the costs are rough.
	minOfChange, minOfFirst = 0.02, 0.05
)

// A comparison looks for what one side does more of. For an improvement, that is the old side.
type comparison struct{ less, more *program }

// A finding is a difference between the sides that may become a cause.
type finding struct {
	kind verdict.CauseKind
	// line is on the dearer side.
	line *line
	text string
	// edit is the line that it goes back to, or nil. If the compiler says so itself, step has its words.
	edit *line
	step string
	// functions are those in which a profile would show it.
	functions []*declaration
	// These are what it adds to an operation. The cost is its time, in statements.
	statements, allocs, cost float64
	// weight is what findings are ranked by.
	weight float64
}

// findings has the compiler's first, which win a tie since they say more.
func (c comparison) findings() []*finding {
	return slices.Concat(c.inliningFindings(), c.escapeFindings(), c.boundsFindings(), c.workFindings())
}

// differences returns what either side does more of, the weightiest first.
func differences(old, fresh *program) []verdict.Cause {
	findings := slices.Concat(comparison{old, fresh}.findings(), comparison{fresh, old}.findings())
	for _, f := range findings {
		f.weight = f.cost
	}
	return ranked(findings)
}

// A change is a row's figures, and its sides' profiles in that unit, which may be nil.
type change struct {
	unit     string
	less     float64
	more     float64
	profiles [2]*costs // the cheaper side's first
}

// causes ranks the findings by the part of a change that each can explain.
func (c comparison) causes(ch change) []verdict.Cause {
	findings := c.findings()
	var allocs float64
	for _, f := range findings {
		allocs += max(f.allocs, 0)
	}
	for _, f := range findings {
		var explained float64
		switch {
		case !c.more.isCounted: // it is listed, and only a profile can raise it
			explained = minRise * (ch.more - ch.less)
		case ch.unit == results.Statements:
			explained = f.statements
		case ch.unit == results.Allocs:
			explained = f.allocs
		case ch.unit == results.Bytes: // only a profile knows their sizes
			explained = f.allocs / cmp.Or(allocs, 1) * (ch.more - ch.less)
		default:
			explained = f.cost / max(c.less.statements, 1) * ch.less
		}
		f.weight = explained / (ch.more - ch.less)
	}
	if ch.profiles[0] != nil && ch.profiles[1] != nil {
		findings = c.weighByProfiles(findings, ch)
	}
	return ranked(slices.DeleteFunc(findings, func(f *finding) bool { return f.weight < minOfChange }))
}

// ranked gives a line only its weightiest cause.
func ranked(findings []*finding) (causes []verdict.Cause) {
	slices.SortStableFunc(findings, func(a, b *finding) int { return cmp.Compare(b.weight, a.weight) })
	named := map[*line]bool{}
	for _, f := range findings {
		if l := f.line.onNewSide(); len(causes) < maxCauses && f.weight >= minOfFirst*findings[0].weight && !named[l] {
			named[l] = true
			causes = append(causes, f.cause())
		}
	}
	return causes
}

// advice is for a change that has no cause.
func advice(fresh *program) string {
	const maxNamed = 3
	var edits []string
	for _, edit := range fresh.editsThatRun() {
		edits = append(edits, edit.place())
	}
	const nothing = "Nothing that was counted, compiled or profiled explains this change. "
	if len(edits) == 0 {
		return nothing + "Run it again to rule out noise, then compare the sides' data, build flags, environment and dependencies."
	}
	return nothing + fmt.Sprintf("It runs edited code at %s%s: undo each edit in turn. Waiting shows in profile -mode block, and other instructions in go tool pprof -disasm.",
		strings.Join(edits[:min(len(edits), maxNamed)], ", "), andOthers(max(len(edits)-maxNamed, 0), "place"))
}

package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// Rough costs in statements, of which a core runs two or three in a nanosecond. They only have to order findings.
const (
	boundsCheckCost = 0.5 // a comparison, and a branch that is always predicted
	callCost        = 4   // with the registers that are saved around it
	allocationCost  = 50  // a small one, with its part of the collector's work

	// maxStatementNs is more than a simple statement takes. It bounds a cost where most of the time is not in statements.
	maxStatementNs = 1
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
	// line is on the dearer side. It is nil for time that belongs to none.
	line *line
	text string
	// edit is the line that it goes back to, or nil. isCertain is true if the compiler says so itself.
	edit      *line
	isCertain bool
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

// differences returns what either side does more of, the weightiest first. The profiles may be nil.
func differences(old, fresh *program, memory pair.Of[*profiling.Capture]) []verdict.Cause {
	var findings []*finding
	for _, c := range []comparison{{old, fresh}, {fresh, old}} {
		ch := c.changeOf(pair.Of[*profiling.Capture]{}, memory)
		own := c.findings()
		if by, found := ch.allocationRise(); found && ch.bytes.more.total-ch.bytes.less.total >= minBytes {
			for _, f := range c.allocationFindings(by, ch, own) {
				f.weight *= allocationCost * max(1, ch.objects.more.total-ch.objects.less.total)
				findings = append(findings, f)
			}
		}
		for _, f := range withoutEscapes(own, ch) {
			f.weight, findings = f.cost, append(findings, f)
		}
	}
	return causesOf(ranked(findings), fresh)
}

// A change is a row's figures, and its sides' profiles, which may be nil.
type change struct {
	unit       string
	less, more float64
	// waits is true if the benchmark was seen to spend time off the CPU.
	waits               bool
	cpu, objects, bytes struct{ less, more *costs }
}

// The measures of Go's profiles.
const cpuTime, allocatedObjects, allocatedBytes, liveBytes = "cpu", "alloc_objects", "alloc_space", "inuse_space"

// changeOf reads the profiles that there are.
func (c comparison) changeOf(cpu, memory pair.Of[*profiling.Capture]) (ch change) {
	read := func(captures pair.Of[*profiling.Capture], measure string) (less, more *costs) {
		if c.more.isOld {
			captures.Old, captures.New = captures.New, captures.Old
		}
		if less, more = c.less.readProfile(captures.Old, measure), c.more.readProfile(captures.New, measure); less == nil || more == nil {
			return nil, nil
		}
		return less, more
	}
	ch.cpu.less, ch.cpu.more = read(cpu, cpuTime)
	ch.objects.less, ch.objects.more = read(memory, allocatedObjects)
	ch.bytes.less, ch.bytes.more = read(memory, allocatedBytes)
	return ch
}

// allocationRise is of the count or of the bytes, whichever rose by the larger factor. It is not found if neither clearly did.
func (ch change) allocationRise() (by rise, found bool) {
	// Profiles of the same allocations differ by less than this factor.
	most := 1.1
	for _, p := range []struct{ less, more *costs }{ch.objects, ch.bytes} {
		if p.more != nil && p.more.total > most*p.less.total {
			scale := 1 / (p.more.total - p.less.total)
			by, found, most = rise{p.less, p.more, scale, scale}, true, p.more.total/p.less.total
		}
	}
	return by, found
}

// withoutEscapes leaves it to the memory profiles to name those that happen. Without any, it keeps them only if the dearer side does allocate more.
func withoutEscapes(findings []*finding, ch change) []*finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *finding) bool {
		if f.kind != verdict.Escape {
			return false
		}
		p := f.line.in.program
		return ch.objects.more != nil || p.allocs <= p.other.allocs || p.isCounted && f.allocs > 1.5*p.allocs
	})
}

// causes ranks the findings by the part of a change that each explains. It also reports whether the profiles leave most of it open.
func (c comparison) causes(ch change) (causes []verdict.Cause, explainLittle bool) {
	known, size := c.findings(), ch.more-ch.less
	if profiles := map[string]struct{ less, more *costs }{results.Allocs: ch.objects, results.Bytes: ch.bytes}[ch.unit]; profiles.more != nil {
		listed := ranked(c.allocationFindings(rise{profiles.less, profiles.more, 1 / size, 1 / size}, ch, known))
		causes = causesOf(listed, c.more)
		if len(causes) > 0 {
			causes[len(causes)-1].Text += describeRest(listed, ch)
		}
		return causes, false
	}
	findings := withoutEscapes(known, ch)
	for _, f := range findings {
		switch {
		case !c.more.isCounted: // it is listed, and only a profile can raise it
			f.weight = minRise
		case ch.unit == results.Statements:
			f.weight = f.statements / size
		case ch.unit == results.Allocs:
			f.weight = f.allocs / size
		case ch.unit == results.Bytes: // only a profile knows their sizes
			f.weight = f.allocs
		default:
			f.weight = f.cost / max(c.less.statements, 1) * ch.less / size
			if f.kind == verdict.Bounds && ch.unit == results.Time {
				f.weight = min(f.weight, f.cost*maxStatementNs/size)
			}
		}
	}
	if ch.cpu.more != nil {
		findings = c.weighByProfiles(findings, known, ch)
	}
	listed, explained := ranked(slices.DeleteFunc(findings, func(f *finding) bool { return !(f.weight >= minOfChange) })), 0.0
	for _, f := range listed {
		explained += f.weight
	}
	return causesOf(listed, c.more), ch.cpu.more != nil && explained < minRise
}

// ranked gives a line only its weightiest finding.
func ranked(findings []*finding) (listed []*finding) {
	slices.SortStableFunc(findings, func(a, b *finding) int { return cmp.Compare(b.weight, a.weight) })
	for _, f := range findings {
		isNamed := func(other *finding) bool { return f.line != nil && other.line.onNewSide() == f.line.onNewSide() }
		if len(listed) < maxCauses && f.weight >= minOfFirst*findings[0].weight && !slices.ContainsFunc(listed, isNamed) {
			listed = append(listed, f)
		}
	}
	return listed
}

// advice is for a change that has no cause, or only small ones.
func advice(fresh *program) string {
	const maxNamed = 3
	var edits []string
	for _, edit := range fresh.editsThatRun() {
		edits = append(edits, edit.place())
	}
	if len(edits) == 0 {
		return "Run it again to rule out noise, then compare the sides' data, build flags, environment and dependencies."
	}
	return fmt.Sprintf("It runs edited code at %s%s: undo each edit in turn. Other instructions show in go tool pprof -disasm.",
		strings.Join(edits[:min(len(edits), maxNamed)], ", "), andOthers(max(len(edits)-maxNamed, 0), "place"))
}

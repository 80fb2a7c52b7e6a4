package explain

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// minAllocationRise is the least part of the change for which a line is listed.
const minAllocationRise = 0.05

// allocationFindings has one for each line on which the memory profiles show a rise, weighed by that.
// The compiler's findings only say why: it also reports allocations that never happen.
func (c comparison) allocationFindings(by rise, ch change, known []*finding) (findings []*finding) {
	objects, bytes := rise{ch.objects.less, ch.objects.more, 1, 1}, rise{ch.bytes.less, ch.bytes.more, 1, 1}
	for _, function := range c.more.declarations {
		for _, l := range function.lines {
			risen := by.on(ownWork, l)
			if !risen.exceeds(minAllocationRise) {
				continue
			}
			f := &finding{kind: verdict.Allocation, line: l, edit: l.likelyEdit(), functions: []*declaration{function}}
			allocs, size := objects.on(ownWork, l).value, bytes.on(ownWork, l).value
			if i := slices.IndexFunc(known, func(f *finding) bool { return f.allocatesAt(l, allocs) }); i >= 0 {
				*f = *known[i]
			} else {
				f.text = c.describeAllocation(l, allocs, size, ch.bytes.more)
			}
			if i := slices.IndexFunc(findings, func(other *finding) bool { return other.text == f.text }); i >= 0 {
				findings[i].weight += risen.value
			} else {
				f.weight, findings = risen.value, append(findings, f)
			}
		}
	}
	return findings
}

// allocatesAt reports whether a finding of the compiler's foretells about the allocations that a line was measured to add.
func (f *finding) allocatesAt(l *line, allocs float64) bool {
	// Both are per operation, but of different runs, and small objects are seldom sampled.
	const tolerance = 1.5
	isThere := f.line == l || f.kind == verdict.Inlining && f.line.in == l.in || f.kind == verdict.Escape && slices.Contains(f.line.callees, l.in)
	return f.kind != verdict.Work && isThere && f.allocs < tolerance*allocs && allocs < tolerance*f.allocs
}

func (c comparison) describeAllocation(l *line, allocs, bytes float64, profile *costs) string {
	amount := fmt.Sprintf("%s %s", units.Bytes(roughly(math.Abs(bytes))), c.either("more", "less"))
	if bytes < 0 {
		amount = fmt.Sprintf("%s %s", units.Bytes(roughly(-bytes)), c.either("less", "more"))
	}
	// A rise of less than this part of a line's allocations may be chance.
	const minShare = 0.2
	if allocs >= minShare*max(1, min(l.runs(), c.more.allocs)) || allocs >= 1 && allocs >= minShare*c.more.allocs/maxCauses {
		amount = c.moreOrFewer(roughly(allocs), "time") + ", and " + amount + ","
	}
	text := fmt.Sprintf("%s allocates about %s an operation at %s", l.in.name, amount, l.place())
	places := profile.innermost[l]
	if len(places) == 0 {
		return text + "."
	}
	innermost := slices.MaxFunc(slices.Collect(maps.Keys(places)), func(a, b *line) int { return cmp.Or(cmp.Compare(places[a], places[b]), a.number-b.number) })
	switch own := l.allocations(); {
	case strings.Contains(innermost.code, "append(") && len(innermost.allocations()) == 0:
		text += ", where append grows a slice"
	case innermost == l && len(own) == 1:
		text += ", for " + shortened(own[0].Subject)
	}
	if innermost != l {
		text += ", in " + innermost.in.qualifiedName()
	}
	return text + "."
}

// roughly keeps the two digits that samples can vouch for, and no fraction of a count that is near a whole one.
func roughly(x float64) float64 {
	if x >= 0.8 && x < 10 {
		return math.Round(x)
	}
	unit := math.Pow(10, math.Floor(math.Log10(max(x, 1e-9)))-1)
	return math.Round(x/unit) * unit
}

// describeRest makes the listed causes add up to the change. It is empty if they about do.
func describeRest(listed []*finding, ch change) string {
	const tolerance = 0.2
	rest := 1.0
	for _, f := range listed {
		rest -= f.weight
	}
	if math.Abs(rest) < tolerance {
		return ""
	}
	verb := "account for the other"
	if rest < 0 {
		verb = "make up for"
	}
	return fmt.Sprintf(" Other lines %s %s.", verb, units.Labelled(roughly(math.Abs(rest)*(ch.more-ch.less)), ch.unit))
}

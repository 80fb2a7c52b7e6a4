package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// minAllocationRise is the least part of the change for which a line is listed.
const minAllocationRise = 0.05

// Less than these in an operation reads as none in a benchmark's figures.
const minAllocations, minBytes = 0.05, 1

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
			f := &finding{kind: verdict.Allocation, line: l, edit: cmp.Or(l.likelyEdit(), c.more.onlyEditThatRuns()), functions: []*declaration{function}}
			allocs := objects.on(ownWork, l).value
			if i := slices.IndexFunc(known, func(f *finding) bool { return f.allocatesAt(l, allocs) }); i >= 0 {
				*f = *known[i]
			} else {
				f.text = c.describeAllocation(l, objects, bytes)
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

func (c comparison) describeAllocation(l *line, objects, space rise) string {
	allocs, bytes := objects.on(ownWork, l), space.on(ownWork, l).value
	direction := c.either("more", "less")
	if bytes < 0 {
		direction = c.either("less", "more")
	}
	size := units.Bytes(roughly(math.Abs(bytes))) + " " + direction
	text := fmt.Sprintf("%s allocates about %s an operation at %s", l.in.name, size, l.place())
	// A count that rose by less than this part of itself may have done so by chance.
	const minShare = 0.1
	if allocs.exceeds(max(minShare*objects.more.lines[ownWork][l].value, minAllocations)) {
		text = fmt.Sprintf("%s makes about %s an operation (%s) at %s", l.in.name, c.moreOrFewer(roughly(allocs.value), "allocation"), size, l.place())
	}
	const mostOfALine = 0.6
	var heaviest descent
	for way, bytes := range space.more.below[l] {
		if bytes > space.more.below[l][heaviest] {
			heaviest = way
		}
	}
	if heaviest.first != nil && heaviest.first != l {
		text += ", in " + heaviest.first.in.qualifiedName()
	}
	switch own := l.allocations(); {
	case heaviest.last != nil && strings.Contains(heaviest.last.code, "append(") && len(heaviest.last.allocations()) == 0 && space.more.below[l][heaviest] > mostOfALine*space.more.lines[ownWork][l].value:
		text += ", where append grows a slice"
	case heaviest.last == l && len(own) == 1 && !strings.Contains(l.code, "append(") && !temporary.MatchString(own[0].Subject):
		text += ", for " + shortened(own[0].Subject)
	}
	for _, d := range c.changedTypes() {
		if d.symbol.Size > d.counterpart.symbol.Size && slices.Contains(l.words(), d.name) {
			return fmt.Sprintf("%s. %s %s (%s).", text, d.name, d.describeSizes(), d.firstEdit().place())
		}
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

package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

const (
	// minRise is the least part of a change that a function or an activity must account for.
	minRise = 0.2
	// maxUnderestimate is how far the rough costs are taken to fall short of what a profile shows.
	maxUnderestimate = 10
)

// weighByProfiles lets the profiles rank what the counts and the compiler found, and adds what only they show.
func (c comparison) weighByProfiles(findings, known []*finding, ch change) []*finding {
	size := ch.more - ch.less
	r := rise{ch.cpu.less, ch.cpu.more, 1 / size, 1 / size}
	// The machine's pace differs between two profiles, so they give the shares and the row gives the totals.
	if !ch.waits || ch.unit != results.Time {
		if r.less.total == 0 || r.more.total == 0 {
			return findings
		}
		r.lessScale, r.moreScale = ch.less/r.less.total/size, ch.more/r.more.total/size
	}
	allocations := c.allocationsInTime(r, ch, known)
	// Nothing explains more than its functions cost, as statements may be a small part of the time.
	// Nor does it explain more than the program's own work rose by in all, as work may only have moved.
	all := r.of(ownWork)
	most := all.value + math.Sqrt(all.variance)/2
	for _, f := range findings {
		ceiling := r.more.unseen
		for _, function := range f.functions {
			ceiling += r.more.withCallees[function]
		}
		f.weight = min(f.weight, ceiling*r.moreScale, max(most, minOfChange))
	}
	for _, function := range c.more.declarations {
		if risen := r.in(function); risen.exceeds(minRise) && most >= minRise {
			findings = c.credit(findings, r, cmp.Or(r.steepest(ownWork, function), function.lines[0]), min(risen.value, most))
		}
	}
	if f := c.waitFinding(ch); f != nil {
		findings = append(findings, f)
	}
	return slices.Concat(allocations, findings, c.runtimeFindings(r, len(allocations) > 0))
}

// allocationsInTime shares the time of allocating and collecting among the lines that allocate more.
func (c comparison) allocationsInTime(r rise, ch change, known []*finding) []*finding {
	by, found := ch.allocationRise()
	if !found {
		return nil
	}
	risen := 0.0
	for _, a := range activities {
		if a.servesAllocation() {
			risen += r.of(a).value
		}
	}
	findings := c.allocationFindings(by, ch, known)
	for _, f := range findings {
		f.weight = min(f.weight, 1) * risen
	}
	return findings
}

// credit gives a function's rise to the finding that can explain it, or else adds one for it.
func (c comparison) credit(findings []*finding, r rise, steepest *line, risen float64) []*finding {
	var best *finding
	for _, f := range findings {
		isPlausible := f.line == steepest || slices.Contains(f.functions, steepest.in) && f.weight*maxUnderestimate >= risen
		if isPlausible && (best == nil || f.weight > best.weight) {
			best = f
		}
	}
	switch own := r.on(ownWork, steepest).value; {
	case best == nil:
	case best.kind == verdict.Work && best.line != steepest && steepest.extraRuns() <= 0 && own >= minRise:
		// More statements do not explain a line that runs as before. It comes second, since a sample can land a line off.
		best.weight, risen = max(best.weight, risen), min(own, risen)
	default:
		best.weight = max(best.weight, risen)
		return findings
	}
	if f := c.sizeFinding(steepest, risen); f != nil && !steepest.isEdited {
		return append(findings, f)
	}
	share := "about all"
	if tenths := math.Round(10 * risen); tenths < 10 {
		share = fmt.Sprintf("about %.0f%%", 10*tenths)
	}
	return append(findings, &finding{
		kind: verdict.Time, line: steepest, edit: cmp.Or(steepest.likelyEdit(), c.more.onlyEditThatRuns()), weight: risen,
		text: fmt.Sprintf("The profiles put %s of the change in %s, above all at %s.", share, steepest.in.name, steepest.place()),
	})
}

package explain

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// costs is one measure of a profile, per operation. What a library or the runtime
// does is charged to the line of the repository that called it.
type costs struct {
	lines map[*line]estimate
	// withCallees is by function.
	withCallees map[*declaration]float64
	total       float64
	// unseen is what a function may cost though it has no sample.
	unseen float64
}

// An estimate is a figure from samples.
type estimate struct{ value, variance float64 }

func (e estimate) plus(other estimate, factor float64) estimate {
	return estimate{e.value + factor*other.value, e.variance + factor*factor*other.variance}
}

// sampledMeasure is the index of the time or the bytes, of which Go takes one sample in each period.
const sampledMeasure = 1

// readProfile returns nil for a profile that has none of the measure. It marks the functions that it finds as sampled.
func (p *program) readProfile(data *profile.Profile, measure string, operations int) *costs {
	index := slices.IndexFunc(data.SampleType, func(t *profile.ValueType) bool { return t.Type == measure })
	if index < 0 {
		return nil
	}
	c := &costs{lines: map[*line]estimate{}, withCallees: map[*declaration]float64{}}
	for _, sample := range data.Sample {
		value := float64(sample.Value[index]) / float64(operations)
		samples := max(float64(sample.Value[sampledMeasure])/float64(max(data.Period, 1)), 1)
		c.total += value
		c.unseen = max(c.unseen, minDeviations*value/samples)
		stack := p.stack(sample)
		if len(stack) > 0 {
			c.lines[stack[0]] = c.lines[stack[0]].plus(estimate{value, value * value / samples}, 1)
		}
		charged := map[*declaration]bool{}
		for _, l := range stack {
			if !charged[l.in] {
				charged[l.in], l.in.isSampled = true, true
				c.withCallees[l.in] += value
			}
		}
	}
	return c
}

// stack returns a sample's lines in the repository, the innermost first.
func (p *program) stack(sample *profile.Sample) (stack []*line) {
	for _, location := range sample.Location {
		for _, frame := range location.Line {
			importPath, _ := compiled.SplitName(frame.Function.Name)
			file := p.files[path.Join(strings.TrimSuffix(importPath, "_test"), path.Base(frame.Function.Filename))]
			if l := p.lines[position{file, int(frame.Line)}]; l != nil && l.in.file.inRepository {
				stack = append(stack, l)
			}
		}
	}
	return stack
}

const (
	// A function's rise counts if it is this many standard deviations of the sampling, and this part of the change.
	// Both are high since every function is tested.
	minDeviations, minRise = 3, 0.2
	// maxUnderestimate is how far the rough costs are taken to fall short of what a profile shows.
	maxUnderestimate = 10
)

// weighByProfiles credits each function's rise to the finding that can explain it, or else adds one for it.
func (c comparison) weighByProfiles(findings []*finding, ch change) []*finding {
	less, more := ch.profiles[0], ch.profiles[1]
	size := ch.more - ch.less
	lessScale, moreScale := 1/size, 1/size
	if len(more.lines) == 0 {
		return findings
	}
	if ch.unit != results.Allocs && ch.unit != results.Bytes {
		if less.total == 0 {
			return findings
		}
		// The machine's pace differs between two profiles, so they give the shares and the row gives the totals.
		lessScale *= ch.less / less.total
		moreScale *= ch.more / more.total
	}
	// Nothing explains more than its functions cost: statements may be a small part of the time, and an append may have room.
	for _, f := range findings {
		ceiling := more.unseen
		for _, function := range f.functions {
			ceiling += more.withCallees[function]
		}
		f.weight = min(f.weight, ceiling*moreScale)
	}
	lineRise := func(l *line) float64 {
		return more.lines[l].value*moreScale - less.lines[l.counterpart].value*lessScale
	}
	for _, function := range c.more.declarations {
		rise := estimate{}.plus(more.own(function), moreScale).plus(less.own(function.counterpart), -lessScale)
		if rise.value < max(minRise, minDeviations*math.Sqrt(rise.variance)) {
			continue
		}
		steepest := slices.MaxFunc(function.lines, func(a, b *line) int { return cmp.Compare(lineRise(a), lineRise(b)) })
		f := explaining(findings, steepest, rise.value)
		if f == nil {
			findings = append(findings, profileFinding(steepest, rise.value))
			continue
		}
		f.weight = max(f.weight, rise.value)
		// More statements do not explain a line that runs as before. It comes second, since a sample can land a line off.
		if f.kind == verdict.Work && f.line != steepest && steepest.extraRuns() <= 0 && lineRise(steepest) >= minRise {
			findings = append(findings, profileFinding(steepest, min(lineRise(steepest), rise.value)))
		}
	}
	return findings
}

// own is what is charged to the lines of a function, which may be nil.
func (c *costs) own(function *declaration) (sum estimate) {
	if function == nil {
		return sum
	}
	for _, l := range function.lines {
		sum = sum.plus(c.lines[l], 1)
	}
	return sum
}

// explaining returns the weightiest finding that may account for a function's rise, or nil.
func explaining(findings []*finding, steepest *line, rise float64) (best *finding) {
	for _, f := range findings {
		isPlausible := f.line == steepest || slices.Contains(f.functions, steepest.in) && f.weight*maxUnderestimate >= rise
		if isPlausible && (best == nil || f.weight > best.weight) {
			best = f
		}
	}
	return best
}

func profileFinding(steepest *line, rise float64) *finding {
	share := "about all"
	if tenths := math.Round(10 * rise); tenths < 10 {
		share = fmt.Sprintf("about %.0f%%", 10*tenths)
	}
	return &finding{
		kind: verdict.Time, line: steepest, edit: steepest.likelyEdit(), weight: rise,
		text: fmt.Sprintf("The profiles put %s of the change in %s, above all at %s.", share, steepest.in.name, steepest.place()),
	}
}

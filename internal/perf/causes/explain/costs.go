package explain

import (
	"cmp"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// costs is one measure of a profile, per operation. What a library does is charged to the line of the repository that called it.
type costs struct {
	// lines has the samples of each activity apart. Those with no line of the repository are under nil.
	lines map[*activity]map[*line]estimate
	// withCallees is by function, and has only its own work and theirs.
	withCallees map[*declaration]float64
	// below has, for each of the repository's lines, where its samples fell.
	below map[*line]map[descent]float64
	total float64
	// unseen is what a function may cost though it has no sample.
	unseen float64
}

// A descent is the first and the last line on the way down from one of the repository's. Both are that one itself if it calls nothing.
type descent struct{ first, last *line }

// An estimate is a figure from samples.
type estimate struct{ value, variance float64 }

func (e estimate) plus(other estimate, factor float64) estimate {
	return estimate{e.value + factor*other.value, e.variance + factor*factor*other.variance}
}

// minDeviations of the sampling make a rise count. That is high, since every function is tested.
const minDeviations = 3

func (e estimate) exceeds(least float64) bool {
	return e.value >= max(least, minDeviations*math.Sqrt(e.variance))
}

// sampledMeasure is the index of the time or the bytes, of which Go takes one sample in each period.
const sampledMeasure = 1

// readProfile returns nil if there is none, or it lacks the measure. It marks the functions that it finds as sampled.
func (p *program) readProfile(capture *profiling.Capture, measure string) *costs {
	if capture == nil {
		return nil
	}
	index := slices.IndexFunc(capture.Data.SampleType, func(t *profile.ValueType) bool { return t.Type == measure })
	if index < 0 {
		return nil
	}
	c := &costs{lines: map[*activity]map[*line]estimate{}, withCallees: map[*declaration]float64{}, below: map[*line]map[descent]float64{}}
	tiny, other := scaleToCounted(capture, index, measure)
	for _, sample := range capture.Data.Sample {
		value := other * float64(sample.Value[index]) / float64(capture.Operations)
		if isTiny(sample) {
			value *= tiny / other
		}
		samples := max(float64(sample.Value[sampledMeasure])/float64(max(capture.Data.Period, 1)), 1)
		c.total += value
		c.unseen = max(c.unseen, minDeviations*value/samples)
		doing := ownWork
		if measure == cpuTime {
			doing = activityOf(profiling.Stack(sample))
		}
		c.add(doing, p.stack(sample), estimate{value, value * value / samples})
	}
	return c
}

// tinyBlock is the size into which Go packs small objects without pointers. A profile sees only the blocks.
const tinyBlock = 16

func isTiny(sample *profile.Sample) bool {
	return slices.Equal(sample.NumLabel["bytes"], []int64{tinyBlock})
}

// scaleToCounted returns the factors that make a profile's allocations add up to those that were counted. Missing objects are taken for tiny ones first.
func scaleToCounted(capture *profiling.Capture, index int, measure string) (tiny, other float64) {
	var blocks, total float64
	for _, sample := range capture.Data.Sample {
		if total += float64(sample.Value[index]); isTiny(sample) && measure == allocatedObjects {
			blocks += float64(sample.Value[index])
		}
	}
	counted := capture.Reported[map[string]string{allocatedObjects: results.Allocs, allocatedBytes: results.Bytes}[measure]] * float64(capture.Operations)
	if counted == 0 || total == 0 {
		return 1, 1
	}
	packed := min(max(counted-total, 0), (tinyBlock-1)*blocks)
	other = counted / (total + packed)
	return other * (1 + packed/max(blocks, 1)), other
}

func (c *costs) add(doing *activity, stack []*line, cost estimate) {
	own := slices.DeleteFunc(slices.Clone(stack), func(l *line) bool { return !l.in.file.inRepository })
	var culprit *line
	if len(own) > 0 {
		culprit = own[0]
		if c.below[culprit] == nil {
			c.below[culprit] = map[descent]float64{}
		}
		c.below[culprit][descent{stack[max(0, slices.Index(stack, culprit)-1)], stack[0]}] += cost.value
	}
	if c.lines[doing] == nil {
		c.lines[doing] = map[*line]estimate{}
	}
	c.lines[doing][culprit] = c.lines[doing][culprit].plus(cost, 1)
	for i, l := range own {
		if l.in.isSampled = true; doing == ownWork && !slices.ContainsFunc(own[:i], func(inner *line) bool { return inner.in == l.in }) {
			c.withCallees[l.in] += cost.value
		}
	}
}

// stack returns a sample's lines whose file was read, the innermost first.
func (p *program) stack(sample *profile.Sample) (stack []*line) {
	for _, location := range sample.Location {
		for _, frame := range location.Line {
			importPath, _ := compiled.SplitName(frame.Function.Name)
			file := p.files[path.Join(strings.TrimSuffix(importPath, "_test"), path.Base(frame.Function.Filename))]
			// An inlined closure is named for its caller's package, and under -trimpath a file's name is no path.
			if l := cmp.Or(p.lines[position{filepath.FromSlash(frame.Function.Filename), int(frame.Line)}], p.lines[position{file, int(frame.Line)}]); l != nil {
				stack = append(stack, l)
			}
		}
	}
	return stack
}

// of sums an activity's samples.
func (c *costs) of(doing *activity) (sum estimate) {
	for _, cost := range c.lines[doing] {
		sum = sum.plus(cost, 1)
	}
	return sum
}

// A rise sets two sides' costs against each other, in parts of a row's change.
type rise struct {
	less, more           *costs
	lessScale, moreScale float64
}

func (r rise) between(less, more estimate) estimate {
	return estimate{}.plus(more, r.moreScale).plus(less, -r.lessScale)
}

func (r rise) of(doing *activity) estimate { return r.between(r.less.of(doing), r.more.of(doing)) }

// on takes a line of the dearer side.
func (r rise) on(doing *activity, l *line) estimate {
	if l.counterpart == nil {
		return r.between(estimate{}, r.more.lines[doing][l])
	}
	return r.between(r.less.lines[doing][l.counterpart], r.more.lines[doing][l])
}

// in is the rise of a function's own work.
func (r rise) in(function *declaration) estimate {
	own := func(c *costs, function *declaration) (sum estimate) {
		for i := 0; function != nil && i < len(function.lines); i++ {
			sum = sum.plus(c.lines[ownWork][function.lines[i]], 1)
		}
		return sum
	}
	return r.between(own(r.less, function.counterpart), own(r.more, function))
}

// steepest returns the line of some functions on which an activity rose most, or nil if it rose on none.
func (r rise) steepest(doing *activity, functions ...*declaration) (steepest *line) {
	most := 0.0
	for _, function := range functions {
		for _, l := range function.lines {
			if risen := r.on(doing, l).value; risen > most {
				steepest, most = l, risen
			}
		}
	}
	return steepest
}

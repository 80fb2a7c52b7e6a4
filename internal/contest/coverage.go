package contest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/process"
)

// Coverage is what a test without a failure rests on.
type Coverage struct {
	test                               *Test
	files, smallest, largest, maxCases int
	// shapes were tried at both ends of the sizes. The extremes are the declared ones.
	shapes, extremes []string
	// leftOut has the declared extremes that a narrowed search did not try.
	leftOut []string
	// tooLarge counts the files that each built-in implementation skipped.
	tooLarge           map[string]int
	slowest, hungriest run
}

// A run is one solver's right answer to one file.
type run struct {
	solver, file string
	text         []byte
	usage        process.Usage
}

func newCoverage(t *Test) *Coverage {
	return &Coverage{test: t, smallest: math.MaxInt, tooLarge: map[string]int{}}
}

func (c *Coverage) addRun(r run) {
	if r.usage.CPU >= c.slowest.usage.CPU {
		c.slowest = r
	}
	if r.usage.PeakBytes > c.hungriest.usage.PeakBytes {
		c.hungriest = r
	}
}

func (c *Coverage) addFile(file File, cases []problem.Input) {
	c.files++
	c.smallest = min(c.smallest, slices.Min(sizesOf(cases)))
	c.largest = max(c.largest, LargestSize(cases))
	c.maxCases = max(c.maxCases, len(cases))
	if file.kind == declaredExtreme {
		c.extremes = append(c.extremes, file.name)
	}
	if file.kind == shapeExtreme && !slices.Contains(c.shapes, file.shape) {
		c.shapes = append(c.shapes, file.shape)
	}
}

// Summary returns the "ok" line and what it rests on. path is the user's file or folder, or "".
func (c *Coverage) Summary(path string) string {
	var text strings.Builder
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %-11s%s\n", label+":", value)
		}
	}
	if path == "" {
		fmt.Fprintf(&text, "ok: no failure on %s, with N up to %d\n", count(c.files, "file"), c.largest)
	} else {
		fmt.Fprintln(&text, "ok: no failure on", path)
	}
	if c.test.Solvers[0].BuiltIn != nil {
		var names []string
		for _, solver := range c.test.Solvers {
			names = append(names, solver.Name)
		}
		row("tried", strings.Join(names, ", "))
	}
	row("covered", fmt.Sprintf("%s, N from %d to %d, at most %s in a file", count(c.files, "file"), c.smallest, c.largest, count(c.maxCases, "case")))
	if len(c.shapes) > 0 {
		row("shapes", fmt.Sprintf("%s; each at N=%d and N=%d", strings.Join(c.shapes, ", "), c.smallest, c.largest))
	}
	row("extremes", strings.Join(c.extremes, "; "))
	row("not tried", strings.Join(c.gaps(), "; "))
	row("slowest", c.describe(c.slowest.usage.CPU.Round(10*time.Microsecond).String()+" of CPU time", c.slowest))
	if peak := c.hungriest.usage.PeakBytes; peak > 0 {
		row("memory", c.describe(process.FormatBytes(peak), c.hungriest))
	} else {
		row("memory", "not measured on this system, so its limit was not checked")
	}
	row("limits", describeLimits(c.test.Limits)+" (the statement gives none; set your judge's)")
	switch source := c.test.Solvers[0].source; {
	case source.sanitize:
		row("sanitized", "no fault, under limits widened to "+describeLimits(sanitizedLimits(c.test.Limits))+"; judge time and memory without -sanitize")
	case source.language.hasSanitizers:
		row("next", "add -sanitize to look for reads past an array and integer overflow, which can pass here and fail at the judge")
	}
	return text.String()
}

func (c *Coverage) describe(cost string, r run) string {
	if len(c.test.Solvers) > 1 {
		cost += " by " + r.solver
	}
	return cost + " on " + r.file
}

// gaps lists what a full search would have tried and this one did not.
func (c *Coverage) gaps() []string {
	var gaps []string
	sizes := c.test.Problem.Sizes
	if len(c.shapes) == 0 { // the files were the user's, and there was no search
		return nil
	}
	if c.smallest > sizes.Min {
		gaps = append(gaps, fmt.Sprintf("N below %d", c.smallest))
	}
	if c.largest < sizes.Contest {
		gaps = append(gaps, fmt.Sprintf("N above %d, though the contest allows %d", c.largest, sizes.Contest))
	}
	if len(c.shapes) < len(c.test.Problem.Shapes) {
		gaps = append(gaps, "the other shapes")
	}
	gaps = append(gaps, c.leftOut...)
	for _, solver := range c.test.Solvers {
		if skipped := c.tooLarge[solver.Name]; skipped > 0 {
			gaps = append(gaps, fmt.Sprintf("%s on %s too large for it", solver.Name, count(skipped, "file")))
		}
	}
	return gaps
}

func describeLimits(limits process.Limits) string {
	text := fmt.Sprintf("-timeout %v -memory %s", limits.CPU, process.FormatBytes(limits.Memory))
	if limits.Stack > 0 {
		text += " -stack " + process.FormatBytes(limits.Stack)
	}
	return text
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

package rivals

import (
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	// testTime is what Test spends on inputs beyond the first of each size.
	testTime = time.Second
	// maxInputsOfASize ends the test early where the rivals are quick.
	maxInputsOfASize = 2000
	// repeatVariable names the one input that Test is to try.
	repeatVariable = "RIVALS_REPEAT"
)

// Test checks every rival on every shape, from the smallest sizes up, in about a second.
// It fails with a small input for each rival that gives a wrong answer, panics, hangs or changes its input.
// Size 0 is left out if the reference fails on it.
func (p Problem[In, Out]) Test(t *testing.T) {
	t.Helper()
	p.test(t)
}

func (p Problem[In, Out]) test(t testing.TB) {
	t.Helper()
	j := p.newJudge(t, p.quickLimit())
	var err error
	if repeat := os.Getenv(repeatVariable); repeat != "" {
		err = j.repeat(t, repeat)
	} else {
		err = j.tryEverything(t)
	}
	if err != nil {
		t.Error(err)
	}
	for _, f := range j.faults {
		if f != nil {
			t.Errorf("%s\nrepeat: %s", j.describe(f), commandToRepeat(t.Name(), f.found))
		}
	}
}

// quickLimit keeps the calls on the way up to it, which are about four times as long together, within the testTime.
func (p Problem[In, Out]) quickLimit() time.Duration {
	const least = 10 * time.Millisecond
	return max(testTime/time.Duration(4*max(1, len(p.Shapes)*len(p.Rivals))), least)
}

func (j *judge[In, Out]) everyRival() (rivals []int) {
	for rival := range j.Rivals {
		rivals = append(rivals, rival)
	}
	return rivals
}

func (j *judge[In, Out]) tryEverything(t testing.TB) error {
	t.Helper()
	for _, shape := range j.Shapes {
		largest := slices.Max(j.sizesOf(shape))
		reached, err := j.sweep(j.everyRival(), shape, largest, testTime/time.Duration(len(j.Shapes)))
		if err != nil {
			return err
		}
		for rival, n := range reached {
			if n < largest && j.faults[rival] == nil {
				j.tellOfGap(t, rival, shape.Name, n, largest)
			}
		}
	}
	saved, err := j.loadSaved()
	for _, s := range saved {
		j.tryOn(j.everyRival(), s.input)
	}
	return err
}

// tellOfGap says why a rival was not checked at the largest size. Where that is not its own doing, it must show without -v too.
func (j *judge[In, Out]) tellOfGap(t testing.TB, rival int, shape string, reached, largest int) {
	t.Helper()
	gap := fmt.Sprintf("%s was checked on shape %s only up to n=%d", j.Rivals[rival].Name, shape, reached)
	if why := j.whyLeftOut(rival, shape, largest); why != "" {
		t.Logf("%s (%s)", gap, why)
	} else if len(j.Rivals) > 1 || j.Check != nil {
		fmt.Fprintf(os.Stderr, "--- NOTE: %s: %s, as beyond that no other rival answered, or the inputs took too long to make\n", t.Name(), gap)
	}
}

// trySmallSizes is the brief test before a benchmark or a search. Most faults show on small inputs.
func (j *judge[In, Out]) trySmallSizes(rival int) error {
	const largest, timeForAShape = 16, 20 * time.Millisecond
	for _, shape := range j.Shapes {
		if _, err := j.sweep([]int{rival}, shape, min(largest, slices.Max(j.sizesOf(shape))), timeForAShape); err != nil {
			return err
		}
	}
	return nil
}

// sweep tries some rivals on a shape at rising sizes, with as many inputs of each as fit in the budget.
// It returns the largest size at which each rival was checked.
func (j *judge[In, Out]) sweep(rivals []int, shape Shape[In], largest int, budget time.Duration) (reached []int, err error) {
	// making is the time that went into the first input of each size, which no rival's limit bounds.
	var making time.Duration
	reached = make([]int, len(j.Rivals))
	sizes := sizesUpTo(largest, j.sizesOf(shape))
	for _, n := range sizes {
		isLeft := func(rival int) bool { return j.whyLeftOut(rival, shape.Name, n) == "" && j.faults[rival] == nil }
		if !slices.ContainsFunc(rivals, isLeft) || j.TimeLimit == 0 && making > testTime {
			break
		}
		began := time.Now()
		until := began.Add(budget / time.Duration(len(sizes)))
		for i := uint64(0); i == 0 || i < maxInputsOfASize && time.Now().Before(until); i++ {
			in, err := j.generate(recipe{Shape: shape.Name, N: n, Seed: j.Seed + i})
			if err != nil && !slices.Contains(j.sizesOf(shape), n) {
				break
			}
			if err == nil && i == 0 {
				_, err = in.fresh()
				making += time.Since(began)
			}
			if err != nil {
				return nil, err
			}
			for _, rival := range j.tryOn(rivals, in) {
				reached[rival] = n
			}
			if in.drawn == 0 { // every seed gives the same
				break
			}
		}
	}
	return reached, nil
}

// tryOn returns the rivals whose answer was checked.
func (j *judge[In, Out]) tryOn(rivals []int, in *input[In, Out]) (checked []int) {
	if !j.isOfProblem(in) {
		return nil
	}
	for _, rival := range rivals {
		if j.takes(rival, in) && j.faults[rival] == nil && j.try(rival, in) {
			checked = append(checked, rival)
		}
	}
	return checked
}

// isOfProblem is false for an empty input that has no answer, as the largest of no numbers has none.
func (j *judge[In, Out]) isOfProblem(in *input[In, Out]) bool {
	if in.N > 0 {
		return true
	}
	f, _ := j.verify(reference, in)
	return f == nil
}

// sizesUpTo returns every small size, those on either side of each power of two, where faults gather, and the listed ones.
func sizesUpTo(largest int, listed []int) (sizes []int) {
	const everyUpTo = 16
	for n := range everyUpTo {
		sizes = append(sizes, n)
	}
	for power := everyUpTo; power > 0 && power <= largest+1; power *= 2 {
		sizes = append(sizes, power-1, power, power+1, power+power/2)
	}
	sizes = slices.DeleteFunc(append(sizes, listed...), func(n int) bool { return n > largest })
	return slices.Compact(slices.Sorted(slices.Values(sizes)))
}

func (j *judge[In, Out]) repeat(t testing.TB, text string) error {
	shape, numbers, _ := strings.Cut(text, "/")
	r := recipe{Shape: shape}
	if _, err := fmt.Sscanf(numbers, "%d/%d", &r.N, &r.Seed); err != nil || r.N < 0 {
		return fmt.Errorf("%s must be SHAPE/N/SEED, and is %q", repeatVariable, text)
	}
	if j.shapeIndex(shape) < 0 {
		t.Skipf("%s names the shape %s, which this problem does not have", repeatVariable, shape)
	}
	in, err := j.generate(r)
	if err == nil {
		j.limit = max(j.limit, benchLimit) // a benchmark may have found it
		j.tryOn(j.everyRival(), in)
	}
	return err
}

// commandToRepeat names the input, since how many a run reaches depends on the machine.
func commandToRepeat(test string, r recipe) string {
	command := "go test -run " + quoted(exactly(test)) + packageArgument()
	if !r.isPlain() { // it is from a file, which every run reads
		return command
	}
	return fmt.Sprintf("%s=%s %s", repeatVariable, quoted(fmt.Sprintf("%s/%d/%d", r.Shape, r.N, r.Seed)), command)
}

// packageArgument lets a command run from anywhere in the module. It is empty if the binary does not say.
func packageArgument() string {
	if info, found := debug.ReadBuildInfo(); found && strings.HasSuffix(info.Path, ".test") {
		return " " + strings.TrimSuffix(info.Path, ".test")
	}
	return ""
}

// exactly returns the pattern for one test or benchmark.
func exactly(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// quoted is for a shell.
func quoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

package lineup

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

func TestAnOperationIsOneInput(t *testing.T) {
	w := bench.Workload{Problem: "jelly", Phase: bench.Solve, Shape: "random", N: 10}
	inputs, err := w.Load(1)
	if err != nil {
		t.Fatal(err)
	}
	load := func() (*bench.Inputs, error) { return inputs, nil }
	l := &Lineup{SampleTime: time.Nanosecond, Contests: []*Contest{{w, load, []Rival{{Name: "augment"}, {Name: "cover"}}}}}
	var text strings.Builder
	r := race.Race{Groups: l.Groups(results.NewWriter(&text)), Rounds: 2, Progress: race.NewProgress(io.Discard, false)}
	if err := r.Run(t.Context()); err != nil || len(l.Wrong) > 0 {
		t.Fatal(err, l.Wrong)
	}
	for _, c := range r.Groups[0].Contenders {
		steps := c.Values("steps/op")
		if len(steps) != 2 || steps[0] != steps[1] || c.Samples[0].Iterations != inputs.Len() {
			t.Errorf("one cycle of %d inputs gave:\n%s", inputs.Len(), &text)
		}
	}
}

func TestAWrongRivalsTimesAreTakenBack(t *testing.T) {
	small := &Contest{Workload: bench.Workload{Problem: "jelly", Shape: "rows", N: 2}, Rivals: []Rival{{Name: "mine"}, {Name: "mine2"}}}
	other := &Contest{Workload: bench.Workload{Problem: "labels", Shape: "sorted", N: 2}, Rivals: []Rival{{Name: "mine"}}}
	l := &Lineup{Contests: []*Contest{small, other}}
	l.Wrong = []Disqualification{{bench.Workload{Problem: "jelly", Shape: "rows", N: 100}, "mine", io.EOF}}
	line := func(c *Contest, rival string) string { return "Benchmark" + c.FullName(rival) + " 1 5 ns/op\n" }
	right := line(small, "mine2") + line(other, "mine")
	want := right + "FAIL\t" + bench.Package + "\tmine has no time: Jelly/shape=rows/n=100: EOF\n"
	if got := string(l.WithoutWrong([]byte(line(small, "mine") + right))); got != want {
		t.Error(got)
	}
}

func TestFiltersSeeTheHeaderAndTheSuffix(t *testing.T) {
	for query, want := range map[string]bool{
		"goos:" + runtime.GOOS: true, "goos:none": false, "/gomaxprocs:3": true, "/gomaxprocs:4": false,
		"seed:7 /impl:cover": true, ".name:Labels": false, ".unit:B/op": true, fmt.Sprintf("pkg:%q", bench.Package): true,
	} {
		wanted, err := NewFilter(query, 7)
		if err != nil || wanted("Jelly/n=2/impl=cover-3") != want {
			t.Errorf("%s: not %t, or %v", query, want, err)
		}
	}
}

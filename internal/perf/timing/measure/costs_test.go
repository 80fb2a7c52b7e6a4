package measure

import (
	"fmt"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/source/gotest"
)

func TestCostsOutsideAnOperationMustPassTheirFloors(t *testing.T) {
	const ms = time.Millisecond
	for name, test := range map[string]struct {
		change func(round int, fresh *gotest.Result)
		want   string
	}{
		"none":                   {func(int, *gotest.Result) {}, ""},
		"start-up":               {func(_ int, r *gotest.Result) { r.StartUp += 50 * ms }, "start-up: the CPU time before the first benchmark went from 3.00 ms to 53.0 ms."},
		"a little more start-up": {func(_ int, r *gotest.Result) { r.StartUp *= 2 }, ""},
		"some slow starts":       {func(round int, r *gotest.Result) { r.StartUp += time.Duration(round) * 50 * ms }, ""},
		"memory": {func(_ int, r *gotest.Result) { r.LiveBytes = int64(r.Iterations) << 15 },
			"live-heap: the memory that stays in use after 500 operations went from 11.7 KiB to 15.6 MiB."},
		"a little more memory": {func(_ int, r *gotest.Result) { r.LiveBytes *= 50 }, ""},
		"memory in one sample": {func(round int, r *gotest.Result) { r.LiveBytes += int64(round/4) << 30 }, ""},
		"goroutines":           {func(_ int, r *gotest.Result) { r.Goroutines = int64(r.Iterations) }, "goroutines: the goroutines that are left after 500 operations went from 0 to 500."},
		"a late goroutine":     {func(round int, r *gotest.Result) { r.Goroutines = int64(round % 2) }, ""},
	} {
		var rounds [][]*gotest.Result
		for round := range 5 {
			old := gotest.Result{Iterations: 100 * (round + 1), StartUp: 3 * ms, LiveBytes: 12000}
			fresh := old
			test.change(round, &fresh)
			rounds = append(rounds, []*gotest.Result{&old, &fresh})
		}
		got := ""
		for _, note := range costsIn(rounds) {
			got += fmt.Sprintf("%s: %s", note.Kind, note.Text)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

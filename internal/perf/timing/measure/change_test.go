package measure

import (
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

func TestATimeoutIsARegressionOnlyIfTheOldSideWasNowhereNearIt(t *testing.T) {
	const timeout = 20 * time.Second
	for name, test := range map[string]struct {
		oldCost      time.Duration
		reason, want string
	}{
		"far slower":    {57 * time.Millisecond, gotest.TimeoutReason(timeout), "no result within 20s, so it is over 350 times slower"},
		"a slow set-up": {15 * time.Second, gotest.TimeoutReason(timeout), ""},
		"a panic":       {57 * time.Millisecond, "panic: boom", ""},
	} {
		entry := &Entry{Key: results.Key{Package: "p", Name: "Query", Procs: 2}}
		entry.Builds.Old = &gotest.Benchmark{Cost: test.oldCost}
		plan := &Plan{Entries: []*Entry{entry}}
		fresh := &plan.Preambles.New
		fresh.Failures = []results.Failure{{Package: "p", Name: "Query", Reason: test.reason}}
		plan.noteTimeouts(timeout)
		got := ""
		if len(fresh.Notes) > 0 {
			got = fresh.Notes[0].Text
		}
		if got != test.want || len(fresh.Failures)+len(fresh.Notes) != 1 || (entry.Fate == Compared) != (got != "") {
			t.Errorf("%s: %+v, with the fate %q", name, fresh, entry.Fate)
		}
	}
}

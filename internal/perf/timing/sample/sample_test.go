package sample

import (
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

const ms = time.Millisecond

func TestTheReasonForAMethodIsTrue(t *testing.T) {
	units := results.Declared([]string{"Unit steps/op assume=exact"})
	metric := func(unit string) []results.Value { return []results.Value{{Value: 1, Unit: unit}} }
	for name, test := range map[string]struct {
		result gotest.Result
		want   reason
	}{
		"a plain loop":                {gotest.Result{Elapsed: 40 * ms, CPU: 42 * ms, Pauses: 1}, noReason},
		"the same on a busy machine":  {gotest.Result{Elapsed: 160 * ms, CPU: 40 * ms}, noReason},
		"the same in a short sample":  {gotest.Result{Elapsed: 1129 * time.Microsecond, CPU: 1674 * time.Microsecond}, noReason},
		"goroutines in a short pilot": {gotest.Result{Elapsed: minPilotLength, CPU: 3 * minPilotLength / 2}, severalCores},
		"an exact figure":             {gotest.Result{Elapsed: 40 * ms, CPU: 40 * ms, Metrics: metric("steps/op")}, noReason},
		"a time of its own":           {gotest.Result{Elapsed: 40 * ms, CPU: 40 * ms, Metrics: metric("p99-ns")}, ownFigures},
		"a heavy collector":           {gotest.Result{Elapsed: 40 * ms, CPU: 60 * ms, AllocatedBytes: 1 << 30}, collects},
		"goroutines":                  {gotest.Result{Elapsed: 40 * ms, CPU: 60 * ms}, severalCores},
		"RunParallel, when busy":      {gotest.Result{Elapsed: 40 * ms, CPU: 20 * ms, UsesRunParallel: true}, severalCores},
		"a pause for each":            {gotest.Result{Elapsed: 40 * ms, CPU: 40 * ms, Pauses: 1000}, pausesOften},
		"a few pauses":                {gotest.Result{Elapsed: 40 * ms, CPU: 40 * ms, Pauses: 10}, noReason},
	} {
		if got := reasonInResult(&test.result, 2, units); got != test.want {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestThreadsShowWaitingAndSeveralCores(t *testing.T) {
	const worker, other, monitor = 1, 2, 3
	for name, test := range map[string]struct {
		// pattern is which threads the probes find runnable, over and over.
		pattern [][]int
		ran     map[int]time.Duration
		want    reason
	}{
		"the monitor queues for a core": {[][]int{{worker, monitor}}, map[int]time.Duration{worker: 39 * ms, monitor: ms}, noReason},
		"a loop changes threads":        {[][]int{{worker}, {worker, other}, {other}}, map[int]time.Duration{worker: 20 * ms, other: 20 * ms}, noReason},
		"two workers":                   {[][]int{{worker, other}}, map[int]time.Duration{worker: 20 * ms, other: 20 * ms}, severalCores},
		"a short sleep":                 {append(make([][]int, 1), [][]int{{1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}}...), map[int]time.Duration{worker: 40 * ms}, waits},
	} {
		began := time.Unix(0, 0)
		var probes []probe
		for i := range 160 {
			probes = append(probes, probe{began.Add(time.Duration(i) * ms), test.pattern[i%len(test.pattern)]})
		}
		result := &gotest.Result{Began: began, Ended: began.Add(160 * ms), CPU: 40 * ms}
		if got := activityIn(result, probes, busyThreads(nil, test.ran)).reason(); got != test.want {
			t.Errorf("%s: %q", name, got)
		}
		result.AllocatedBytes = 1 << 30
		if got := activityIn(result, probes, busyThreads(nil, test.ran)).reason(); got == severalCores {
			t.Errorf("%s: the collector may be to blame, not %q", name, got)
		}
	}
}

func TestSamplesCorrectAWrongPilot(t *testing.T) {
	listed := []*gotest.Benchmark{{PerIteration: 1e-3}, {PerIteration: 1e-3}} // as if they had started late
	sampler := NewSampler(listed, Options{SharedCount: true})
	round := func(nsPerOp ...time.Duration) (runs []*run) {
		for place, ns := range nsPerOp {
			n := sampler.iterations(place, UsualLength)
			runs = append(runs, &run{place: place, iterations: n, result: new(gotest.Result), timed: time.Duration(n) * ns})
		}
		return runs
	}
	if !sampler.correctEstimates(round(4, 8), UsualLength) {
		t.Error("samples of under a microsecond were kept")
	}
	runs := round(4, 8)
	if sampler.correctEstimates(runs, UsualLength) || runs[0].iterations != runs[1].iterations || runs[1].timed != UsualLength {
		t.Errorf("then: %+v and %+v", runs[0], runs[1])
	}
	sampler.correctEstimates(round(4, 4000), UsualLength)
	if runs := round(4, 4000); runs[0].timed < UsualLength/maxSharedRatio {
		t.Errorf("beside a far slower build, a sample took %v", runs[0].timed)
	}
}

func TestOnlyWorkThatMayGoByTheClockIsStarved(t *testing.T) {
	took := func(iterations int, clock, cpu time.Duration) *gotest.Result {
		return &gotest.Result{Iterations: iterations, Elapsed: clock * ms, CPU: cpu * ms}
	}
	for name, test := range map[string]struct {
		alone, shared *gotest.Result
		want          bool
	}{
		"a deadline":                  {took(1, 100, 100), took(1, 120, 55), true},
		"a plain loop":                {took(1, 100, 100), took(1, 200, 100), false},
		"either, when busy":           {took(1, 400, 100), took(1, 500, 100), true},
		"short operations, when busy": {took(1000, 400, 100), took(1000, 500, 100), false},
	} {
		s := Sampler{contenders: []*contender{{pilot: &run{result: test.alone}}}}
		if s.mayGoByTheClock(&run{result: test.shared}) != test.want {
			t.Errorf("%s: not %t", name, test.want)
		}
	}
}

func TestCodeThatAllocatesRunsInTurnUnlessTheMachineIsBusy(t *testing.T) {
	for name, test := range map[string]struct {
		procs     int
		allocated int64
		// clock is that of each round's 20 ms of CPU time, the pilot's first.
		clock []time.Duration
		want  reason
	}{
		"a quiet machine":  {2, 8 << 20, []time.Duration{20, 20, 20}, allocates},
		"a hiccup":         {2, 8 << 20, []time.Duration{60, 30, 20}, allocates},
		"a busy machine":   {2, 8 << 20, []time.Duration{80, 80, 80}, noReason},
		"few allocations":  {2, 1 << 19, []time.Duration{20}, noReason},
		"no core to spare": {1, 8 << 20, []time.Duration{20}, noReason},
	} {
		b := &gotest.Benchmark{Launch: gotest.Launch{Procs: test.procs}}
		sampler := &Sampler{contenders: []*contender{{Benchmark: b}}}
		for round, clock := range test.clock {
			runs := []*run{{Benchmark: b, result: &gotest.Result{Elapsed: clock * ms, CPU: 20 * ms, AllocatedBytes: test.allocated}}}
			if round == 0 {
				sampler.learnFromPilot(runs)
			} else {
				sampler.checkMethod(t.Context(), runs)
				sampler.taken++
			}
		}
		if sampler.reason != test.want {
			t.Errorf("%s: %q", name, sampler.reason)
		}
	}
}

func TestRunsDifferOnlyByTheirWork(t *testing.T) {
	usual := &gotest.Result{Iterations: 1000, Elapsed: 40 * ms, CPU: 40 * ms}
	for name, test := range map[string]struct {
		other gotest.Result
		want  bool
	}{
		"a busy machine": {gotest.Result{Iterations: 100, Elapsed: 16 * ms, CPU: 5 * ms}, false},
		"an empty table": {gotest.Result{Iterations: 1000, Elapsed: ms, CPU: ms}, true},
		"another figure": {gotest.Result{Iterations: 1000, Elapsed: 40 * ms, CPU: 40 * ms, Metrics: []results.Value{{Value: 4, Unit: "items"}}}, true},
	} {
		if differ(&test.other, usual) != test.want {
			t.Errorf("%s: not %t", name, test.want)
		}
	}
}

func TestWarmUpIsNoDependence(t *testing.T) {
	warm := &gotest.Result{Iterations: 1, Elapsed: 5 * time.Microsecond}
	for name, test := range map[string]struct {
		alone *gotest.Result
		want  bool
	}{
		"cold caches":        {&gotest.Result{Iterations: 1, Elapsed: 90 * time.Microsecond, AllocatedBytes: 456}, true},
		"the same when busy": {&gotest.Result{Iterations: 1, Elapsed: 8 * ms, CPU: 90 * time.Microsecond}, true},
		"real work":          {&gotest.Result{Iterations: 1, Elapsed: 8 * ms, CPU: 8 * ms}, false},
		"another figure":     {&gotest.Result{Iterations: 1, Elapsed: warm.Elapsed, Metrics: []results.Value{{Value: 4, Unit: "items"}}}, false},
	} {
		if warmUpExplains(test.alone, warm) != test.want {
			t.Errorf("%s: not %t", name, test.want)
		}
	}
}

func TestLongSamplesAreTakenWhenShortOnesMislead(t *testing.T) {
	round := func(old, fresh, bytes float64) (samples []results.Sample) {
		for _, ns := range []float64{old, fresh} {
			values := []results.Value{{Value: ns, Unit: results.Time}, {Value: bytes, Unit: results.Bytes}}
			samples = append(samples, results.Sample{Values: values})
		}
		return samples
	}
	short := [][]results.Sample{round(100, 101, 8), round(130, 129, 8), round(110, 112, 8), round(100, 100, 8)}
	for name, test := range map[string]struct {
		long []results.Sample
		want bool
	}{
		"a slower machine":       {round(140, 142, 8), false},
		"a rare slow operation":  {round(100, 115, 8), true},
		"growth on both sides":   {round(300, 300, 8), true},
		"a rare allocation":      {round(100, 100, 64), true},
		"a set-up that is timed": {round(100, 100, 0), true},
	} {
		if disagree(short, test.long) != test.want {
			t.Errorf("%s: not %t", name, test.want)
		}
	}
}

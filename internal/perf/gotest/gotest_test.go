package gotest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/perf/race"
	"github.com/algolab/algolab/internal/perf/results"
)

// awkward is linked once, and that binary stands for every layout.
var awkward *Package

func TestMain(m *testing.M) {
	scratch, err := os.MkdirTemp("", "gotest")
	check(err)
	defer os.RemoveAll(scratch)
	ctx := context.Background()
	builder, err := NewBuilder(ctx, checkout.InPlace("."), nil, scratch)
	check(err)
	found, err := builder.Find(ctx, []string{"./testdata/awkward"})
	check(err)
	awkward = found.Packages[0]
	binary, err := awkward.Binary(ctx, 0)
	check(err)
	for layout := 1; layout < Layouts; layout++ {
		check(os.Link(binary, awkward.binaryPath(layout)))
		awkward.linked[layout] = true
	}
	m.Run()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func describeListing(l Listing) string {
	var words []string
	for _, b := range l.Benchmarks {
		words = append(words, b.Name)
	}
	for _, f := range l.Failures {
		words = append(words, f.Summary())
	}
	return strings.Join(append(words, l.Skipped...), "\n")
}

func TestListingGetsPastWhatIsBroken(t *testing.T) {
	const want = "Prints\nSub/x\nSub/x/y\nSub/(odd)_[name|\nSub/utf-2\nFailsLater\nSleeps\nSteady\nHoldsAFile\nHangs\n" +
		"Sub/panics: panic: boom\nSub/fails: awkward_test.go:34: wrong\nSub/exits: it ended the process\nSub/skips"
	for _, procs := range []int{1, 2} {
		listing, err := awkward.List(t.Context(), ".", procs, time.Minute)
		if got := describeListing(listing); err != nil || got != want {
			t.Errorf("at GOMAXPROCS %d: %v\n%s", procs, err, got)
		}
	}
}

func TestAHangIsAFailure(t *testing.T) {
	t.Setenv("AWKWARD_HANGS", "1")
	listing, err := awkward.List(t.Context(), "Hangs", 2, time.Second)
	if got := describeListing(listing); err != nil || !strings.Contains(got, "no result within 1s") {
		t.Error(got, err)
	}
	if got := firstRound(t, "Hangs", Options{Timeout: 50 * time.Millisecond}); !strings.Contains(fmt.Sprint(got[0].Err), "no result within") {
		t.Error(got)
	}
}

// firstRound races a benchmark against itself.
func firstRound(t *testing.T, name string, options Options) []race.Outcome {
	t.Helper()
	if options.SampleTime == 0 {
		options.SampleTime = 25 * time.Millisecond
	}
	if options.Timeout == 0 {
		options.Timeout = time.Minute
	}
	options.SharedCount = true
	outcomes, err := NewTrack([]Benchmark{{awkward, name}, {awkward, name}}, 2, options).Round(t.Context(), 0, []int{1, 0})
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

func TestBothMethodsTakeTheRightSample(t *testing.T) {
	for _, portable := range []bool{false, true} {
		for _, name := range []string{"Prints", "Sub/x", "Sub/(odd)_[name|", "HoldsAFile"} {
			got := firstRound(t, name, Options{Portable: portable})
			nanoseconds, _ := got[0].Sample.Value(results.Time)
			_, isOfASibling := got[0].Sample.Value("wrong-one")
			if errors.Join(got[0].Err, got[1].Err) != nil || nanoseconds <= 0 || isOfASibling {
				t.Fatalf("%s: %+v", name, got)
			}
			if n := got[0].Sample.Iterations; n < 10 || n != got[1].Sample.Iterations || portable && got[0].Method != describe(notPortable, false) {
				t.Errorf("%s: %+v", name, got)
			}
			if rate, found := got[0].Sample.Value(results.Throughput); found && (rate*nanoseconds < 0.99e6 || rate*nanoseconds > 1.01e6) {
				t.Errorf("%s: %v MB/s is not 1000 bytes in %v ns", name, rate, nanoseconds)
			}
		}
	}
}

func TestASleeperIsMeasuredInTurn(t *testing.T) {
	if got := firstRound(t, "Sleeps", Options{SampleTime: 200 * time.Millisecond}); !strings.HasPrefix(got[0].Method, "in turn") {
		t.Errorf("%+v", got[0])
	}
}

// The benchmark reports a fixed time, so the second run alone gives 1000 ns on any machine.
func TestADeadlineIsToldFromASlowPilot(t *testing.T) {
	timed := func(ns float64) *run {
		return &run{iterations: 1, sample: results.Sample{Values: []results.Value{{Value: ns, Unit: results.Time}}}}
	}
	for _, test := range []struct {
		alone, sliced float64
		want          obstacle
	}{{1010, 500, deadline}, {1600, 1050, noObstacle}, {1000, 950, noObstacle}} {
		track := NewTrack([]Benchmark{{awkward, "Steady"}}, 2, Options{Timeout: time.Minute})
		track.entries[0].alone = timed(test.alone)
		if err := track.checkForDeadlines(t.Context(), []int{0}, []*run{timed(test.sliced)}); err != nil || track.obstacle != test.want {
			t.Errorf("%+v: %q, %v", test, track.obstacle, err)
		}
	}
}

func TestALateFailureIsReported(t *testing.T) {
	if got := firstRound(t, "FailsLater", Options{}); !strings.Contains(fmt.Sprint(got[0].Err), "only when repeated") {
		t.Errorf("%+v", got[0])
	}
}

func TestLongSamplesAreTakenWhenShortOnesMislead(t *testing.T) {
	round := func(old, fresh, bytes float64) (outcomes []race.Outcome) {
		for _, ns := range []float64{old, fresh} {
			values := []results.Value{{Value: ns, Unit: results.Time}, {Value: bytes, Unit: results.Bytes}}
			outcomes = append(outcomes, race.Outcome{Sample: results.Sample{Values: values}})
		}
		return outcomes
	}
	short := [][]race.Outcome{round(100, 101, 8), round(130, 129, 8), round(110, 112, 8), round(100, 100, 8)}
	for name, test := range map[string]struct {
		long []race.Outcome
		want bool
	}{
		"the machine's mood":    {round(140, 142, 8), false},
		"a rare slow operation": {round(100, 115, 8), true},
		"growth on both sides":  {round(300, 300, 8), true},
		"a rare allocation":     {round(100, 100, 64), true},
	} {
		if disagree(short, test.long) != test.want {
			t.Errorf("%s: not %t", name, test.want)
		}
	}
}

func TestALongSampleMayBehaveUnlikeShortOnes(t *testing.T) {
	short := activity{glances: 500, idle: 4, parallel: 150}
	for long, want := range map[activity]bool{{1000, 12, 320}: false, {1000, 100, 300}: true, {1000, 0, 700}: true, {}: false} {
		if long.differsFrom(short) != want {
			t.Errorf("%+v: not %t", long, want)
		}
	}
}

func TestObstacles(t *testing.T) {
	const ms = time.Millisecond
	busy := activity{glances: 100, parallel: 10}
	for _, test := range []struct {
		timed, cost, cpu time.Duration
		activity         activity
		unit             string
		want             obstacle
	}{
		{80 * ms, 85 * ms, 88 * ms, busy, "steps/op", noObstacle},
		{80 * ms, 85 * ms, 40 * ms, busy, results.Bytes, noObstacle}, // on a loaded machine
		{80 * ms, 85 * ms, 88 * ms, busy, "p99-ns", ownFigures},
		{80 * ms, 85 * ms, 80 * ms, activity{glances: 100, idle: 5}, results.Bytes, waiting},
		{80 * ms, 85 * ms, 130 * ms, busy, results.Bytes, severalCores},
		{80 * ms, 85 * ms, 80 * ms, activity{glances: 100, parallel: 90}, results.Bytes, severalCores},
		{20 * ms, 85 * ms, 88 * ms, busy, results.Bytes, stoppedTimer},
	} {
		values := []results.Value{{Value: float64(test.timed), Unit: results.Time}, {Value: 1, Unit: test.unit}}
		r := &run{sample: results.Sample{Iterations: 1, Values: values}, cost: test.cost, cpu: test.cpu, activity: test.activity}
		track := NewTrack(nil, 1, Options{UnitLines: []string{"Unit steps/op assume=exact"}})
		if got := obstacleIn(r, &run{cost: 5 * ms}, track.isExact); got != test.want {
			t.Errorf("%+v: %q", test, got)
		}
	}
}

func TestTheUsersLinkerFlagsAreFound(t *testing.T) {
	for want, flags := range map[string][]string{"": {"-tags=x"}, "-X a=b": {"-ldflags=-s", "--ldflags", "-X a=b"}, "-w": {"-ldflags=-w", "-race"}} {
		if got := lastLinkFlags(flags); got != want {
			t.Errorf("%q: %q", flags, got)
		}
	}
}

func TestPatternsThatNameNothing(t *testing.T) {
	found, err := awkward.Builder.Find(t.Context(), []string{"./nowhere", "./testdata/awkward/", "../units"})
	if err != nil || len(found.Missing) != 1 || found.Missing["./nowhere"] == "" || len(found.Packages) != 1 {
		t.Error(found, err)
	}
}

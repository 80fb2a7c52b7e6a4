package profiling

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
)

const period = 10_000_000

// A model is a program whose CPU profile is drawn at random.
type model struct {
	random *rand.Rand
	data   *profile.Profile
}

func newModel(random *rand.Rand) *model {
	return &model{random, &profile.Profile{Period: period, SampleType: []*profile.ValueType{{Type: "samples"}, {Type: "cpu"}}}}
}

// spend adds about that many samples, spread over 40 lines of the stack's last function.
func (m *model) spend(samples float64, stack ...string) {
	pace := 0.8 + 0.4*m.random.Float64()
	for range int(math.Round(samples * pace)) {
		sample := &profile.Sample{Value: []int64{1, period}}
		for _, name := range slices.Backward(stack) {
			line := profile.Line{Function: &profile.Function{Name: name}}
			sample.Location = append(sample.Location, &profile.Location{Line: []profile.Line{line}})
		}
		sample.Location[0].Line[0].Line = m.random.Int64N(40)
		m.data.Sample = append(m.data.Sample, sample)
	}
}

func (m *model) samplesIn(function string) (samples float64) {
	for _, sample := range m.data.Sample {
		if slices.Contains(Stack(sample), function) {
			samples += float64(sample.Value[measure]) / period
		}
	}
	return samples
}

func TestSetUpIsDropped(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 30 {
		// Two seconds of set-up and one of work, both under a helper.
		short, long := newModel(random), newModel(random)
		short.spend(200, "testing.(*B).run1.func1", "p.Benchmark", "p.helper", "p.setUp")
		long.spend(200, "testing.(*B).launch", "p.Benchmark", "p.helper", "p.setUp")
		long.spend(100, "testing.(*B).launch", "p.Benchmark", "p.helper", "p.work")
		short.spend(100, "runtime.gcBgMarkWorker")
		long.spend(200, "runtime.gcBgMarkWorker")
		work, collection := long.samplesIn("p.work"), long.samplesIn("runtime.gcBgMarkWorker")-short.samplesIn("runtime.gcBgMarkWorker")

		dropSetUp(long.data, short.data, 1e6)
		if setUp := long.samplesIn("p.setUp"); setUp > 0 || long.samplesIn("p.work") != work {
			t.Fatalf("trial %d leaves %v of set-up, and %v of work's %v", trial, setUp, long.samplesIn("p.work"), work)
		}
		if left := long.samplesIn("runtime.gcBgMarkWorker"); math.Abs(left-collection) > 0.01 {
			t.Fatalf("trial %d leaves %v of the collector's %v", trial, left, collection)
		}
	}
}

func TestTheSetUpsOwnGarbageCollectionIsDropped(t *testing.T) {
	short, long := newModel(rand.New(rand.NewPCG(1, 2))), newModel(rand.New(rand.NewPCG(1, 2)))
	short.spend(100, "runtime.gcBgMarkWorker")
	long.spend(120, "runtime.gcBgMarkWorker")
	dropSetUp(long.data, short.data, 1e6)
	if len(long.data.Sample) > 0 {
		t.Errorf("%d samples are left", len(long.data.Sample))
	}
}

func TestSlowOperationsAreNotTakenForSetUp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const samplesEach, trials = 100, 20
	kept := 0.0
	for range trials {
		short, long := newModel(random), newModel(random)
		short.spend(samplesEach*(1+shortOperations), "p.Benchmark", "p.work")
		long.spend(samplesEach*(1+leastOperations), "p.Benchmark", "p.work")
		dropSetUp(long.data, short.data, leastOperations)
		kept += long.samplesIn("p.work") / (leastOperations - shortOperations) / trials
	}
	if math.Abs(kept-samplesEach) > 0.1*samplesEach {
		t.Errorf("an operation of %d samples comes out as %.0f", samplesEach, kept)
	}
}

func TestUntimedLines(t *testing.T) {
	// Each statement says whether the timer is surely off there.
	const source = `package p
func BenchmarkA(b *testing.B) {
	off()
	later := func() {
		on("closure")
	}
	b.ResetTimer()
	for range b.N {
		b.StopTimer()
		off()
		b.StartTimer()
		on()
		if failed {
			b.StopTimer()
			return
		}
		on()
	}
	b.StopTimer()
	off()
}
func BenchmarkB(b *testing.B) {
	on()
	defer b.StopTimer()
	b.StopTimer()
	on(b)
}
func BenchmarkParent(b *testing.B) {
	off()
	b.Run("child", func(b *testing.B) {
		on("closure", b.N)
	})
}
func BenchmarkEither(b *testing.B) {
	if split {
		b.Run("child", child)
	}
	on(b)
}
func helper(b *testing.B) {
	off()
	for b.Loop() {
		on()
		session.StopTimer()
		on()
		session.StartTimer()
	}
	off()
}
`
	path := filepath.Join(t.TempDir(), "p_test.go")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	functions, first := readTestFile(new(benchsource.Cache).File(path)), 0
	for i, text := range strings.Split(source, "\n") {
		if strings.HasPrefix(text, "func") {
			first = i + 1
		}
		function := &profile.Function{Filename: "m/p/p_test.go", StartLine: int64(first)}
		if strings.Contains(text, "closure") {
			function.StartLine = int64(i) // it is declared on the line before
		}
		covered := dropUntimed(oneLine(function, i+1), functions) > 0
		if strings.Contains(text, "\toff(") && !covered || strings.Contains(text, "\ton(") && covered {
			t.Errorf("line %d is misjudged: %s", i+1, text)
		}
	}
}

func oneLine(function *profile.Function, line int) *profile.Profile {
	locations := []*profile.Location{{Line: []profile.Line{{Function: function, Line: int64(line)}}}}
	samples := []*profile.Sample{{Location: locations, Value: []int64{1, period}}}
	return &profile.Profile{Function: []*profile.Function{function}, Location: locations, Sample: samples}
}

func TestAnInlinedLoopIsCreditedToItsLine(t *testing.T) {
	p := oneLine(&profile.Function{Name: "m/p.BenchmarkA", Filename: "testing/benchmark.go", StartLine: 3}, 515)
	mendLoops(p, []testFunction{{path: "p_test.go", name: "BenchmarkA", first: 3, last: 9, loop: 5}})
	if line := p.Location[0].Line[0]; line.Function.Filename != "p_test.go" || line.Line != 5 {
		t.Errorf("it is at %s:%d", line.Function.Filename, line.Line)
	}
}

func TestTheCollectorCountsUnlessUntimedWorkFeedsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, untimed := range []float64{0, 100} {
		short, long := newModel(random), newModel(random)
		long.spend(100, "p.Benchmark", "p.work")
		long.spend(untimed, "p.Benchmark", "testing.(*B).StopTimer")
		long.spend(50, "runtime.gcBgMarkWorker")
		keepTimed(long.data, short.data, 1e6, nil)
		if left := long.samplesIn("runtime.gcBgMarkWorker"); (left > 0) != (untimed == 0) {
			t.Errorf("with %v untimed samples the collector keeps %v", untimed, left)
		}
	}
}

func TestTheLabsHarnessIsLeftOut(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	short, long := newModel(random), newModel(random)
	const wrapper = "testing.(*B).labRun.(*B).labWatchReturns.func1"
	long.spend(10, "testing.(*B).runN", wrapper, "p.Benchmark", "p.work")
	long.spend(10, "testing.(*B).runN", wrapper, "p.Benchmark", "testing.(*B).labLoopPlans")
	long.spend(10, "testing.(*B).runN", wrapper, "p.Benchmark", "os.Open", "internal/algolabreads.(*logger).Open")
	long.spend(10, "testing.labCPUTime")
	work := long.samplesIn("p.work")
	keepTimed(long.data, short.data, 1e6, nil)
	if len(long.data.Sample) != int(work) || long.samplesIn("p.work") != work || long.samplesIn(wrapper) > 0 {
		t.Errorf("%d samples are left of work's %v, and %v have the wrapper", len(long.data.Sample), work, long.samplesIn(wrapper))
	}
}

func TestTooFewSamplesAreTakenAgain(t *testing.T) {
	const second = time.Second
	for _, test := range []struct {
		mode     Mode
		duration time.Duration
		samples  int64
		bytes    float64 // an operation
		last     Effort
	}{
		{CPU, second, 100, 0, Effort{second, usualMemoryRate}},
		{CPU, second, 70, 0, Effort{second * enoughSamples / 70, usualMemoryRate}},
		{CPU, second, 5, 0, Effort{maxLengthening * second, usualMemoryRate}},
		{CPU, 300 * time.Millisecond, 5, 0, Effort{300 * time.Millisecond, usualMemoryRate}},
		{Block, second, 5, 0, Effort{second, usualMemoryRate}},
		{Memory, second, 0, 0, Effort{second, usualMemoryRate}},
		{Memory, second, 0, 32, Effort{second, 1}},
		{Memory, second, 50, 32, Effort{second, 102}},
	} {
		var last Effort
		_, err := WithEnoughSamples(test.mode, test.duration, func(effort Effort) (*Capture, error) {
			last = effort
			kind := &profile.ValueType{Type: "samples"}
			data := &profile.Profile{Period: period, PeriodType: kind, SampleType: []*profile.ValueType{kind}, Sample: []*profile.Sample{{Value: []int64{test.samples}}}}
			return OfProfile(data, Run{Reported: map[string]float64{"B/op": test.bytes}}), nil
		})
		if err != nil || last != test.last {
			t.Errorf("%v ends with %v, %v", test, last, err)
		}
	}
}

func TestAFailedRetakeKeepsTheFirstCapture(t *testing.T) {
	var first *Capture
	kept, err := WithEnoughSamples(Memory, time.Second, func(Effort) (*Capture, error) {
		if first != nil {
			return nil, context.Canceled
		}
		kind := &profile.ValueType{Type: "samples"}
		data := &profile.Profile{Period: 1, PeriodType: kind, SampleType: []*profile.ValueType{kind}}
		first = OfProfile(data, Run{Reported: map[string]float64{"B/op": 32}})
		return first, nil
	})
	if kept == nil || kept != first || !errors.Is(err, context.Canceled) {
		t.Errorf("%v, %v", kept, err)
	}
}

func TestLengthenFindsTheCountInFewRuns(t *testing.T) {
	const duration, setUp = 3 * time.Second, 2 * time.Second
	for _, test := range []struct {
		timed, untimed time.Duration // of each operation
		want           int
	}{
		{time.Nanosecond, 0, maxOperations}, {time.Microsecond, 0, 3e6}, {10 * time.Millisecond, 0, 300},
		{time.Minute, 0, leastOperations}, {time.Microsecond, 300 * time.Microsecond, 2e4},
	} {
		runs := 0
		try := func(_ context.Context, operations int) (trial, error) {
			runs++
			count := time.Duration(operations)
			const coldStart = 500 * time.Nanosecond
			reported := map[string]float64{"ns/op": float64(test.timed*count+coldStart) / float64(count)}
			return trial{operations, reported, setUp + (test.timed+test.untimed)*count, nil, operations}, nil
		}
		short, _ := try(t.Context(), shortOperations)
		long, err := lengthen(t.Context(), short, duration, maxOperations, try)
		if err != nil || runs > 4 || long.operations > test.want || long.operations < test.want*2/3 {
			t.Errorf("%v: %d operations after %d runs, %v", test, long.operations, runs, err)
		}
	}
}

func TestLengthenGivesUpOnARunThatDragsOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The timer sees a millionth of each operation.
		try := func(ctx context.Context, operations int) (trial, error) {
			wall := time.Duration(operations) * 50 * time.Millisecond
			select {
			case <-time.After(wall):
				return trial{operations, map[string]float64{"ns/op": 50}, wall, nil, operations}, nil
			case <-ctx.Done():
				return trial{}, ctx.Err()
			}
		}
		start := time.Now()
		short, _ := try(t.Context(), shortOperations)
		long, err := lengthen(t.Context(), short, 3*time.Second, maxOperations, try)
		if err != nil || long.wall < 2*time.Second || time.Since(start) > 40*time.Second {
			t.Errorf("%d operations after %v, %v", long.operations, time.Since(start), err)
		}
	})
}

func TestACutTraceIsRefused(t *testing.T) {
	var whole bytes.Buffer
	if err := trace.Start(&whole); err != nil {
		t.Skip(err)
	}
	trace.Stop()
	if _, err := OfTrace(whole.Bytes(), Run{}); err != nil {
		t.Fatal(err)
	}
	const header = 16
	for _, length := range []int{0, header, whole.Len() / 2, whole.Len() - 1} {
		if _, err := OfTrace(whole.Bytes()[:length], Run{}); !strings.Contains(fmt.Sprint(err), "not written whole") {
			t.Errorf("%d bytes of %d: %v", length, whole.Len(), err)
		}
	}
}

func TestOperationsAreThoseThatTheBenchmarkReports(t *testing.T) {
	const batch = 3
	var asked int
	b := Benchmark{Run: func(_ context.Context, operations int, flags ...string) (map[string]float64, int, error) {
		var written bytes.Buffer
		if err := pprof.Lookup("block").WriteTo(&written, 0); err != nil {
			return nil, 0, err
		}
		asked = operations
		_, file, _ := strings.Cut(flags[0], "=")
		return map[string]float64{"ns/op": 1e6}, batch * operations, os.WriteFile(file, written.Bytes(), 0o666)
	}}
	captured, err := b.Capture(t.Context(), Block, 100*time.Millisecond)
	if want := batch * (asked - shortOperations); err != nil || captured.Operations != want {
		t.Errorf("%+v, %v; want %d operations", captured, err, want)
	}
}

package capture

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

func eachCase(t *testing.T, test func(t *testing.T, c *bench.Case, subject string)) {
	for _, subject := range bench.Subjects() {
		w, _ := bench.Typical(subject)
		w.N = min(w.N, 50) // a capture is at least one cycle, which takes the slowest rival long
		inputs, err := w.Load(1)
		if err != nil {
			t.Fatal(err)
		}
		rivals := w.Rivals()
		if testing.Short() {
			rivals = rivals[:1]
		}
		for _, rival := range rivals {
			t.Run(subject+"/"+rival.Name, func(t *testing.T) {
				if rival.Skip != "" {
					t.Skip(rival.Skip)
				}
				c, _ := inputs.Case(rival.Name)
				test(t, c, subject)
			})
		}
	}
}

// A pool holds the samples of several captures.
type pool []*profile.Sample

// captureUntil pools ever longer captures until they are enough. So a busy machine,
// on which a capture has few samples or none, only makes it take longer.
func captureUntil(t *testing.T, c *bench.Case, mode profiling.Mode, first time.Duration, enough func(pool) bool) (samples pool) {
	for duration := first; duration < 20*time.Second; duration *= 2 {
		result, err := Run(t.Context(), c, mode, duration)
		if err != nil {
			t.Fatal(err)
		}
		if result.Name != c.Name || result.Operations == 0 {
			t.Errorf("recorded %d operations of %q", result.Operations, result.Name)
		}
		samples = append(samples, result.Data.Sample...)
		if enough(samples) {
			break
		}
	}
	return samples
}

// through returns the nanoseconds or bytes that pass through functions that match.
func (p pool) through(pattern string) (total int64) {
	matches := regexp.MustCompile(pattern).MatchString
	for _, sample := range p {
		if slices.ContainsFunc(profiling.Stack(sample), matches) {
			total += sample.Value[1]
		}
	}
	return total
}

const setUp = `Generate|Workload\.Load|\.Check$|ranked|measured|matrixOf|runtime/pprof`

// ownFunctions matches the package that is named for the subject.
func ownFunctions(subject string) string { return `/algos/(.*/)?` + subject + `\.` }

func TestImplementationsDominateTheirCPUProfiles(t *testing.T) {
	eachCase(t, func(t *testing.T, c *bench.Case, subject string) {
		// What is outside the module is the collector's, whose share depends on the machine's load.
		own, all := ownFunctions(subject), "/algolab/"
		dominates := func(p pool) bool { return 10*p.through(own) > 7*p.through(all) }
		// Bad luck can outvote a few samples, but not a second's worth.
		samples := captureUntil(t, c, profiling.CPU, 45*time.Millisecond, func(p pool) bool {
			sampled := time.Duration(p.through(all))
			return sampled >= 30*time.Millisecond && dominates(p) || sampled >= time.Second
		})
		if !dominates(samples) || samples.through(setUp) > 0 {
			t.Errorf("of %d ns, %d are its own and %d set-up", samples.through(all), samples.through(own), samples.through(setUp))
		}
	})
}

func TestMemoryProfilesHaveNoSetUpAndNoEarlierCapture(t *testing.T) {
	eachCase(t, func(t *testing.T, c *bench.Case, subject string) {
		// A scanner reuses its memory, so its profile may well be empty.
		recorded := func(p pool) bool { return subject == bench.Scan || p.through(".") > 0 }
		samples := captureUntil(t, c, profiling.Memory, 5*time.Millisecond, recorded)
		own, all := samples.through(ownFunctions(subject)), samples.through(".")
		if !recorded(samples) || 10*own < 9*all || samples.through(setUp) > 0 {
			t.Errorf("of %d bytes, %d are its own and %d set-up", all, own, samples.through(setUp))
		}
	})
}

func TestInterruptLeavesAValidProfile(t *testing.T) {
	w, _ := bench.Typical(bench.Subjects()[0])
	inputs, _ := w.Load(1)
	c, _ := inputs.Case(w.Rivals()[0].Name)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := Run(ctx, c, profiling.CPU, time.Hour)
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if err := result.Data.CheckValid(); err != nil {
		t.Error(err)
	}
}

func TestWorkUnderALabelIsKept(t *testing.T) {
	data := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}}
	for i, name := range []string{"runtime/pprof.Do", "runtime/pprof.profileWriter"} {
		function := &profile.Function{ID: uint64(i + 1), Name: name}
		location := &profile.Location{ID: function.ID, Line: []profile.Line{{Function: function}}}
		data.Function = append(data.Function, function)
		data.Location = append(data.Location, location)
		data.Sample = append(data.Sample, &profile.Sample{Location: []*profile.Location{location}, Value: []int64{1}})
	}
	var contents bytes.Buffer
	if err := data.Write(&contents); err != nil {
		t.Fatal(err)
	}
	kept, err := workloadOnly(contents.Bytes(), nil)
	if err != nil || len(kept.Sample) != 1 || profiling.Stack(kept.Sample[0])[0] != "runtime/pprof.Do" {
		t.Errorf("kept %v, %v", kept, err)
	}
}

package capture

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/perf/flame"
	"github.com/algolab/algolab/internal/perf/profiling"
)

func eachCase(t *testing.T, test func(t *testing.T, c *bench.Case, subject string)) {
	for _, subject := range bench.Subjects() {
		w, _ := bench.Typical(subject)
		if subject == "scan" {
			w.N = 300 // or a single cycle of the slowest takes seconds
		}
		for _, rival := range w.Rivals() {
			t.Run(subject+"/"+rival.Name, func(t *testing.T) {
				if rival.Skip != "" {
					t.Skip(rival.Skip)
				}
				inputs, _ := w.Load(1)
				c, _ := inputs.Case(rival.Name)
				test(t, c, subject)
			})
		}
	}
}

// shares captures a profile, and returns the share of it that passes through functions that match.
func shares(t *testing.T, c *bench.Case, mode profiling.Mode, duration time.Duration) func(pattern string) float64 {
	result, err := Run(t.Context(), c, mode, duration)
	if err != nil {
		t.Fatal(err)
	}
	if recorded, _ := flame.Parse(result.Contents, ""); recorded.Name != c.Name || recorded.Operations != result.Operations || result.Operations == 0 {
		t.Errorf("recorded %d operations of %q", recorded.Operations, recorded.Name)
	}
	p, _ := profile.ParseData(result.Contents)
	return func(pattern string) float64 {
		matches, part, whole := regexp.MustCompile(pattern).MatchString, int64(0), int64(1)
		for _, sample := range p.Sample {
			whole += sample.Value[1]
			if slices.ContainsFunc(flame.Stack(sample), matches) {
				part += sample.Value[1]
			}
		}
		return float64(part) / float64(whole)
	}
}

const setUp = `Generate|Workload\.Load|\.Check$|ranked|measured|matrixOf|runtime/pprof`

// ownFunctions matches the package that is named for the subject.
func ownFunctions(subject string) string { return `/algos/(.*/)?` + subject + `\.` }

func TestImplementationsDominateTheirCPUProfiles(t *testing.T) {
	eachCase(t, func(t *testing.T, c *bench.Case, subject string) {
		share := shares(t, c, profiling.CPU, 200*time.Millisecond)
		// The rest is the collector's, whose share depends on the machine's load.
		if own := share(ownFunctions(subject)); own <= 0.7*share("/algolab/") || share(setUp) > 0 {
			t.Errorf("%.0f%% is its own and %.0f%% set-up", 100*own, 100*share(setUp))
		}
	})
}

func TestMemoryProfilesHaveNoSetUpAndNoEarlierCapture(t *testing.T) {
	eachCase(t, func(t *testing.T, c *bench.Case, subject string) {
		share := shares(t, c, profiling.Memory, 20*time.Millisecond)
		// A scanner reuses its memory, so its profile may well be empty.
		if own := share(ownFunctions(subject)); share(setUp) > 0 || own < 0.9 && share(".") > 0 {
			t.Errorf("%.0f%% is its own and %.0f%% set-up", 100*own, 100*share(setUp))
		}
		if !strings.HasPrefix(c.Name, "Scan") && share(".") == 0 {
			t.Error("no allocation was recorded")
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
	if _, err := flame.Parse(result.Contents, "cpu.pprof"); err != nil {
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
	if err != nil || len(kept.Sample) != 1 || flame.Stack(kept.Sample[0])[0] != "runtime/pprof.Do" {
		t.Errorf("kept %v, %v", kept, err)
	}
}

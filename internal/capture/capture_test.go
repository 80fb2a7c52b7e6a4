package capture

import (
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
)

func eachCase(t *testing.T, test func(t *testing.T, c *bench.Case, implementation string)) {
	for _, subject := range bench.Subjects() {
		w, _ := bench.Typical(subject)
		for _, rival := range w.Rivals() {
			t.Run(subject+"/"+rival.Name, func(t *testing.T) {
				if rival.Skip != "" {
					t.Skip(rival.Skip)
				}
				inputs, _ := w.Load(1)
				c, _ := inputs.Case(rival.Name)
				test(t, c, rival.Name)
			})
		}
	}
}

// shares captures a profile, and returns the share of it that passes through functions that match.
func shares(t *testing.T, c *bench.Case, mode Mode, duration time.Duration) func(pattern string) float64 {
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
			if whole += sample.Value[1]; slices.ContainsFunc(flame.Stack(sample), matches) {
				part += sample.Value[1]
			}
		}
		return float64(part) / float64(whole)
	}
}

const setUp = `Generate|Workload\.Load|\.Check$|ranked|measured|matrixOf|runtime/pprof`

// ownFunctions relies on an implementation's entry point, and any goroutine that it starts, bearing its name.
func ownFunctions(implementation string) string { return `/algos/.*\.(?i:` + implementation + `)` }

func TestImplementationsDominateTheirCPUProfiles(t *testing.T) {
	eachCase(t, func(t *testing.T, c *bench.Case, implementation string) {
		share := shares(t, c, CPU, 400*time.Millisecond)
		if own := share(ownFunctions(implementation)); own < 0.5 || share(setUp) > 0 {
			t.Errorf("%.0f%% is its own and %.0f%% set-up", 100*own, 100*share(setUp))
		}
	})
}

func TestMemoryProfilesHaveNoSetUpAndNoEarlierCapture(t *testing.T) {
	eachCase(t, func(t *testing.T, c *bench.Case, implementation string) {
		share := shares(t, c, Memory, 20*time.Millisecond)
		// A scanner reuses its memory, so its profile may well be empty.
		if own := share(ownFunctions(implementation)); share(setUp) > 0 || own < 0.9 && share(".") > 0 {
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
	result, err := Run(ctx, c, CPU, time.Hour)
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := flame.Parse(result.Contents, "cpu.pprof"); err != nil {
		t.Error(err)
	}
}

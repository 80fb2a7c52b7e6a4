package explain

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/measure"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// explainCost returns a sentence on the cause of a cost that is in no operation's time, or "".
func (g *gatherer) explainCost(ctx context.Context, job Job, warning results.Note) (string, error) {
	timed := job.Plan.Timed()
	i := slices.IndexFunc(timed, func(e *measure.Entry) bool {
		return len(e.Timed()) == 2 && (e.ID() == warning.ID || warning.Name == "" && e.Package == warning.Package)
	})
	if i < 0 {
		return "", nil
	}
	builds := timed[i].Builds
	if warning.Kind == results.StartUp {
		return slowerInitialisation(ctx, builds), nil
	}
	if err := g.gather(ctx, builds); err != nil {
		return "", err
	}
	programs, _ := g.programs(ctx, builds.Old, builds.New)
	f := new(finding)
	if warning.Kind == results.Goroutines {
		lines := programs.New.linesThatRun(startsAGoroutine)
		if f.line = programs.New.mostRisen(startsAGoroutine); f.line == nil && len(lines) == 1 {
			f.line = lines[0]
		}
		f.text = " The likely source is the go statement at %s."
	} else {
		live := pair.Map(builds, func(b *gotest.Benchmark) *profiling.Capture {
			capture, _ := profiling.For(b, ProfileTime).Capture(ctx, profiling.Memory, lengthOf(b, profiling.Memory)) // the warning stands without it
			return capture
		})
		if r := (rise{programs.Old.readProfile(live.Old, liveBytes), programs.New.readProfile(live.New, liveBytes), 1, 1}); r.less != nil && r.more != nil {
			f.line = r.steepest(ownWork, programs.New.declarations...)
		}
		f.text = " It rose most in what %s allocates."
	}
	if f.line == nil {
		return "", context.Cause(ctx)
	}
	f.edit = cmp.Or(f.line.likelyEdit(), programs.New.onlyEditThatRuns())
	return fmt.Sprintf(f.text, f.line.place()) + f.describeEdit(), nil
}

var initTrace = regexp.MustCompile(`(?m)^init (\S+) @\S+ ms, ([\d.]+) ms clock`)

// slowerInitialisation asks the runtime how long each package took to start.
func slowerInitialisation(ctx context.Context, builds pair.Of[*gotest.Benchmark]) string {
	milliseconds := pair.Map(builds, func(b *gotest.Benchmark) map[string]float64 {
		times := map[string]float64{}
		binary, err := b.Package.Binary(ctx, gotest.Layout{})
		if err != nil {
			return times
		}
		cmd := b.Package.Builder.Command(ctx, b.Package.Dir, binary, "-test.run=^$")
		cmd.Env = append(cmd.Env, "GODEBUG=inittrace=1")
		output, _ := cmd.CombinedOutput() // the lines come before anything can fail
		for _, match := range initTrace.FindAllSubmatch(output, -1) {
			times[string(match[1])], _ = strconv.ParseFloat(string(match[2]), 64)
		}
		return times
	})
	// A smaller rise could not have raised the warning, which TestMain then did.
	slowest, most := "", 2.0
	for path, time := range milliseconds.New {
		if risen := time - milliseconds.Old[path]; risen > most {
			slowest, most = path, risen
		}
	}
	if slowest == "" {
		return ""
	}
	return fmt.Sprintf(" It rose most in the init functions and variables of %s.", slowest)
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/cli/sideflags"
	"github.com/algolab/algolab/internal/perf/render/flame"
	"github.com/algolab/algolab/internal/perf/render/units"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

const liveMeasure, liveHeapPage, liveDiffPage = "inuse_space", "mem-live.html", "diff.mem-live.html"

// binaryFiles are where the test binaries are kept, in the order of the workloads.
var binaryFiles = [...]string{"bench.test", "bench.old.test"}

// A target is what the flags ask to profile: a problem's implementation or a package's benchmark.
type target interface {
	// base names the other side of a diff in its files, or is empty if there is none.
	base() string
	// folder creates the output folder, which must not have any of the files.
	folder(path string, files []string) (outdir.Dir, error)
	// prepare does the slow work. It returns what to profile, and then any base.
	prepare(ctx context.Context) ([]workload, error)
	// explain returns lines on what else is known of the difference from the base.
	explain(ctx context.Context) []string
	// cleanUp removes what prepare left on the disk.
	cleanUp()
}

// A workload is ready to be profiled.
type workload struct {
	name    string
	capture func(context.Context, profiling.Mode, time.Duration) (*profiling.Capture, error)
	// dir is where to look for its source.
	dir string
	// annotate, if not nil, adds what else is known of each line.
	annotate func(context.Context, flame.Profile, profiling.Mode) flame.Profile
	// binary returns the path of the program that is profiled. It is nil if that is this one.
	binary func(context.Context) (string, error)
	// keptAs is the path of its copy beside the profiles, or empty.
	keptAs string
}

// A job is one run of the command.
type job struct {
	target
	modes    []profiling.Mode
	duration time.Duration
	dir      outdir.Dir
	causes   func() []string
	shown    []flame.Graph // for each mode but trace, its diff or else its profile
}

func captureProfiles(ctx context.Context, c *cli.Command) error {
	j, err := newJob(ctx, c)
	if err != nil {
		return err
	}
	var listener net.Listener
	if c.IsSet("http") {
		if listener, err = listen(c.String("http")); err != nil {
			return err
		}
		defer listener.Close()
	}
	if j.dir, err = j.folder(c.String("out"), j.files()); err != nil {
		return err
	}
	if !c.IsSet("out") {
		defer os.Remove(string(j.dir)) // only if it is empty
	}
	ctx = cmdline.Interruptible(ctx)
	defer j.cleanUp()
	workloads, err := j.prepare(ctx)
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if err := j.keepBinaries(ctx, workloads); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	j.causes = sync.OnceValue(func() []string { return j.explain(ctx) })
	for _, mode := range j.modes {
		if err := j.captureMode(ctx, mode, workloads); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	for _, line := range j.causes() {
		fmt.Println(line)
	}
	if listener != nil {
		return serve(ctx, listener, j.shown[0])
	}
	return ctx.Err()
}

func newJob(ctx context.Context, c *cli.Command) (*job, error) {
	args, _ := sideflags.Arguments(c)
	if len(args) == 0 && c.IsSet("bench") {
		args = []string{"."}
	}
	if len(args) != 1 {
		return nil, command.Usagef("usage: %s %s; see %[1]s -h", c.FullName(), c.ArgsUsage)
	}
	var err error
	j := &job{modes: profiling.Modes(), duration: c.Duration("time")}
	if j.target, err = chooseTarget(ctx, c, args[0]); err != nil {
		return nil, err
	}
	const all = "all"
	mode, err := problem.Find("mode", c.String("mode"), append(profiling.Modes(), profiling.Count, all), func(m profiling.Mode) string { return string(m) })
	switch {
	case err != nil:
		return nil, err
	case j.duration <= 0:
		return nil, command.Usagef("-time must be positive")
	case mode == profiling.Count && c.IsSet("time"):
		return nil, command.Usagef("-time does not apply to -mode count, which a longer run would not improve")
	case mode == profiling.Trace && (j.base() != "" || c.IsSet("http")):
		return nil, command.Usagef("a trace has no flame graph for -diff, -old or -http; go tool trace opens it")
	case mode != all:
		j.modes = []profiling.Mode{mode}
	}
	return j, nil
}

func chooseTarget(ctx context.Context, c *cli.Command, argument string) (target, error) {
	if sideflags.IsPackage(argument) {
		return chooseBenchmark(c, argument)
	}
	packageOnly := []string{"bench", "old"}
	for _, flag := range sideflags.Flags() {
		packageOnly = append(packageOnly, flag.Names()[0])
	}
	if err := refuse(c, "a package, which has a dot or a slash, as in ./"+argument, packageOnly...); err != nil {
		return nil, err
	}
	t, err := chooseImplementation(c, argument)
	if err != nil || c.String("mode") != string(profiling.Count) {
		return t, err
	}
	return chooseCounted(ctx, t)
}

// keepBinaries saves the programs that the profiles will be of, for pprof to disassemble. A count has no addresses.
func (j *job) keepBinaries(ctx context.Context, workloads []workload) error {
	for i, w := range workloads {
		if w.binary == nil || j.modes[0] == profiling.Count || j.modes[0] == profiling.Trace {
			continue
		}
		path, err := w.binary(ctx)
		if err != nil {
			return err
		}
		contents, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := j.dir.Write(binaryFiles[i], contents); err != nil {
			return err
		}
		workloads[i].keptAs = j.dir.Path(binaryFiles[i])
	}
	return nil
}

func pageFile(mode profiling.Mode) string { return string(mode) + ".html" }

func (j *job) baseFile(mode profiling.Mode) string { return string(mode) + "." + j.base() + ".pprof" }

func (j *job) diffFile(mode profiling.Mode) string {
	if mode == j.modes[0] {
		return "diff.html"
	}
	return "diff." + pageFile(mode)
}

// files returns all that the job will write.
func (j *job) files() (files []string) {
	for _, mode := range j.modes {
		files = append(files, mode.File())
		if mode == profiling.Trace {
			continue
		}
		files = append(files, mode.File()+flame.SourceSuffix, pageFile(mode))
		if mode == profiling.Memory {
			files = append(files, liveHeapPage, liveDiffPage)
		}
		if j.base() != "" {
			files = append(files, j.baseFile(mode), j.baseFile(mode)+flame.SourceSuffix, j.diffFile(mode))
		}
	}
	return files
}

func (j *job) captureMode(ctx context.Context, mode profiling.Mode, workloads []workload) error {
	p, err := j.capture(ctx, mode, workloads[0], mode.File())
	if err != nil || mode == profiling.Trace {
		return cmp.Or(ctx.Err(), err)
	}
	graph := flame.Of(p)
	if err := j.savePage(graph, pageFile(mode)); err != nil {
		return err
	}
	if live, err := p.Measuring(liveMeasure); err == nil {
		if err := j.savePage(flame.Of(live), liveHeapPage); err != nil {
			return err
		}
	}
	if j.base() != "" && ctx.Err() == nil {
		fmt.Println()
		base, err := j.capture(ctx, mode, workloads[1], j.baseFile(mode))
		if err != nil {
			return err
		}
		if graph, err = flame.Diff(p, base); err != nil {
			return err
		}
		fmt.Print("\n", graph.Text())
		graph.Causes = j.causes()
		if err := j.savePage(graph, j.diffFile(mode)); err != nil {
			return err
		}
		if err := j.showLiveDifference(p, base); err != nil {
			return err
		}
	}
	j.shown = append(j.shown, graph)
	_, err = fmt.Println()
	return cmp.Or(ctx.Err(), err)
}

// showLiveDifference does nothing for profiles that are not of memory.
func (j *job) showLiveDifference(p, base flame.Profile) error {
	live, err := p.Measuring(liveMeasure)
	if err != nil {
		return nil
	}
	graph, err := flame.Diff(live, base)
	if err != nil {
		return err
	}
	fmt.Print("\n", graph.Text())
	return j.savePage(graph, liveDiffPage)
}

// capture saves and summarises one capture, even one that Ctrl-C cut short.
func (j *job) capture(ctx context.Context, mode profiling.Mode, w workload, file string) (flame.Profile, error) {
	if mode != profiling.Count { // which shows its own progress
		fmt.Fprintf(os.Stderr, "capturing %s of %s for %v\n", mode, w.name, j.duration)
	}
	captured, err := w.capture(ctx, mode, j.duration)
	if captured == nil {
		return flame.Profile{}, err
	}
	if nanoseconds, ok := captured.Reported["ns/op"]; ok {
		fmt.Printf("%s: %s/op over %d operations, while profiled\n", w.name, units.Seconds(nanoseconds/1e9), captured.Operations)
	}
	path := shellquote.Join(j.dir.Path(file))
	if mode == profiling.Trace {
		fmt.Printf("open it with: go tool trace %s\n", path)
		return flame.Profile{}, j.dir.Write(file, captured.Trace)
	}
	p := flame.Captured(ctx, captured, w.dir)
	if p.Empty() {
		fmt.Printf("the %s profile has no samples: %s\n", mode, mode.WhyEmpty())
	} else {
		// The facts of the lines take a while, so the rest does not wait for them.
		if fmt.Print(flame.Of(p).FunctionsText()); w.annotate != nil {
			p = w.annotate(ctx, p, mode)
		}
		fmt.Print(flame.Of(p).LinesText())
	}
	if err := p.Save(j.dir, file); err != nil {
		return flame.Profile{}, err
	}
	fmt.Printf("explore it with: go tool pprof -http=localhost: %s\n", path)
	if symbol := p.HottestSymbol(); symbol != "" && w.keptAs != "" {
		fmt.Printf("see its machine code with: go tool pprof %s\n", shellquote.Join("-disasm", symbolPattern(symbol), w.keptAs, j.dir.Path(file)))
	}
	return p, nil
}

// symbolPattern matches a function, or every instance of a generic one. pprof
// tries it on the bare name, and also on the name between an address and a file.
func symbolPattern(symbol string) string {
	pattern := regexp.QuoteMeta(symbol)
	if first, last := strings.IndexByte(symbol, '['), strings.LastIndexByte(symbol, ']'); 0 <= first && first < last {
		pattern = regexp.QuoteMeta(symbol[:first+1]) + ".*" + regexp.QuoteMeta(symbol[last:])
	}
	return pattern + "( |$)"
}

func (j *job) savePage(graph flame.Graph, file string) error {
	page, err := graph.Page()
	if err != nil {
		return err
	}
	if err := j.dir.Write(file, page); err != nil {
		return err
	}
	_, err = fmt.Println("flame graph:", j.dir.Path(file))
	return err
}

package gotest

import (
	"bytes"
	"context"
	"debug/macho"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/checkout"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "gotest"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

func open(folder string, env ...string) (*Package, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	store, err := NewStore(folder, folder)
	if err != nil {
		return nil, err
	}
	builder, err := NewBuilder(context.Background(), checkout.InPlace(here), here, Options{Env: env}, store)
	if err != nil {
		return nil, err
	}
	found, err := builder.Find(context.Background(), []string{"./testdata/awkward"})
	if err != nil {
		return nil, err
	}
	return found.Packages[0], nil
}

var openAwkward = sync.OnceValues(func() (*Package, error) { return open(scratch) })

func list(t *testing.T, launch Launch) Listing {
	t.Helper()
	p, err := openAwkward()
	if err != nil {
		t.Fatal(err)
	}
	listing, err := p.List(t.Context(), launch, EstimateAll)
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

func launchOf(pattern string, procs int) Launch {
	return Launch{Selection: Selection{Bench: pattern}, Procs: procs, Timeout: time.Minute}
}

func describe(l Listing) string {
	var words []string
	for _, b := range l.Benchmarks {
		words = append(words, b.Name)
	}
	for _, f := range l.Failures {
		words = append(words, f.Summary())
	}
	for _, skip := range l.Skips() {
		words = append(words, skip.Text)
	}
	return strings.Join(words, "\n")
}

func TestListingGetsPastWhatIsBroken(t *testing.T) {
	const want = "Prints\nSub/x\nSub/x/\nSub/x/y\nSub/(odd)_[name|\nSub/utf-2\nReads\nPauses\nStalls\nHangs\n" +
		"Sub/panics: panic: boom\nSub/fails: awkward_test.go:38: wrong; and why\nSub/exits: it ended the process\n" +
		"FailsLater: awkward_test.go:47: only when repeated\nawkward_test.go:39: no database"
	for _, procs := range []int{1, 2} {
		if got := describe(list(t, launchOf(".", procs))); got != want {
			t.Errorf("at GOMAXPROCS %d:\n%s", procs, got)
		}
	}
}

// Only the benchmark's own run gets a short time, so a slow start cannot pass for the hang.
func TestAHangIsAFailure(t *testing.T) {
	b := list(t, launchOf("Hangs", 2)).Benchmarks[0]
	t.Setenv("AWKWARD_HANGS", "1")
	binary, _ := b.Package.Binary(t.Context(), Layout{})
	p, err := b.Start(t.Context(), binary)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if err := p.Reach(b, SkipEarlier); err != nil {
		t.Fatal(err)
	}
	p.Timeout = 200 * time.Millisecond
	if _, err := p.Run(b, 1); !strings.Contains(fmt.Sprint(err), "no result within 200ms") {
		t.Error(err)
	}
}

func TestAFullDiskIsNotTheCodesFault(t *testing.T) {
	t.Setenv("AWKWARD_DISK", "write x: no space left on device")
	p, _ := openAwkward()
	if _, err := p.List(t.Context(), launchOf("Hangs", 2), EstimateAll); !strings.Contains(fmt.Sprint(err), "run out of disk space") {
		t.Error(err)
	}
}

func TestARunIsOfTheBenchmarkThatWasAskedFor(t *testing.T) {
	benchmarks := list(t, launchOf("Sub/x", 2)).Benchmarks
	for want, b := range benchmarks {
		binary, _ := b.Package.Binary(t.Context(), Layout{})
		result, err := b.RunAlone(t.Context(), binary, 7)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := result.Sample(result.Elapsed).Value("which"); got != float64(want) || result.Iterations != 7 {
			t.Errorf("%s gave %+v", b.Name, result)
		}
	}
	if len(benchmarks) != 3 {
		t.Error(benchmarks)
	}
}

func TestReadsAreLoggedFromTheStart(t *testing.T) {
	b := list(t, launchOf("Reads", 2)).Benchmarks[0]
	for _, want := range []Read{{filepath.Join(b.Package.Dir, "at start-up"), false}, {filepath.Join(b.Package.Dir, "later"), false}, {filepath.Join(b.Package.Dir, "program"), true}} {
		if !slices.Contains(b.Reads, want) {
			t.Errorf("%v is not among %v", want, b.Reads)
		}
	}
}

// Under go test it would run for minutes, as its timer hardly does.
func TestAnEstimateCountsThePausesOfTheTimer(t *testing.T) {
	if r := list(t, launchOf("Pauses", 2)).Benchmarks[0].Listed; r.Iterations > 10 || r.Pauses != r.Iterations {
		t.Errorf("%+v", r)
	}
}

func TestOneStallDoesNotEndAnEstimate(t *testing.T) {
	const tooLongToRetry = 100 * time.Millisecond
	if r := list(t, launchOf("Stalls", 2)).Benchmarks[0].Listed; r.Iterations == 1 && 0 < r.CPU && 2*r.CPU <= r.Elapsed && r.Elapsed <= tooLongToRetry {
		t.Errorf("%+v", r)
	}
}

func TestASampleHasTheFiguresOfGoTest(t *testing.T) {
	for want, r := range map[string]Result{
		"[{10 ns/op} {0 B/op} {0.9 allocs/op}]":          {allocations: 900, AllocatedBytes: 900},
		"[{10 ns/op} {0 B/op} {0 allocs/op}]":            {allocations: 1, AllocatedBytes: 64},
		"[{10 ns/op} {100 MB/s} {2 B/op} {3 allocs/op}]": {allocations: 3040, AllocatedBytes: 2999, bytesPerOp: 1},
		"[{1 a} {2 b} {0 B/op} {7 allocs/op}]":           {Metrics: []results.Value{{Value: 2, Unit: "b"}, {Unit: results.Time}, {Value: 7, Unit: results.Allocs}, {Value: 1, Unit: "a"}}},
	} {
		r.Iterations = 1000
		if got := fmt.Sprint(r.Sample(10 * time.Microsecond).Values); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := allocationsPerOp(3, 4); got != 0 {
		t.Errorf("three stray allocations in four slow operations are %v each", got)
	}
}

func TestTheUsersFlagsAreFound(t *testing.T) {
	for want, b := range map[string]*Builder{
		"":                {Options: Options{Flags: []string{"-tags=x"}}},
		"-X a=b":          {Options: Options{Flags: []string{"-ldflags=-s", "--ldflags", "-X a=b"}}},
		"-X pkg.Mode=set": {goflags: splitGOFLAGS(`-mod=mod '-ldflags=-X pkg.Mode=set' "-tags=a b"`)},
		"-w":              {goflags: splitGOFLAGS("-ldflags=-s"), Options: Options{Flags: []string{"-ldflags=-w", "-race"}}},
	} {
		if got := b.Flag("ldflags"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTwoToolchainsAreLinkedAlike(t *testing.T) {
	of := func(goVersion string) *Package { return &Package{Builder: &Builder{GoVersion: goVersion}} }
	for want, rival := range map[int]*Package{0: of("go1.22.1"), 1: of("go1.24.3 X:greenteagc"), 2: of("go1.26.0")} {
		ours, theirs := layoutFlags(Layout{Number: 3}, []*Package{of("go1.26.8"), rival}), layoutFlags(Layout{Number: 3}, []*Package{rival, of("go1.26.8")})
		if len(ours) != want || !slices.Equal(ours, theirs) {
			t.Errorf("with %s: %q and %q", rival.Builder.GoVersion, ours, theirs)
		}
	}
	if flags := layoutFlags(Layout{OrdinaryAlignment: true}, []*Package{of("go1.26.8")}); len(flags) != 1 || !strings.HasPrefix(flags[0], "-randlayout") {
		t.Errorf("with the alignment of go test: %q", flags)
	}
}

func TestAMacOSBinaryHasAUUID(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the standard library for macOS")
	}
	t.Parallel()
	p, err := open(t.TempDir(), "GOOS=darwin", "GOARCH=arm64")
	if err != nil {
		t.Fatal(err)
	}
	binary, err := p.Binary(t.Context(), Layout{})
	if err != nil {
		t.Fatal(err)
	}
	file, err := macho.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	const lcUUID = 0x1b
	if !slices.ContainsFunc(file.Loads, func(l macho.Load) bool { return file.ByteOrder.Uint32(l.Raw()) == lcUUID }) {
		t.Error("it has no LC_UUID")
	}
}

func TestTheStoreDoesNotGrowWithPackages(t *testing.T) {
	folder := t.TempDir()
	store, _ := NewStore(folder, folder)
	for i := range 6 {
		p := new(Package)
		for layout := range 32 {
			path := filepath.Join(folder, fmt.Sprint(i, "-", layout))
			if err := os.WriteFile(path, nil, 0o666); err != nil {
				t.Fatal(err)
			}
			if err := os.Truncate(path, maxStoredBytes/20); err != nil {
				t.Fatal(err)
			}
			if err := store.add(p, path); err != nil {
				t.Fatal(err)
			}
		}
		files, _ := os.ReadDir(folder)
		if len(files) != 20 || !store.has(filepath.Join(folder, fmt.Sprint(i, "-0"))) || !store.has(filepath.Join(folder, fmt.Sprint(i, "-31"))) {
			t.Fatalf("after package %d: %v", i, files)
		}
	}
}

func TestAnUnknownPackageTestingIsRefused(t *testing.T) {
	goroot := t.TempDir()
	p, _ := openAwkward()
	source, _ := os.ReadFile(filepath.Join(p.Builder.goroot, "src", "testing", "benchmark.go"))
	if err := os.MkdirAll(filepath.Join(goroot, "src", "testing"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(goroot, "src", "testing", "benchmark.go"), bytes.ReplaceAll(source, []byte("run1"), []byte("first")), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := (&Builder{goroot: goroot, GoVersion: "go1.99"}).harnessFiles(false); !strings.Contains(fmt.Sprint(err), "go1.99") {
		t.Error(err)
	}
}

func TestPatternsThatNameNothing(t *testing.T) {
	p, _ := openAwkward()
	found, err := p.Builder.Find(t.Context(), []string{"./nowhere", "./testdata/awkward/", "../../render/units"})
	if err != nil || len(found.Missing) != 1 || found.Missing["./nowhere"] == "" || len(found.Packages) != 1 {
		t.Error(found, err)
	}
}

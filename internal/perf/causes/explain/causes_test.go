package explain

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// writeSide returns the root of a side of testdata/sides.txtar.
func writeSide(t *testing.T, name string) string {
	files, root := must(txtar.FS(must(txtar.ParseFile("testdata/sides.txtar")))), t.TempDir()
	for _, folder := range []string{"both", name} {
		if err := os.CopyFS(root, must(fs.Sub(files, folder))); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func onlyBenchmark(t *testing.T, tree *checkout.Tree) *gotest.Benchmark {
	store := must(gotest.NewStore(t.TempDir(), t.TempDir()))
	builder := must(gotest.NewBuilder(t.Context(), tree, tree.Dir, gotest.Options{}, store))
	p := must(builder.Find(t.Context(), []string{"."})).Packages[0]
	launch := gotest.Launch{Selection: gotest.Selection{Bench: "."}, Procs: 1, Timeout: time.Minute}
	return must(p.List(t.Context(), launch, gotest.EstimateAll)).Benchmarks[0]
}

func TestMemoryIsProfiledOverEqualRuns(t *testing.T) {
	if os.Getenv("ALGOLAB_LONG_TESTS") == "" {
		t.Skip("it builds and profiles both sides; set ALGOLAB_LONG_TESTS=1")
	}
	old := onlyBenchmark(t, checkout.InPlace(filepath.Join(writeSide(t, "old"), "m")))
	fresh := onlyBenchmark(t, checkout.InPlace(filepath.Join(writeSide(t, "new"), "m")))
	for _, builds := range []pair.Of[*gotest.Benchmark]{{Old: old, New: fresh}, {Old: fresh, New: old}} {
		if memory := memoryOfEqualRuns(t.Context(), builds); memory.Old.Operations != memory.New.Operations {
			t.Errorf("%d and %d operations", memory.Old.Operations, memory.New.Operations)
		}
	}
}

func TestCausesComeFromTheRealCompiler(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds both sides")
	}
	oldRoot := writeSide(t, "old")
	old := onlyBenchmark(t, &checkout.Tree{Root: oldRoot, Dir: filepath.Join(oldRoot, "m")})
	fresh := onlyBenchmark(t, checkout.InPlace(filepath.Join(writeSide(t, "new"), "m")))
	got := describe(must(Causes(t.Context(), old, fresh, counts.NewCache(race.NewProgress(io.Discard, false)), race.NewProgress(io.Discard, false))))
	want := []string{
		"inlining p.(*Pair).push m/p.go:11: (*Pair).push is no longer inlined (m/p.go:11): marked go:noinline. Called 40 times an operation, from m/work.go:14.",
		"escape p.Work m/work.go:8: state in Work now escapes to the heap (m/work.go:8), once an operation. The cause is the edit at m/hook/hook.go:6: Last = state.",
		"bounds p.dot m/p.go:15: dot now has a bounds check at m/p.go:15: 40 more checks an operation. The likely cause is the removal at the old m/p.go:6: b = b[:len(a)].",
		"work p.spin m/p.go:5: spin runs 12 more statements an operation. The line at m/p.go:5 runs 22 times, up from 10. The likely cause is the edit at m/p.go:4: for i := range 22.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

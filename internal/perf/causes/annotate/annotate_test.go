package annotate

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A comment has a pattern for all that is said of its line. Nothing is said of a line without one.
const source = `package m

import (
	"math/bits"
	"sort"

	"example.com/m/other"
)

var Kept *int

type T struct{}

func (*T) deferring() {
	defer other.Small()
}

//go:noinline
func generic[E any](e E) E { return e }

func Work(xs []int, i int, t *T, f func()) int {
	n := xs[i] + xs[i+1] // ^2 bounds checks$
	n += bits.OnesCount(uint(n)) + other.Small()
	t.deferring() // ^m.\(\*T\).deferring is not inlined: unhandled op DEFER$
	other.Pinned() // ^other.Pinned is not inlined: marked go:noinline$
	n = generic(n) // ^m.generic is not inlined: marked go:noinline$
	f() // ^a call through an interface or a function value is not inlined$
	sort.Stable(nil) // ^sort.\w+ is not inlined$
	v := n // ^moves v to the heap, since it is stored where it outlives its scope, at m.go:30$
	Kept = &v
	if n < 0 {
		panic("a constant")
	}
	if n == 1 {
		panic(-1.5)
	}
	return len(make([]byte, 1<<20)) // ^allocates make\(\[\]byte, 1048576\), since it is too large for the stack
}
`

func TestEachLineGetsItsDecisions(t *testing.T) {
	if testing.Short() {
		t.Skip("it links a test binary")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.Mkdir(filepath.Join(root, "other"), 0o777))
	for name, text := range map[string]string{
		"go.mod":               "module example.com/m\n\ngo 1.24\n",
		"m.go":                 source,
		"m_test.go":            "package m\nimport \"testing\"\nvar work = Work\nfunc BenchmarkWork(*testing.B) { work(nil, 0, nil, nil) }\n",
		"other/broken_test.go": "package other\nvar _ = missing\n",
		"other/other.go":       "package other\nfunc Small() int { return 1 }\n//go:noinline\nfunc Pinned() {}\n",
	} {
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o666))
	}
	store, err := gotest.NewStore(t.TempDir(), t.TempDir())
	must(t, err)
	builder, err := gotest.NewBuilder(t.Context(), checkout.InPlace(root), root, gotest.Options{}, store)
	must(t, err)
	found, err := builder.Find(t.Context(), []string{"."})
	must(t, err)
	file := filepath.Join(root, "m.go")
	decisions, err := Decisions(t.Context(), found.Packages[0], []string{file})
	must(t, err)

	_, body, _ := strings.Cut(source, "func Work")
	first := strings.Count(source, "\n") - strings.Count(body, "\n") + 1
	for i, text := range strings.Split(body, "\n") {
		_, want, isMarked := strings.Cut(text, "// ")
		got := strings.Join(decisions[Line{file, first + i}], "; ")
		if isMarked != (got != "") || !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s\ngets %q", text, got)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package compiled_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/compiled/compiledtest"
)

const (
	pkg   = "example.com/m"
	goMod = "module " + pkg + "\ngo 1.26\n"
)

// loops imports nothing, so that it compiles for another architecture in an instant.
const loops = `package p

type B struct{ N int }

var Sink, Flag int

func mix(x int) int { return x*x + 7 }

func EmptyCall(b *B) { for i := 0; i < b.N; i++ { mix(i) } }
func EmptyRange(b *B) { for range b.N {} }
func EmptyDown(b *B) { for n := b.N; n > 0; n-- {} }
func EmptyOverwritten(b *B) { x := 0; for i := 0; i < b.N; i++ { x = mix(3) }; _ = x }
func EmptyInlined(b *B) { for i := 0; i < b.N; i++ {
	x := mix(i)
	_ = mix(x)
} }
var Other *B
func EmptyChecks(b *B) { for i := 0; i < b.N; i++ { _ = Other.N + i%Flag } }
func Closure() func(*B) { return func(b *B) { for range b.N { mix(1) } } }
//go:noinline
func generic[T any](b *B) { for range b.N {} }
func Instance(b *B) { generic[int](b) }

func NoLoop(b *B) { Sink = mix(b.N) }
func Add(b *B) { x := 0; for i := 0; i < b.N; i++ { x += i }; Sink = x }
func Count(b *B) { x := Sink; for range b.N { x++ }; Sink = x }
func Shift(b *B) { x := Sink; for range b.N { x <<= 1 }; Sink = x }
func Store(b *B) { for i := range b.N { Sink = i } }
func Increment(b *B) { for range b.N { Sink++ } }
func Check(b *B) { for range b.N { if Flag != 0 { return } } }
func Search(p *[256]int) (i uint8) { for p[i] != 0 { i++ }; return i }
func Wait() { for Flag == 0 {} }
//go:noinline
func nothing() {}
func Call(b *B) { for range b.N { nothing() } }
`

func TestHasEmptyLoop(t *testing.T) {
	empty := strings.Fields("EmptyCall EmptyRange EmptyDown EmptyOverwritten EmptyInlined EmptyChecks Closure.func1 generic[go.shape.int] generic[...]")
	working := strings.Fields("NoLoop Add Count Shift Store Increment Check Search Wait Call")
	for _, arch := range []string{"amd64", "arm64"} {
		t.Run(arch, func(t *testing.T) {
			m := compiledtest.Module(t, map[string]string{"go.mod": goMod, "p.go": loops}, "GOARCH="+arch)
			for _, name := range slices.Concat(empty, working) {
				got, err := m.HasEmptyLoop(t.Context(), pkg, pkg+"."+name)
				if want := slices.Contains(empty, name); got != want || err != nil {
					t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
				}
			}
			if _, err := m.HasEmptyLoop(t.Context(), pkg, pkg+".Missing"); err == nil {
				t.Error("no error for a function that does not exist")
			}
		})
	}
}

func TestHasEmptyLoopInAnExternalTest(t *testing.T) {
	m := compiledtest.Module(t, map[string]string{"go.mod": goMod, "p.v2/p_test.go": `package p_test
import "testing"
func BenchmarkMix(b *testing.B) { b.Run("a", func(b *testing.B) { for i := 0; i < b.N; i++ {} }) }`})
	if got, err := m.HasEmptyLoop(t.Context(), pkg+"/p.v2", pkg+"/p%2ev2_test.BenchmarkMix.func1"); !got || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestSymbols(t *testing.T) {
	const source = "package p\n\nvar Table = []int{1}\n\nfunc small() int { return Table[0] }\n\nfunc Work() int { return small() }\n"
	work := func(prefix, gcflags string) *compiled.Symbol {
		m := compiledtest.Module(t, map[string]string{"go.mod": goMod, "p.go": prefix + source})
		m.Gcflags = gcflags
		if _, err := m.Load(t.Context(), []string{pkg}); err != nil {
			t.Fatal(err)
		}
		p := m.Graph[pkg]
		listing, err := m.Symbols(t.Context(), []string{pkg}, []*compiled.Package{p})
		if err != nil {
			t.Fatal(err)
		}
		symbols, err := listing.Of(p)
		if err != nil {
			t.Fatal(err)
		}
		return symbols[slices.IndexFunc(symbols, func(s *compiled.Symbol) bool { return s.Name == pkg+".Work" })]
	}
	plain := work("", "")
	if first := slices.Collect(plain.Positions())[0]; filepath.Base(first.File) != "p.go" || first.Line != 7 || plain.Kind != compiled.Function {
		t.Errorf("Work is at %v, of kind %v", first, plain.Kind)
	}
	if work("// Words.\n", "").Hash != plain.Hash {
		t.Error("the hash depends on the folder or on lines")
	}
	for gcflags, want := range map[string]bool{"-l": true, "all=-l": true, "./...=-l": true, "fmt=-l": false} {
		if calls := slices.Contains(work("", gcflags).References, compiled.Reference{Name: pkg + ".small"}); calls != want {
			t.Errorf("with -gcflags=%s, Work calls small: %v", gcflags, calls)
		}
	}
}

func TestDecisions(t *testing.T) {
	m := compiledtest.Module(t, map[string]string{
		"go.mod": goMod,
		"p/p.go": `package p

var Last *[64]int

type T struct{ values []int }

func scale(v int) int { return v*3 + 1 }

func (t *T) Sum(i int) int { return scale(t.values[i]) }

func deferring() { defer println() }

func costly() { deferring(); deferring() }

//go:noinline
func keep(state *[64]int) {
	Last = state
}

func Grow(s []int) []int { return append(s, 1) }

var boxed any = new(T)
`,
		"p/p_test.go": `package p

func work() {
	var state [64]int
	keep(&state)
}
`})
	decisions, err := m.DecisionsInTest(t.Context(), pkg+"/p", []string{pkg + "/p"})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, d := range decisions {
		line := fmt.Sprintf("%s:%d:%d %s %s: %s (%s) costs=%v", d.File, d.Line, d.Column, d.Function, d.Kind, d.Subject, d.Reason, d.Cost > 0)
		for _, step := range d.Flow {
			line += fmt.Sprintf("; %s:%d %s", step.File, step.Line, step.Text)
		}
		lines = append(lines, line)
	}
	root, _ := filepath.EvalSymlinks(m.Root)
	folders := strings.NewReplacer(filepath.Join(root, "p")+string(filepath.Separator), "@", filepath.Join(m.Root, "p")+string(filepath.Separator), "@")
	got := folders.Replace(strings.Join(lines, "\n"))
	for _, want := range []string{
		"@p.go:7:6 p.scale can inline: scale () costs=true",
		"@p.go:9:42 p.(*T).Sum call inlined: scale () costs=false",
		"@p.go:9:51 p.(*T).Sum bounds check:  (index)",
		"@p.go:11:6 p.deferring cannot inline: deferring (unhandled op DEFER) costs=false",
		"@p.go:13:6 p.costly cannot inline: costly (function too complex: cost 118 exceeds budget 80) costs=true",
		"@p.go:16:11 p.keep leaking parameter: state () costs=false; @p.go:17 Last = state (assign)",
		"p.Grow escapes to heap: append () costs=false; @p.go:20 append(s, 1) (spill)",
		"p.init escapes to heap: new(T) () costs=false; @p.go:22 new(T) (spill)",
		"@p_test.go:4:6 p.work moved to heap: state () costs=false; @p_test.go:5 &state (address-of); @p_test.go:5 keep(&state) (call parameter)",
	} {
		if strings.Count(got, want) != 1 {
			t.Errorf("want once: %s\ngot:\n%s", want, got)
		}
	}
}

func TestDecisionsNameABuildError(t *testing.T) {
	m := compiledtest.Module(t, map[string]string{"go.mod": goMod, "p.go": "package p\nvar x = missing"})
	if _, err := m.DecisionsInTest(t.Context(), pkg, []string{pkg}); err == nil || !strings.Contains(err.Error(), "undefined: missing") {
		t.Errorf("got %v", err)
	}
}

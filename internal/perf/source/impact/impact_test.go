package impact

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/compiled/compiledtest"
)

var (
	alternatives = regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)
	expectation  = regexp.MustCompile(`func Benchmark(\w+)\(.* // want (.*)`)
)

// change is two sides of the module example.com/m, written as testdata/symbols.txtar explains.
type change struct {
	old, new *compiled.Module
	files    []string
	want     map[string]map[string]string // by package and benchmark
}

func newChange(t *testing.T, archive string) *change {
	t.Helper()
	c := &change{want: map[string]map[string]string{}}
	sides := [2]map[string]string{{}, {}}
	for i, choice := range []string{"$1", "$2"} {
		for _, file := range txtar.Parse([]byte(alternatives.ReplaceAllString(archive, choice))).Files {
			sides[i][file.Name] = string(file.Data)
		}
	}
	for name, content := range sides[1] {
		if content != sides[0][name] {
			c.files = append(c.files, name)
		}
		for _, match := range expectation.FindAllStringSubmatch(content, -1) {
			pkg := path.Join("example.com/m", path.Dir(name))
			if c.want[pkg] == nil {
				c.want[pkg] = map[string]string{}
			}
			c.want[pkg][match[1]] = match[2]
		}
	}
	c.old, c.new = compiledtest.Module(t, sides[0]), compiledtest.Module(t, sides[1])
	return c
}

func readChange(t *testing.T, name string) *change {
	t.Helper()
	archive, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return newChange(t, string(archive))
}

// needCgo leaves out the packages in these folders if there is no C compiler.
func (c *change) needCgo(t *testing.T, folders ...string) {
	if enabled, _, _ := c.new.Go(t.Context(), []string{"env"}, "CGO_ENABLED"); strings.TrimSpace(string(enabled)) != "1" {
		for _, folder := range folders {
			delete(c.want, "example.com/m/"+folder)
		}
	}
}

// analyze loads both sides anew, as a test may have edited one.
func analyze(t *testing.T, old, new *compiled.Module, packages, changedFiles []string) *Analysis {
	t.Helper()
	modules := pair.Map(pair.Of[*compiled.Module]{Old: old, New: new}, func(m *compiled.Module) *compiled.Module {
		loaded := &compiled.Module{Go: m.Go, Root: m.Root, Dir: m.Dir, GoVersion: m.GoVersion}
		if _, err := loaded.Load(t.Context(), []string{"./..."}); err != nil {
			t.Fatal(err)
		}
		return loaded
	})
	a, err := Analyze(t.Context(), modules, packages, changedFiles)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func (a *Analysis) functions(pkg string) (names []string) {
	for _, b := range a.binaries[pkg].benchmarks {
		names = append(names, b.name)
	}
	return names
}

// check analyses the change, and compares the reasons with those wanted.
func (c *change) check(t *testing.T) *Analysis {
	t.Helper()
	var packages []string
	for pkg := range c.want {
		packages = append(packages, pkg)
	}
	a := analyze(t, c.old, c.new, packages, c.files)
	for pkg, benchmarks := range c.want {
		for name, want := range benchmarks {
			got := a.Reason(pkg, name)
			if want == "nothing" && got != "" || want != "nothing" && !strings.Contains(got, want) {
				t.Errorf("%s %s: the reason is %q, want %s", pkg, name, got, want)
			}
		}
	}
	return a
}

func TestChangesInSymbols(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a module twice")
	}
	c := readChange(t, "testdata/symbols.txtar")
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		delete(c.want, "example.com/m/assembly")
	}
	c.needCgo(t, "callback")
	a := c.check(t)

	changed := map[string]Function{}
	for _, function := range a.Changed {
		changed[function.Name] = function
	}
	for name, want := range map[string]bool{
		"code.Body": true, "code.Unused": true, "code.Added": true, "code.(*Thing).String": true, "code.Text": true,
		"code.NumberedVariable": true, "code.keep": true, "lib.Scale": true, "lib.Fill": true, "main.main": true,
		"code.Reworded": false, "code.Renamed": false, "code.Constant": false, "code.Escape": false, "code.Steady": false,
		"main.same": false, "code.BenchmarkOwn": false,
	} {
		if _, got := changed[name]; got != want {
			t.Errorf("%s is among the changed functions: %v, want %v", name, got, want)
		}
	}
	for name, want := range map[string]bool{
		"code.Body": true, "lib.Scale": true, "code.(*Thing).String": true, "code.Folded": true, "table.atStartUp": true,
		"code.Unused": false, "code.(*Plain).Seldom": false, "main.main": false, "table.unused": false,
	} {
		if function, found := changed[name]; !found || a.Reached[function] != want {
			t.Errorf("%s is changed: %v, and reached: %v", name, found, a.Reached[function])
		}
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(a.Reached)), func(f Function) bool { return f.Name == "code.Reworded" && a.Reached[f] }) {
		t.Error("a function that compiles as before is not known to be reached, so another module would call it uncovered")
	}
	if got, want := changed["lib.Scale"], (Function{"example.com/m/lib.v2", "lib.Scale", "lib.v2/lib.go", 5, 5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := a.functions("example.com/m/code"); len(got) != len(c.want["example.com/m/code"]) || got[len(got)-1] != "ExternalSteady" {
		t.Errorf("the benchmarks are %v", got)
	}
}

func TestChangesInInputsNeedNoCompiler(t *testing.T) {
	c := readChange(t, "testdata/inputs.txtar")
	c.needCgo(t, "cgo", "header")
	var compilations atomic.Int32
	run := c.new.Go
	c.new.Go = func(ctx context.Context, verb []string, args ...string) ([]byte, []byte, error) {
		if slices.Contains(args, "-export") {
			compilations.Add(1)
		}
		return run(ctx, verb, args...)
	}
	a := c.check(t)
	if compilations.Load() != 0 || len(a.Changed) != 0 {
		t.Errorf("%d compilations, and changed functions %v", compilations.Load(), a.Changed)
	}
	if got := a.functions("example.com/m/comment"); !slices.Equal(got, []string{"Work"}) {
		t.Errorf("the benchmarks are %v", got)
	}
	if a.Reason("example.com/m/comment", "Unknown") == "" || a.Reason("example.com/m/unknown", "Work") == "" {
		t.Error("a benchmark that was not analysed is called unaffected")
	}
}

const oneBenchmark = `
-- p_test.go --
package p

import (
	"testing"

	"example.com/dep"
)

var kept *int

func BenchmarkLoop(b *testing.B) { for i := 0; i < b.N; i++ { kept = &i }; dep.Work() } // want %s
-- a/go.mod --
module example.com/dep
-- a/dep.go --
package dep

func Work() { println(1) }
-- b/go.mod --
module example.com/dep
-- b/dep.go --
package dep

func Work() { println(2) }
-- go.mod --
module example.com/m
require example.com/dep v1.0.0
`

func TestChangesInModules(t *testing.T) {
	const replace = "replace example.com/dep => ./a\n"
	for _, test := range []struct {
		name, goMod, want string
		compiles          bool
	}{
		{"godebug", replace + "go 1.26\n«¦godebug panicnil=1»", "GODEBUG", false},
		{"go line", replace + "go «1.23¦1.26»", "go line changes from 1.23 to 1.26", false},
		{"toolchain that is not used", replace + "go 1.25.0\n«¦toolchain go1.25.1»", "nothing", false},
		{"language", replace + "go «1.21¦1.22»\ngodebug default=go1.21", "its own compiled code", true},
		{"replacement", "go 1.26\nreplace example.com/dep => ./«a¦b»", "changed", true},
		{"go.work", "go 1.26\n" + replace + "-- go.work --\ngo 1.26\nuse .\n«¦replace example.com/dep => ./b»", "changed", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.compiles && testing.Short() {
				t.Skip("compiles a module twice")
			}
			newChange(t, fmt.Sprintf(oneBenchmark, test.want)+test.goMod).check(t)
		})
	}
}

func TestCancellingIsAnError(t *testing.T) {
	module := compiledtest.Module(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Analyze(ctx, pair.Of[*compiled.Module]{Old: module, New: module}, []string{"example.com/m"}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAToolchainThatIsNotUnderstoodAffectsEverything(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a module twice")
	}
	const unrelated = "go 1.26\nreplace example.com/dep => ./a\n-- p.go --\npackage p\nfunc Unused() int { return «1¦2» }\n"
	for want, spoil := range map[string]func(*compiled.Module){
		"nothing": func(*compiled.Module) {},
		"cannot read the compiled code of go1.99": func(m *compiled.Module) { m.GoVersion = "go1.99" },
		"does not understand": func(m *compiled.Module) {
			run := m.Go
			m.Go = func(ctx context.Context, verb []string, args ...string) ([]byte, []byte, error) {
				stdout, stderr, err := run(ctx, verb, args...)
				return stdout, bytes.ReplaceAll(stderr, []byte(" SRODATA "), []byte(" rodata ")), err
			}
		},
	} {
		c := newChange(t, fmt.Sprintf(oneBenchmark, want)+unrelated)
		spoil(c.old)
		spoil(c.new)
		c.check(t)
	}
}

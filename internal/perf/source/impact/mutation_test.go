package impact

import (
	"context"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/compiled/compiledtest"
)

var (
	mutants       = flag.Int("mutants", 3, "how many mutants that build to try, or more until one changes a benchmark")
	mutantSeed    = flag.Uint64("mutant-seed", 1, "the seed that chooses the mutants")
	mutantPackage = flag.String("mutant-package", "image/color", "the standard package to mutate; it must import nothing internal")
)

const copyPath = "example.com/copy"

// standardPackage returns the files of a package of the standard library as a module.
func standardPackage(t *testing.T, path string) map[string]string {
	t.Helper()
	output, err := exec.Command("go", "list", "-f", "{{.Dir}}", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	dir := strings.TrimSpace(string(output))
	names, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	files := map[string]string{"go.mod": "module " + copyPath + "\ngo 1.26\n"}
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(name)] = strings.ReplaceAll(string(source), `"`+path+`"`+"\n", `"`+copyPath+`"`+"\n")
	}
	return files
}

// mutation replaces a range of a file.
type mutation struct {
	file       string
	line       int
	start, end int
	text       string
}

var otherOperator = map[token.Token]string{
	token.LSS: "<=", token.GTR: ">=", token.LEQ: "<", token.GEQ: ">", token.EQL: "!=", token.NEQ: "==", token.LAND: "||", token.ADD: "-",
}

// mutationsOf changes operators and numbers, in tables and constants too, and adds allocations and defers.
func mutationsOf(t *testing.T, name, source string) []mutation {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	var mutations []mutation
	add := func(at token.Pos, length int, text string) {
		position := positions.Position(at)
		mutations = append(mutations, mutation{name, position.Line, position.Offset, position.Offset + length, text})
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if other, ok := otherOperator[node.Op]; ok {
				add(node.OpPos, len(node.Op.String()), other)
			}
		case *ast.BasicLit:
			if node.Kind == token.INT {
				add(node.Pos(), len(node.Value), "("+node.Value+"+1)")
			}
		case *ast.FuncDecl:
			add(node.Body.Lbrace+1, 0, "mutantSink = new([40]byte);")
			add(node.Body.Lbrace+1, 0, "for range 2 { defer func() {}() };")
		}
	}
	return mutations
}

var allocations = regexp.MustCompile(`\d+ allocs/op`)

// observe returns what each benchmark does: how often each block runs, and its allocations. It is nil if the module does not build.
// A mutant's blocks move, so only the counts that are not 0 are kept, in order.
func observe(t *testing.T, m *compiled.Module, benchmarks []string) map[string]string {
	program, profile := filepath.Join(m.Root, "counted.exe"), filepath.Join(m.Root, "counts")
	if _, _, err := m.Go(t.Context(), []string{"test"}, "-c", "-vet=off", "-covermode=count", "-ldflags=-s -w", "-o", program); err != nil {
		return nil
	}
	observed := map[string]string{}
	for _, name := range benchmarks {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second) // a mutant may loop for ever
		run := exec.CommandContext(ctx, program, "-test.run=^$", "-test.bench=^Benchmark"+name+"$", "-test.benchtime=20x", "-test.cpu=1",
			"-test.benchmem", "-test.coverprofile="+profile)
		output, err := run.Output()
		cancel()
		counts, _ := os.ReadFile(profile)
		os.Remove(profile)
		observed[name] = fmt.Sprint(err, allocations.FindAllString(string(output), -1))
		for line := range strings.Lines(string(counts)) {
			if _, count, _ := strings.Cut(line, " "); !strings.HasSuffix(count, " 0\n") {
				observed[name] += count
			}
		}
	}
	return observed
}

func TestNoMutantIsMissed(t *testing.T) {
	if os.Getenv("ALGOLAB_LONG_TESTS") == "" {
		t.Skip("builds and runs each mutant; set ALGOLAB_LONG_TESTS=1")
	}
	files := standardPackage(t, *mutantPackage)
	var mutations []mutation
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			mutations = append(mutations, mutationsOf(t, name, files[name])...)
		}
	}
	files[mutations[0].file] += "\nvar mutantSink any\n"
	random := rand.New(rand.NewPCG(*mutantSeed, 0))
	random.Shuffle(len(mutations), func(i, j int) { mutations[i], mutations[j] = mutations[j], mutations[i] })

	old, new := compiledtest.Module(t, files), compiledtest.Module(t, files)
	benchmarks := analyzeCopy(t, old, new).functions(copyPath)
	before := observe(t, old, benchmarks)
	var tried, changed, others, skipped int
	for _, m := range mutations {
		if tried >= *mutants && changed > 0 {
			break
		}
		source := files[m.file]
		compiledtest.Write(t, new.Root, map[string]string{m.file: source[:m.start] + m.text + source[m.end:]})
		if after := observe(t, new, benchmarks); after != nil {
			tried++
			a := analyzeCopy(t, old, new, m.file)
			for _, name := range benchmarks {
				switch differs, selected := before[name] != after[name], a.Reason(copyPath, name) != ""; {
				case differs && !selected:
					t.Errorf("%s:%d, %q for %q: Benchmark%s changed and was not selected", m.file, m.line, m.text, source[m.start:m.end], name)
				case differs:
					changed++
				case selected:
					others++
				default:
					skipped++
				}
			}
		}
		compiledtest.Write(t, new.Root, map[string]string{m.file: source})
	}
	t.Logf("%d mutants of %s, %d benchmarks: %d changed and were selected, %d others were selected, %d were not",
		tried, *mutantPackage, len(benchmarks), changed, others, skipped)
	if changed == 0 {
		t.Error("no mutant changed a benchmark, so nothing was tested")
	}
}

func analyzeCopy(t *testing.T, old, new *compiled.Module, changedFiles ...string) *Analysis {
	t.Helper()
	return analyze(t, old, new, []string{copyPath}, changedFiles)
}

func TestAnEditToRegexpSelectsOnlyItsBenchmarks(t *testing.T) {
	if os.Getenv("ALGOLAB_LONG_TESTS") == "" {
		t.Skip("compiles regexp twice; set ALGOLAB_LONG_TESTS=1")
	}
	files := standardPackage(t, "regexp")
	for name, source := range files { // a module cannot import this one
		files[name] = strings.NewReplacer(`"internal/testenv"`, "", `testenv.Builder()`, `""`).Replace(source)
	}
	old := compiledtest.Module(t, files)
	const start = "func QuoteMeta(s string) string {"
	files["regexp.go"] = "// Every line moves.\n" + strings.Replace(files["regexp.go"], start, start+"\nif s == \"x\" { return s }", 1)
	a := analyzeCopy(t, old, compiledtest.Module(t, files), "regexp.go")
	selected := slices.DeleteFunc(slices.Clone(a.functions(copyPath)), func(name string) bool { return a.Reason(copyPath, name) == "" })
	if !slices.Equal(selected, []string{"QuoteMetaAll", "QuoteMetaNone"}) || len(a.Changed) != 1 || a.Changed[0].Name != "regexp.QuoteMeta" {
		t.Errorf("selected %v, as %s; changed %v", selected, a.Reason(copyPath, "QuoteMetaAll"), a.Changed)
	}
}

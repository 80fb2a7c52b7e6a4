package contest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/jelly"
	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/process"
)

func TestMain(m *testing.M) {
	process.ServeStopwatch()
	m.Run()
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

// shellTest returns a test of a shell script.
func shellTest(ctx context.Context, t *testing.T, p *problem.Problem, script string, timeout time.Duration) *Test {
	t.Helper()
	sh, err := findExecutable("sh")
	if err != nil {
		t.Skip(err)
	}
	watch, err := process.StartStopwatch(ctx)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(watch.Close)
	return &Test{
		Problem: p, Solvers: []Solver{{Name: "script", Program: process.Program{sh, "-c", script}}},
		Limits: process.Limits{Time: timeout, CPU: timeout}, Stopwatch: watch, Scratch: t.TempDir(), Note: func(string) {},
	}
}

func TestTheShortestSearchHasEveryExtreme(t *testing.T) {
	for _, p := range algos.Problems() {
		var declared []string
		sizes := map[string][]int{}
		for file := range (Search{Problem: p, Smallest: p.Sizes.Min, Largest: p.Sizes.Contest, Time: -1}).Files() {
			loaded, err := file.load()
			if err != nil || len(loaded.cases) == 0 {
				t.Fatalf("%s, %s: no cases (%v)", p.Name, file, err)
			}
			if file.kind == declaredExtreme {
				declared = append(declared, file.name)
			}
			sizes[file.shape] = append(sizes[file.shape], LargestSize(loaded.cases))
		}
		if len(declared) != len(p.Extremes) {
			t.Errorf("%s: only %q", p.Name, declared)
		}
		for _, shape := range p.Shapes {
			if got := sizes[shape.Name]; got[0] != p.Sizes.Min || got[len(got)-1] != p.Sizes.Contest {
				t.Errorf("%s, %s: sizes %v", p.Name, shape.Name, got)
			}
		}
	}
}

func TestANarrowedSearchKeepsToItsSizesAndTheContestsLimits(t *testing.T) {
	const smallest, largest, files = 10, 20, 150
	for _, p := range algos.Problems() {
		seen := 0
		for file := range (Search{Problem: p, Smallest: smallest, Largest: largest, Time: time.Hour}).Files() {
			loaded, _ := file.load()
			if len(loaded.cases) == 0 {
				continue
			}
			if sizes := sizesOf(loaded.cases); slices.Min(sizes) < smallest || slices.Max(sizes) > largest {
				t.Errorf("%s, %s: sizes %v", p.Name, file, sizes)
			}
			if _, err := p.ReadValid(bytes.NewReader(p.Format(loaded.cases)), problem.ReadOptions{Strict: true}); err != nil {
				t.Errorf("%s, %s: %v", p.Name, file, err)
			}
			seen++
			if seen == files {
				break
			}
		}
	}
}

func TestAFaultOfSizeIsCorneredInAFewRuns(t *testing.T) {
	runs := filepath.Join(t.TempDir(), "runs")
	test := shellTest(t.Context(), t, jelly.Problem, "echo >>'"+runs+"'; read n; [ $n -lt 62 ]", time.Minute)
	search := Search{Problem: jelly.Problem, Smallest: 2, Largest: 100}
	failure, _, err := test.Run(t.Context(), slices.Values([]File{search.oneCase(shapeExtreme, "rows", 100, 1)}))
	if failure == nil {
		t.Fatal(err)
	}
	failure = test.bisectSize(t.Context(), t.Context(), failure, 0)
	if lines, _ := os.ReadFile(runs); LargestSize(failure.Cases) != 62 || len(lines) > 7 {
		t.Errorf("N=%d after %d runs", LargestSize(failure.Cases), len(lines))
	}
}

// stuckProblem is jelly with a solver that calls solving and then does not return during the test.
func stuckProblem(t *testing.T, solving func()) (*problem.Problem, []File) {
	stuck := *jelly.Problem
	stuck.Check = func(problem.Input, []int) error {
		solving()
		<-t.Context().Done()
		return nil
	}
	stuck.Implementations = []problem.Implementation[problem.Input]{{Solve: func(problem.Input) ([]int, error) {
		return nil, stuck.Check(nil, nil)
	}}}
	files, err := UsersFiles(&stuck, writeFile(t, "grid", "2\n1 2\n3 4\n"), nil)
	if err != nil {
		t.Fatal(err)
	}
	return &stuck, files
}

func TestCancellingDoesNotWaitForTheLabsSolver(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p, files := stuckProblem(t, cancel)
	if _, _, err := shellTest(ctx, t, p, "echo 2 4", time.Hour).Run(ctx, slices.Values(files)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestATimeOutDoesNotWaitForTheLabsSolver(t *testing.T) {
	t.Parallel()
	p, files := stuckProblem(t, func() {})
	test := shellTest(t.Context(), t, p, "sleep 600", time.Millisecond)
	failure, _, err := test.Run(t.Context(), slices.Values(files))
	if failure == nil || !errors.Is(failure.Result.Failure, process.ErrTimeout) {
		t.Fatalf("got %v, %v", failure, err)
	}
	var listed strings.Builder
	_, err = test.Save(t.Context(), test.Shrink(t.Context(), failure, 0), outdir.Dir(t.TempDir()), &listed)
	if err != nil || !strings.Contains(listed.String(), "right answer: not saved") {
		t.Errorf("got %v, %s", err, &listed)
	}
}

func TestAnUncheckedAnswerHasNoVerdict(t *testing.T) {
	t.Parallel()
	p, _ := stuckProblem(t, func() {})
	test := Test{Problem: p, Limits: process.Limits{Time: time.Millisecond, CPU: time.Millisecond}}
	_, err := test.checked(t.Context(), []problem.Input{jelly.Grid{N: 2}}, process.Result{Output: []byte("2\n4\n")})
	if err == nil || !strings.Contains(err.Error(), "no verdict") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingCompilerIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for name, want := range map[string]string{
		"a.c": "C needs gcc", "a.cpp": "C++ needs g++", "a.go": "Go needs go",
		"a.rs": "Rust needs rustc", "a.java": "Java needs javac", "a.py": "Python needs python3",
	} {
		_, err := Prepare(t.Context(), writeFile(t, name, ""), t.TempDir(), process.Limits{}, io.Discard)
		if err == nil || !strings.HasPrefix(err.Error(), want+", which is not on PATH") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAScriptKeepsItsOwnInterpreter(t *testing.T) {
	path := writeFile(t, "a.py", "#!/usr/bin/pypy3\n")
	if _, err := findExecutable(path); err != nil {
		t.Skip("scripts are not executable on this system")
	}
	program, err := Prepare(t.Context(), path, t.TempDir(), process.Limits{}, io.Discard)
	if !slices.Equal(program, process.Program{path}) {
		t.Errorf("got %q, %v", program, err)
	}
}

func TestFindJavaNames(t *testing.T) {
	const main = " public static void main(String[] a) {} "
	for text, want := range map[string]javaNames{
		"public final class Main {" + main + "}":                                                             {"", "Main", "Main"},
		"class Edge {} class Codechef { public class Inner {}" + main + "}":                                  {"", "", "Codechef"},
		"package a.b; class T {" + main + "} public class A { void f() {}" + main + "}":                      {"a.b.", "A", "A"},
		"public class Util {} class Main {" + main + "}":                                                     {"", "Util", "Main"},
		"// public class No\n/* class Nor { */ class A { char c = '{'; String s = \"\\\"{//\";" + main + "}": {"", "", "A"},
	} {
		if got := findJavaNames(text); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

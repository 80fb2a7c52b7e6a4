// Package cmd_test runs the built commands as a user does.
package cmd_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// bin holds the commands and the known-wrong solutions. It is first on PATH.
var bin string

// runsLongTests adds the slowest tests, which would double the suite's time.
var runsLongTests = os.Getenv("ALGOLAB_LONG_TESTS") != ""

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "algolab-bin"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin, "./solve", "./lab", "./profile",
		"./testdata/wrong/sortedrows", "./testdata/wrong/greedy", "./testdata/wrong/noplain")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	os.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	m.Run()
}

func TestScripts(t *testing.T) {
	t.Parallel()
	watchSources(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		// With a build cache of its own, a script would compile the standard library.
		Setup: func(env *testscript.Env) error {
			cache, err := exec.Command("go", "env", "GOCACHE").Output()
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Setenv("ALGOLAB", checkout(t))
			return err
		},
		Condition: func(name string) (bool, error) {
			if name != "long" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return runsLongTests, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE COMMAND... runs a command that must exit with that code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if code := exitCode(ts.Exec(args[1], args[2:]...)); strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d, want %s", code, args[0])
				}
			},
		},
	})
}

// watchSources keeps go test from reusing a result after the commands' sources change.
func watchSources(t *testing.T) {
	for _, folder := range []string{".", "../algos", "../bench", "../internal"} {
		if err := filepath.Walk(folder, func(_ string, _ os.FileInfo, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// run runs a command in a folder, and fails the test unless it succeeds.
func run(t *testing.T, dir string, words ...string) string {
	t.Helper()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", words, err, output)
	}
	return string(output)
}

// The folders in testdata/stored are as releases wrote them, and must never be regenerated.
func TestStoredResultsStillOpen(t *testing.T) {
	for command, wants := range map[string][]string{
		"lab report -format json v1":                                  {`"version": 1`, `"paired": true`, `"samples": 3`, `"steps/op"`, `"seed": "1"`, `"implementation": "cover"`},
		"lab report -format json v2/bench":                            {`"paired": true`, `"winner": "append"`, `"samples": 6`},
		"lab report v2/bench":                                         {"<b>plus</b> flame graph", "words.go"},
		"lab compare -threshold 900% v2/diff/old.txt v2/diff/new.txt": {"allocs/op", "Measured", "ok: "},
		"profile flame -base v2/diff/profiles/words.Join_impl=append-2.mem.old.pprof v2/diff/profiles/words.Join_impl=append-2.mem.pprof": {"per operation", "text = append(text, word...)"},
		"lab compare -threshold 900% -format json v3/review/old.txt v3/review/new.txt":                                                    {`"unit": "stmts/op"`, `"new": 3003`, `"paired": true`, "by CPU time"},
		"profile flame -base v3/review/profiles/m.Sum-2.cpu.old.pprof v3/review/profiles/m.Sum-2.cpu.pprof":                               {"per operation", "scale"},
		"lab compare -threshold 900% -format json v4/review/old.txt v4/review/new.txt":                                                    {`"kind": "live-heap"`, `"paired": true`, "it allocates"},
		"profile flame -base v4/review/profiles/m.Keep_impl=small-2.mem.old.pprof v4/review/profiles/m.Keep_impl=small-2.mem.pprof":       {"per operation", "kept = append("},
		"lab report -format text v4/bench":   {"use small (answers not checked)"},
		"profile flame v3/count/count.pprof": {"statements, per operation", "sum += scale(v)"},
		"lab report v1":                      {"<b>cover</b> flame graph", "<b>augment</b> flame graph"},
		"profile flame -format folded -base v1/profiles/jelly.augment.pprof v1/profiles/jelly.cover.pprof": {"impl=augment: cpu, per operation", "depthFirst"},
	} {
		output := run(t, "testdata/stored", strings.Fields(command)...)
		for _, want := range wants {
			if !strings.Contains(output, want) {
				t.Errorf("%s: no %s in the output", command, want)
			}
		}
	}
}

// Package perf has no code. The instruments are the packages below it.
package perf

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheInstrumentsKnowNoProblem(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", "-test", "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	const module = "github.com/algolab/algolab/"
	if !strings.Contains(string(output), module+"internal/perf/timing/race\n") {
		t.Fatalf("the instruments are not among:\n%s", output)
	}
	for line := range strings.Lines(string(output)) {
		if strings.HasPrefix(line, module+"algos") || strings.HasPrefix(line, module+"bench") {
			t.Errorf("the instruments import %s", strings.TrimSpace(line))
		}
	}
}

func TestWhatRunsABinaryImportsNothingThatDraws(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", "./source/...", "./timing/...").Output()
	if err != nil || !strings.Contains(string(output), "/source/gotest\n") {
		t.Fatalf("%v: %s", err, output)
	}
	for _, drawer := range []string{"/render/flame\n", "/render/report\n", "/render/table\n"} {
		if strings.Contains(string(output), drawer) {
			t.Errorf("they import %s", drawer)
		}
	}
}

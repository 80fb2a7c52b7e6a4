package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// smallGrid is an input of jelly whose answer is 2, 4.
const smallGrid = "2\n1 2\n3 4\n"

var buildFlawed = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-ldflags=-s -w", "-o", bin, "./testdata/wrong/flawed").CombinedOutput()
})

// A stressRun is one run of lab stress, in a folder of its own.
type stressRun struct {
	t           *testing.T
	dir, output string
}

// stressIn runs lab stress with the shortest search, and requires an exit code.
func stressIn(t *testing.T, dir string, code int, args ...string) stressRun {
	t.Helper()
	cmd := exec.Command("lab", append([]string{"stress", "-time", "1ns"}, args...)...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if exitCode(err) != code {
		t.Fatalf("%q: %v, want exit code %d\n%s", args, err, code, output)
	}
	return stressRun{t, dir, string(output)}
}

func needFlawed(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds a program")
	}
	if output, err := buildFlawed(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func stressFlawed(t *testing.T, code int, problem, flaw string, args ...string) stressRun {
	t.Helper()
	needFlawed(t)
	return stressIn(t, t.TempDir(), code, append([]string{problem, "-exec", "flawed " + problem + " " + flaw}, args...)...)
}

// says requires each pattern in the output.
func (r stressRun) says(patterns ...string) stressRun {
	r.t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(r.output) {
			r.t.Errorf("no %s in:\n%s", pattern, r.output)
		}
	}
	return r
}

// saved returns the contents of the file that the output lists under a label.
func (r stressRun) saved(label string) string {
	r.t.Helper()
	_, rest, _ := strings.Cut(r.output, "\n"+label+": ")
	path, _, _ := strings.Cut(rest, "\n")
	text, err := os.ReadFile(filepath.Join(r.dir, path))
	if err != nil {
		r.t.Fatalf("%v\n%s", err, r.output)
	}
	return string(text)
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func needTools(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("no %s on PATH", tool)
		}
	}
}

func TestStressReachesTheLargestTree(t *testing.T) {
	r := stressFlawed(t, 1, "network", "600-nodes", "-min-n", "49").says("crash: exit status 2", "^  panic: out of nodes$")
	if !strings.Contains(r.saved("errors"), "goroutine 1") {
		t.Errorf("the saved standard error is %q", r.saved("errors"))
	}
	if !strings.HasPrefix(r.saved("saved"), "49\n") {
		t.Errorf("shrinking did not stop at -min-n:\n%s", r.saved("saved"))
	}
}

func TestStressReachesTheMostCases(t *testing.T) {
	r := stressFlawed(t, 1, "labels", "10-cases").says("wrong answer: case 11")
	for label, want := range map[string]string{
		"saved":        "11\n" + strings.Repeat("1\n0\n", 11),
		"output":       strings.Repeat("1\n", 10),
		"right answer": strings.Repeat("1\n", 11),
		"errors":       "",
	} {
		if got := r.saved(label); got != want {
			t.Errorf("%s: got %q, want %q", label, got, want)
		}
	}
}

func TestStressReachesTheLargestSize(t *testing.T) {
	stressFlawed(t, 1, "jelly", "wrong-when-largest", "-min-n", "100").says("^found a failure at N=100 ", "wrong answer")
	stressFlawed(t, 0, "jelly", "wrong-when-largest", "-max-n", "7", "-shape", "rows").
		says("N from 2 to 6", "shapes: +rows;", "not tried: N above 6, though the contest allows 100; the other shapes; the sample")
}

func TestStressSaysWhatOkCovers(t *testing.T) {
	r := stressFlawed(t, 0, "network", "crlf", "-out", "kept").says(
		`\Aok: no failure on \d+ files, with N up to 50$`, "N from 2 to 50, at most 2000 cases", "spider; each at N=2 and N=50",
		"extremes: +the sample; the most cases;.* the largest values and answer", `slowest: +[\d.]+.?s of CPU time on .*N`, "limits: +-timeout 5s -memory 1GiB")
	if strings.Contains(r.output, "not tried") || r.saved("saved") == "" {
		t.Errorf("a full search has no gaps, and saves its slowest input:\n%s", r.output)
	}
}

func TestStressNotesSpacingOnce(t *testing.T) {
	r := stressFlawed(t, 0, "network", "trailing-space", "-max-n", "3", "-shape", "star").says(`note: the spacing .*line 1: found " "`)
	if notes := strings.Count(r.output, "note:"); notes != 1 {
		t.Errorf("%d notes:\n%s", notes, r.output)
	}
	stressFlawed(t, 1, "network", "trailing-space", "-strict").says("wrong answer")
}

func TestStressShrinksATimeOutToOneCase(t *testing.T) {
	if !runsLongTests {
		t.Skip("it waits for many time-outs")
	}
	needFlawed(t)
	t.Parallel()
	const quick, hanging = "2\n0 2\n2 0\n", "2\n0 12\n12 0\n"
	dir := folderWith(t, map[string]string{"in": strings.Repeat(quick, 5) + hanging + strings.Repeat(quick, 2) + "0\n"})
	r := stressIn(t, dir, 1, "network", "-exec", "flawed network hangs-on-11-switches", "-input", "in", "-timeout", "200ms").says("time-out: no answer within 3s by the clock")
	if got := r.saved("saved"); got != hanging+"0\n" {
		t.Errorf("shrunk to %q", got)
	}
}

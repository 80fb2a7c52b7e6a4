package history

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// source reports an exact cost, so one sample decides.
const source = `package p
import ("fmt"; "os"; "testing")
func init() { fmt.Println("Unit cost assume=exact") }
func BenchmarkRead(b *testing.B) {
	data, _ := os.ReadFile("data")
	b.ReportMetric(float64(1*len(data)), "cost")
}`

// newSearch makes a commit of each set of files.
func newSearch(t *testing.T, commits ...map[string]string) *Search {
	t.Helper()
	dir := t.TempDir()
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	git("init")
	s := &Search{
		Spec: side.Spec{Repository: &checkout.Repository{Root: dir}, Scope: side.Scope{Patterns: []string{"."}}},
		Gate: verdict.Gate{Threshold: 0.05, Units: []string{"cost"}},
		Options: &measure.Options{
			Query:  side.Query{Selection: gotest.Selection{Bench: "."}, Timeout: time.Minute},
			Rounds: 1, SampleTime: time.Nanosecond, Progress: race.NewProgress(io.Discard, false),
		},
		Scratch: t.TempDir(), Out: outdir.Dir(t.TempDir()),
	}
	for _, files := range commits {
		for file, text := range files {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		git("add", ".")
		git("commit", "-m", "a change")
		head, err := s.Spec.Repository.Resolve(t.Context(), "HEAD")
		if err != nil {
			t.Fatal(err)
		}
		s.Commits = append(s.Commits, head)
	}
	return s
}

// A watched folder tells of each file that is created.
type watched struct {
	outdir.Dir
	created func()
}

func (w watched) Create(name string) (*os.File, error) {
	w.created()
	return w.Dir.Create(name)
}

func TestRealCommitsAreSearched(t *testing.T) {
	if os.Getenv("ALGOLAB_LONG_TESTS") == "" {
		t.Skip("it builds five commits; set ALGOLAB_LONG_TESTS=1")
	}
	s := newSearch(t,
		map[string]string{"go.mod": "module p\ngo 1.26\n", "p_test.go": source, "data": "1"},
		map[string]string{"README.md": "no matter"},
		map[string]string{"data": "123"},
		map[string]string{"p_test.go": source + "\noops"},
		map[string]string{"p_test.go": strings.Replace(source, "1*", "2*", 1)},
	)
	s.Out = watched{outdir.Dir(t.TempDir()), func() {
		if onDisk, err := os.ReadDir(s.Scratch); err != nil || len(onDisk) > maxOpen {
			t.Errorf("%d commits are on disk: %v", len(onDisk), err)
		}
	}}
	h, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var steps []*verdict.Step
	for _, series := range h.Series {
		steps = append(steps, series.Steps...)
	}
	if got := describe(steps); got != "worse 1..2; worse 2..4 any of these 2 commits" {
		t.Errorf("the steps are %q", got)
	}
	if s.comparisons != 4 {
		t.Errorf("%d comparisons, want 0..4, 0..2 and two confirmations", s.comparisons)
	}
	if !strings.Contains(h.Commits[3].Skipped, "build failed") {
		t.Errorf("the broken commit is skipped for %q", h.Commits[3].Skipped)
	}
	if len(h.Warnings) != 1 || h.Warnings[0].Kind != results.Edited || !strings.Contains(h.Warnings[0].Text, s.Commits[4].String()) {
		t.Errorf("the warnings are %q", h.Warnings)
	}
}

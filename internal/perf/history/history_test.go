package history

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/measure"
	"github.com/algolab/algolab/internal/perf/race"
	"github.com/algolab/algolab/internal/perf/side"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// Each benchmark reports an exact cost at each commit, so one sample decides. 0 means that it does not exist.
var costs = map[string][]int{
	"Step":   {100, 100, 150, 150, 150, 150, 150},
	"Doubt":  {100, 100, 100, 100, 100, 50, 50},
	"Drift":  {100, 100, 104, 108, 108, 112, 116},
	"Cancel": {100, 100, 200, 100, 100, 100, 100},
	"Late":   {0, 0, 0, 100, 100, 100, 200},
}

// Commit 1 changes no code, and commit 4 does not build.
const broken = 4

func source(commit int) string {
	text := "package p\nimport (\"fmt\"; \"testing\")\nfunc init() { fmt.Println(\"Unit cost assume=exact\\nUnit ungated assume=exact\") }\n"
	for _, name := range []string{"Step", "Doubt", "Drift", "Cancel", "Late"} {
		if cost := costs[name][commit]; cost > 0 {
			text += fmt.Sprintf("func Benchmark%s(b *testing.B) { b.ReportMetric(%d, \"cost\"); b.ReportMetric(%[2]d, \"ungated\") }\n", name, cost)
		}
	}
	if commit == broken {
		text += "oops"
	}
	return text
}

// A watched folder tells of each file that is created.
type watched struct {
	outdir.Dir
	created func(name string)
}

func (w watched) Create(name string) (*os.File, error) {
	w.created(name)
	return w.Dir.Create(name)
}

func newSearch(t *testing.T) *Search {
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
		Spec: side.Spec{Repository: &checkout.Repository{Root: dir}, Scope: side.Scope{Patterns: []string{"."}}}, Scratch: t.TempDir(), Gate: verdict.Gate{Threshold: 0.05, Units: []string{"cost"}},
		Plan: &measure.Plan{
			Query: side.Query{Selection: gotest.Selection{Bench: "."}, Timeout: time.Minute}, Rounds: 1, SampleTime: time.Nanosecond, Progress: race.NewProgress(io.Discard, false),
		},
		Out: watched{outdir.Dir(t.TempDir()), func(string) {}},
	}
	for commit := range costs["Step"] {
		for file, text := range map[string]string{"go.mod": "module p\ngo 1.26\n", "p_test.go": source(commit), "notes": fmt.Sprint(commit)} {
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

func stepsIn(h *verdict.History) string {
	var steps []string
	for _, track := range h.Tracks {
		for _, step := range track.Steps {
			note, _, _ := strings.Cut(step.Note, ",")
			note, _, _ = strings.Cut(note, ":")
			steps = append(steps, strings.TrimSpace(fmt.Sprintf("%s %s %d..%d %s", track.Name, step.Verdict, step.From, step.To, note)))
		}
	}
	slices.Sort(steps)
	return strings.Join(steps, "; ")
}

func TestStepsDriftsAndDoubtsAreFound(t *testing.T) {
	const byHalving = "Doubt better 3..5 any of these 2 commits; Drift worse 0..6 a drift; Late worse 5..6; Step worse 1..2"
	for all, want := range map[bool]string{false: byHalving, true: "Cancel better 2..3; Cancel worse 1..2; " + byHalving} {
		t.Run(fmt.Sprint("all=", all), func(t *testing.T) {
			t.Parallel()
			s := newSearch(t)
			s.All = all
			s.Out = watched{outdir.Dir(t.TempDir()), func(name string) {
				if strings.Contains(name, s.Commits[0].String()+"-"+s.Commits[1].String()) {
					t.Errorf("%s compares a binary with itself", name)
				}
			}}
			h, err := s.Run(t.Context())
			if got := stepsIn(h); err != nil || got != want {
				t.Errorf("%v: %s", err, got)
			}
			for _, track := range h.Tracks {
				if track.Name == "Step" && track.Unit == "ungated" && len(h.Changes(track)) != 1 {
					t.Errorf("the ungated unit has the changes %v", h.Changes(track))
				}
			}
			if !strings.Contains(h.Commits[broken].Skipped, "build failed") || !strings.Contains(strings.Join(h.Notes, "\n"), "Late runs only from "+s.Commits[3].String()) {
				t.Errorf("skipped for %q, with the notes %q", h.Commits[broken].Skipped, h.Notes)
			}
		})
	}
}

func TestAnInterruptedSearchKeepsItsRange(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s.Plan.Bench = "Step"
	s.Out = watched{outdir.Dir(t.TempDir()), func(name string) {
		if strings.Contains(name, "002-") {
			interrupt()
		}
	}}
	h, err := s.Run(ctx)
	if got := stepsIn(h); !errors.Is(err, context.Canceled) || got != "Step worse 0..6 not narrowed down or confirmed" {
		t.Errorf("%v: %s", err, got)
	}
}

// Package bench lists the benchmark cases and prepares them to run. The same
// cases serve go test -bench, lab bench and the profiler.
package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
)

// Scan stands in for a problem's name to select the scanners.
const Scan = "scan"

// A Phase is how much of the path from text to text is timed.
type Phase string

// The phases. Scanning has none.
const (
	Solve   Phase = "solve"   // the implementation, on parsed input
	Total   Phase = "total"   // reading, solving and writing
	Process Phase = "process" // a whole program, which the caller runs
)

// A Workload is the input on which rivals are compared.
type Workload struct {
	Problem string // or Scan
	Phase   Phase
	Shape   string
	N       int
}

// String returns the workload's benchmark name, without "Benchmark" or an implementation.
func (w Workload) String() string {
	name := strings.ToUpper(w.Problem[:1]) + w.Problem[1:]
	if w.Phase != "" {
		name += "/phase=" + string(w.Phase)
	}
	return fmt.Sprintf("%s/shape=%s/n=%d", name, w.Shape, w.N)
}

// Name returns the benchmark name of one implementation on the workload, without "Benchmark".
func (w Workload) Name(implementation string) string { return w.String() + "/impl=" + implementation }

// Subjects returns the names of the problems, and then Scan.
func Subjects() []string {
	var names []string
	for _, p := range algos.Problems() {
		names = append(names, p.Name)
	}
	return append(names, Scan)
}

// Workloads returns a subject's workloads in the suite "quick" or "full".
func Workloads(subject, suite string) ([]Workload, error) {
	if !slices.Contains(Subjects(), subject) {
		return nil, &problem.UnknownNameError{Kind: "problem", Name: subject, Known: Subjects()}
	}
	if suites := []string{"quick", "full"}; !slices.Contains(suites, suite) {
		return nil, &problem.UnknownNameError{Kind: "suite", Name: suite, Known: suites}
	}
	var workloads []Workload
	p, err := algos.Find(subject)
	if err != nil {
		for _, shape := range algos.ScanShapes() {
			workloads = append(workloads, Workload{Scan, "", shape.Name, shape.Source.Sizes.Contest})
			if suite == "full" {
				workloads = append(workloads, Workload{Scan, "", shape.Name, shape.Source.Sizes.Larger[0]})
			}
		}
		return workloads, nil
	}
	for _, phase := range []Phase{Solve, Total} {
		for index, shape := range p.Shapes {
			for _, n := range slices.Concat(p.Sizes.Smaller, []int{p.Sizes.Contest}, p.Sizes.Larger) {
				atContest := n == p.Sizes.Contest && (phase == Solve || index == 0)
				if suite == "full" || atContest || n < p.Sizes.Contest && phase == Solve && index == 0 {
					workloads = append(workloads, Workload{subject, phase, shape.Name, n})
				}
			}
		}
	}
	return workloads, nil
}

// A Rival is an implementation as entered for a workload.
type Rival struct {
	Name string
	// Skip is why it does not run there, or empty.
	Skip string
}

// Rivals returns the workload's implementations, the baseline first.
func (w Workload) Rivals() []Rival {
	var rivals []Rival
	enter := func(name string, runs bool, otherwise string) {
		if runs {
			otherwise = ""
		}
		rivals = append(rivals, Rival{name, otherwise})
	}
	if p, err := algos.Find(w.Problem); err == nil {
		for _, implementation := range p.Implementations {
			enter(implementation.Name, implementation.Runs(w.Shape, w.N), "too slow at this size")
		}
	} else if w.Problem == Scan {
		for _, scanner := range algos.Scanners() {
			enter(scanner.Name, scanner.Available, "not available on this CPU or in this build")
		}
	}
	return rivals
}

// Typical returns a subject's first shape at the contest's largest size, in the phase Solve.
func Typical(subject string) (Workload, error) {
	workloads, err := Workloads(subject, "quick")
	if err != nil {
		return Workload{}, err
	}
	typical := workloads[0]
	if p, err := algos.Find(subject); err == nil {
		typical.N = p.Sizes.Contest
	}
	return typical, nil
}

// Package bench lists the benchmark cases and prepares them to run. They serve lab bench and
// the profiler, which need no toolchain. Under go test, package rivals runs the same workloads.
package bench

import (
	"fmt"
	"slices"
	"strings"
)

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
	Problem string // the subject's name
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

// A Rival is an implementation as entered for a workload.
type Rival struct {
	Name string
	// Skip is why it does not run there, or empty.
	Skip string
}

// Rivals returns the workload's implementations, the baseline first.
func (w Workload) Rivals() []Rival {
	s, err := FindSubject(w.Problem)
	if err != nil {
		return nil
	}
	rivals := slices.Clone(s.Implementations)
	for i, rival := range rivals {
		if !s.isFastEnough(rival.Name, w) {
			rivals[i].Skip = "too slow at this size"
		}
	}
	return rivals
}

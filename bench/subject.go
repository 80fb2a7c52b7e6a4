package bench

import (
	"cmp"
	"slices"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
)

// A Subject is something with rival implementations to time: a problem, or scanning.
type Subject struct {
	Name, Summary string
	// Problem is what is solved, or nil if the subject is only timed.
	Problem *problem.Problem
	// Phases are those that can be timed in this process. The first is the default.
	Phases []Phase
	// Shapes has the default first.
	Shapes []string
	// Implementations has the baseline first and the fastest last. One with a Skip cannot run here at all.
	Implementations []Rival

	rules
}

// rules are what differs from one kind of subject to another.
type rules interface {
	sizes(shape string) problem.Sizes
	// inSuite reports whether a suite has the workload.
	inSuite(w Workload, full bool) bool
	// isFastEnough reports whether an implementation is benchmarked on the workload.
	isFastEnough(implementation string, w Workload) bool
	generate(w Workload, seed uint64) (instance, error)
	// parse returns a user's file as an instance, with its size.
	parse(text []byte, phase Phase, options problem.ReadOptions) (instance, int, error)
	// prepare gives a case the functions that run and check an implementation.
	prepare(c *Case, implementation string) error
}

func subjects() []*Subject {
	var all []*Subject
	for _, p := range algos.Problems() {
		all = append(all, problemSubject(p))
	}
	return append(all, scanSubject())
}

// Subjects returns the names of the problems, and then Scan.
func Subjects() []string {
	var names []string
	for _, s := range subjects() {
		names = append(names, s.Name)
	}
	return names
}

// FindSubject returns the named subject, or a [problem.UnknownNameError].
func FindSubject(name string) (*Subject, error) {
	return problem.Find("problem", name, subjects(), func(s *Subject) string { return s.Name })
}

// Typical returns the workload of a shape at the contest's largest size. An empty shape, or a
// phase that the subject does not have, stands for the default.
func (s *Subject) Typical(phase Phase, shape string) Workload {
	if !slices.Contains(s.Phases, phase) {
		phase = s.Phases[0]
	}
	shape = cmp.Or(shape, s.Shapes[0])
	return Workload{s.Name, phase, shape, s.sizes(shape).Contest}
}

// Typical returns a subject's first shape at the contest's largest size, in its first phase.
func Typical(subject string) (Workload, error) {
	s, err := FindSubject(subject)
	if err != nil {
		return Workload{}, err
	}
	return s.Typical(Solve, ""), nil
}

// Workloads returns a subject's workloads in the suite "quick" or "full".
func Workloads(subject, suite string) ([]Workload, error) {
	s, err := FindSubject(subject)
	if err != nil {
		return nil, err
	}
	if suites := []string{"quick", "full"}; !slices.Contains(suites, suite) {
		return nil, &problem.UnknownNameError{Kind: "suite", Name: suite, Known: suites}
	}
	var workloads []Workload
	for _, phase := range s.Phases {
		for _, shape := range s.Shapes {
			sizes := s.sizes(shape)
			for _, n := range slices.Concat(sizes.Smaller, []int{sizes.Contest}, sizes.Larger) {
				if w := (Workload{subject, phase, shape, n}); s.inSuite(w, suite == "full") {
					workloads = append(workloads, w)
				}
			}
		}
	}
	return workloads, nil
}

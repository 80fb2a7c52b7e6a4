package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/worst"
)

// parseRivals reads the flags for benchmarks whose names have impl=.
func (t *packageTarget) parseRivals(c *cli.Command) error {
	switch {
	case !c.IsSet("impl") && (c.IsSet("diff") || c.IsSet("input")):
		return command.Usagef("for a package, -diff and -input need -impl")
	case !c.IsSet("impl"):
		return nil
	case c.IsSet("diff") && c.IsSet("old"):
		return command.Usagef("give -diff or -old, not both")
	}
	if t.rivals = []string{c.String("impl")}; c.IsSet("diff") {
		t.rivals = append(t.rivals, c.String("diff"))
	}
	shape := ""
	if c.IsSet("input") {
		path, err := filepath.Abs(c.String("input"))
		if _, missing := os.Stat(path); err != nil || missing != nil || !strings.HasSuffix(path, worst.SavedSuffix) {
			return command.Usagef("for a package, -input takes a file NAME%s that lab worst saved, and %s is none", worst.SavedSuffix, c.String("input"))
		}
		t.spec.Env, shape = append(t.spec.Env, worst.InputVariable+"="+path), "/shape="+worst.ShapeOf(path)+"/"
	}
	t.query.Omits = func(name string) bool {
		_, rival := worst.CutRival(name)
		return rival != "" && !(slices.Contains(t.rivals, rival) && strings.Contains(name, shape))
	}
	return nil
}

// chooseRivals returns the rivals' benchmarks on one workload. Of several, it takes the last size of the first kind.
func (t *packageTarget) chooseRivals(listed *side.Listed) ([]*gotest.Benchmark, error) {
	if len(listed.Failures) > 0 {
		return nil, fmt.Errorf("%s", listed.Failures[0].Summary())
	}
	var workloads ordered.Map[results.ID, []*gotest.Benchmark]
	for _, wanted := range t.rivals {
		for _, b := range listed.Benchmarks {
			if workload, rival := worst.CutRival(b.Name); rival == wanted {
				ordered.Append(&workloads, results.ID{Package: b.Package.ImportPath, Name: workload}, b)
			}
		}
	}
	shared := slices.DeleteFunc(slices.Clone(workloads.Keys), func(id results.ID) bool { return len(workloads.Get(id)) != len(t.rivals) })
	if len(shared) == 0 {
		return nil, fmt.Errorf("%w: no workload that -bench %q matches has impl=%s; known: %s",
			side.ErrNothingToMeasure, t.query.Bench, strings.Join(t.rivals, " and impl="), worst.KnownRivals(listed.Visits))
	}
	chosen := shared[0]
	for _, id := range shared {
		// A pattern that ends in n=10 also matches n=100, and means the first.
		isNamed := slices.Contains(strings.Split(t.query.Bench, "/"), path.Base(chosen.Name)) && withoutDigits(path.Base(chosen.Name)) != path.Base(chosen.Name)
		if !isNamed && id.Package == chosen.Package && withoutDigits(id.Name) == withoutDigits(chosen.Name) {
			chosen = id
		}
	}
	if len(shared) > 1 {
		t.progress.Printf("of %d workloads, chose %q; -bench chooses another", len(shared), chosen.Name)
	}
	return workloads.Get(chosen), nil
}

func withoutDigits(name string) string {
	return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")
}

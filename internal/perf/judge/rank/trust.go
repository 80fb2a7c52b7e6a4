package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A rivalID is one implementation in all the benchmarks of a function.
type rivalID struct{ pkg, function, implementation string }

// rivalOf takes a name without its suffix, and reports whether it has a rival.
func rivalOf(pkg, name string, rivals slot) (rivalID, bool) {
	function, _, _ := strings.Cut(name, "/")
	parts := splitName(name)
	if at := cmp.Or(rivals, slot{key: defaultRivalKey}).indexIn(parts); at >= 0 {
		return rivalID{pkg, function, parts[at].Value}, true
	}
	return rivalID{}, false
}

// withoutFailedRivals takes out all the results of a rival that failed anywhere, as its speed may come from being wrong. Running out of time is not that.
func (r *Ranking) withoutFailedRivals(file *results.File, rivals slot) *results.File {
	failed := map[rivalID]bool{}
	for _, f := range file.Failures {
		name, _ := results.CutProcs(f.Name)
		id, isRival := rivalOf(f.Package, name, rivals)
		if !isRival || strings.HasPrefix(f.Reason, results.NoResultWithin) {
			continue
		}
		if !failed[id] {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s: %s failed, so it is left out of the whole ranking.", id.function, id.implementation))
		}
		// What looks like a suffix may be the end of the rival's own name.
		whole, _ := rivalOf(f.Package, f.Name, rivals)
		failed[id], failed[whole] = true, true
	}
	kept := *file
	kept.Benchmarks = slices.DeleteFunc(slices.Clone(file.Benchmarks), func(b *results.Benchmark) bool {
		id, _ := rivalOf(b.Package, b.Name, rivals)
		return failed[id]
	})
	return &kept
}

// Unchecked counts the workloads in which the lab saw nothing check an implementation's answers, and all that it ran.
func (g *Group) Unchecked(implementation string) (unchecked, ran int) {
	for _, w := range g.Workloads() {
		r := w.Result(implementation)
		if r == nil {
			continue
		}
		if ran++; slices.Contains(r.Source.File.Notes, results.Note{Kind: results.Unchecked, ID: r.Source.ID()}) {
			unchecked++
		}
	}
	return unchecked, ran
}

package rank

import (
	"cmp"
	"fmt"
	"regexp"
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

var procsSuffix = regexp.MustCompile(`-\d+$`)

// withoutFailedRivals takes out all the results of a rival that failed anywhere, as its speed may come from being wrong. Running out of time is not that.
func (r *Ranking) withoutFailedRivals(file *results.File, rivals slot) *results.File {
	failed := map[rivalID]bool{}
	for _, f := range file.Failures {
		for _, name := range []string{f.Name, procsSuffix.ReplaceAllString(f.Name, "")} {
			if id, isRival := rivalOf(f.Package, name, rivals); isRival && !strings.HasPrefix(f.Reason, results.NoResultWithin) {
				failed[id] = true
			}
		}
	}
	kept := *file
	kept.Benchmarks = slices.DeleteFunc(slices.Clone(file.Benchmarks), func(b *results.Benchmark) bool {
		id, _ := rivalOf(b.Package, b.Name, rivals)
		warning := fmt.Sprintf("%s: %s failed on some inputs, so it is left out on the others too.", id.function, id.implementation)
		if failed[id] && !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
		return failed[id]
	})
	return &kept
}

// Unchecked counts the contests in which the lab saw nothing check an implementation's answers.
func (g *Group) Unchecked(implementation string) (count int) {
	for _, w := range g.Contests() {
		if r := w.Result(implementation); r != nil && slices.Contains(r.Source.File.Notes, results.Note{Kind: results.Unchecked, ID: r.Source.ID()}) {
			count++
		}
	}
	return count
}

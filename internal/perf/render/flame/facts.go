package flame

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/render/units"
)

// Facts are what is known of a line beside its cost.
type Facts struct {
	// Runs is how often an operation runs it, or 0 if that is not known.
	Runs float64 `json:"runs,omitempty"`
	// Varies is set if Runs is a mean of work that varies.
	Varies bool `json:"varies,omitempty"`
	// Decisions are the compiler's, in words.
	Decisions []string `json:"decisions,omitempty"`
}

// SourceFiles returns where this machine has the files whose source the profile shows.
// A profile that was read with its source has none.
func (p Profile) SourceFiles() (paths []string) {
	for _, e := range p.excerpts {
		if e.path != "" {
			paths = append(paths, e.path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// WithFacts returns the profile with facts beside the lines of its [Profile.SourceFiles].
func (p Profile) WithFacts(of func(path string, line int) Facts) Profile {
	p.excerpts = maps.Clone(p.excerpts)
	for at, e := range p.excerpts {
		e.Facts = map[int]Facts{}
		for line := range e.Lines {
			if facts := of(e.path, line); facts.Runs > 0 || len(facts.Decisions) > 0 {
				e.Facts[line] = facts
			}
		}
		p.excerpts[at] = e
	}
	return p
}

// runs is empty if the count is not known.
func (f Facts) runs() string {
	switch {
	case f.Runs == 0:
		return ""
	case f.Varies:
		return "about " + units.Value(f.Runs, "")
	}
	return units.Value(f.Runs, "")
}

// remarks puts a line's facts into words.
func (l *lineCost) remarks() (remarks []string) {
	if runs := l.facts.runs(); runs != "" {
		verb := "runs "
		if strings.HasPrefix(strings.TrimSpace(l.text), "for ") { // its turns count for the lines of its body
			verb = "the loop starts "
		}
		remarks = append(remarks, verb+runs+"× an operation")
	}
	return append(remarks, l.facts.Decisions...)
}

// HottestSymbol returns the function of the binary that has the most cost, by the rule of the
// table of lines. It is never one that was inlined. It is empty if the profile is.
func (p Profile) HottestSymbol() string {
	costs := map[string]int64{}
	for _, s := range p.stacks() {
		costs[s.culprit().symbol] += s.sample.Value[p.measure]
	}
	if len(costs) == 0 {
		return ""
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(costs)), func(a, b string) int { return cmp.Compare(costs[a], costs[b]) })
}

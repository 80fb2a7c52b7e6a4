package verdict

import (
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A Gate says which changes count as a regression.
type Gate struct {
	// Threshold is a fraction, such as 0.05.
	Threshold float64
	// Units are those that can fail the gate. Nil means all.
	Units []string
	// GatesRates adds a benchmark's own rates, such as blocks/s, to the Units.
	GatesRates bool
	// OnlyHarm is content to know that a row is not worse.
	OnlyHarm bool
	// PassesFirstBenchmarks passes a change that adds benchmarks where there were none.
	// It suits only results that were just measured, since an empty file may be a lost one.
	PassesFirstBenchmarks bool
	// Adjust, if not nil, may change a row's rule. The name has no GOMAXPROCS suffix.
	Adjust func(benchmark results.ID, unit string, rule Rule) Rule
}

// A Rule is how the gate treats one row.
type Rule struct {
	Threshold float64
	// Gated is true if the row can fail the gate.
	Gated bool
	// OnlyHarm is the gate's.
	OnlyHarm bool
	// Accepted is the reason for which the row passes though it is worse, unsure or skipped.
	Accepted string
}

// RuleFor returns the rule for a benchmark, named without its GOMAXPROCS suffix, in a unit.
func (g Gate) RuleFor(benchmark results.ID, unit string) Rule {
	rule := Rule{Threshold: g.Threshold, OnlyHarm: g.OnlyHarm, Gated: g.Units == nil || slices.Contains(g.Units, unit) || g.GatesRates && isOwnRate(unit)}
	if g.Adjust == nil {
		return rule
	}
	return g.Adjust(benchmark, unit, rule)
}

// isOwnRate leaves out go test's MB/s, which only repeats the time.
func isOwnRate(unit string) bool { return strings.HasSuffix(unit, "/s") && unit != results.Throughput }

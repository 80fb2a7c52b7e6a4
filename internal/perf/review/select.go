package review

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/source/impact"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// A Choice is what a review does with a benchmark's function.
type Choice struct {
	Package *Package
	Function
	// Reason says how the change can affect it. It is "" only on evidence that it cannot, or if the function is excluded.
	Reason string
	// Fate is set if the function needs no run to settle it. ExcludedBy goes with the fate Excluded.
	Fate       measure.Fate
	ExcludedBy string
}

// runs reports whether the function is to be listed. It is then timed if it has a Reason.
func (c Choice) runs() bool { return c.Fate == "" && c.InNew }

// The reasons for an exclusion.
const (
	byPolicy = policy.FileName
	byFilter = "-bench or -skip"
)

// notTraced is the reason of a function that a trace could clear.
const notTraced = "it is not known which files it reads"

// Select makes a choice for every function of either side. It reads nothing, and runs nothing.
func Select(facts Facts, rules Rules) (choices []Choice) {
	changes := slices.DeleteFunc(slices.Clone(facts.Changes), func(c Change) bool { return c.Path == policy.FileName || rules.Policy.Ignores(c.Path) })
	for _, p := range facts.Packages {
		known := whyItReads(p.FileAccess, changes, impact.Trace{})
		for _, f := range p.Functions {
			choice := Choice{Package: p, Function: f, Reason: cmp.Or(f.CodeChange, known), ExcludedBy: rules.exclusion(p, f.Name)}
			if !f.InNew {
				choice.Reason = cmp.Or(choice.Reason, changedInput(changes))
			}
			if choice.ExcludedBy != "" {
				choice.Fate = measure.Excluded
			}
			choices = append(choices, choice)
		}
	}
	// A trace may differ between machines, so the shards must agree before any is looked at.
	rules.deal(choices)
	traced := map[*Package]string{}
	for _, p := range facts.Packages {
		traced[p] = p.reasonInTrace(changes)
	}
	for i := range choices {
		if c := &choices[i]; c.Fate == "" {
			c.settle(traced[c.Package])
		}
	}
	return choices
}

func (c *Choice) settle(reasonInTrace string) {
	if c.InNew {
		c.Reason = cmp.Or(c.Reason, reasonInTrace)
	}
	switch {
	case c.Reason != "":
	case !c.InNew:
		c.Fate = measure.Removed
	case c.InOld && c.Edit == "": // one that is new or edited may fail or skip, and so must run
		c.Fate = measure.Unaffected
	}
}

func (r Rules) exclusion(p *Package, function string) string {
	switch {
	case r.Policy.Skips(p.rowAndBelow(function)):
		return byPolicy
	case !policy.Selects(r.Bench, p.rowAndBelow(function)), policy.Selects(r.Skip, p.row(function)):
		return byFilter
	}
	return ""
}

// deal gives the functions to the shards in turn, the affected ones first.
func (r Rules) deal(choices []Choice) {
	dealt := 0
	for _, affected := range []bool{true, false} {
		for i, c := range choices {
			if (c.Reason != "") != affected || c.Fate != "" {
				continue
			}
			if dealt%r.Shards != r.Shard-1 {
				choices[i].Fate = measure.OtherShard
			}
			dealt++
		}
	}
}

// A file chooses all the benchmarks of a package or none, since one may load it for the others.
func whyItReads(access impact.FileAccess, changes []Change, trace impact.Trace) string {
	for _, change := range changes {
		if slices.Contains(trace.Paths, change.Path) { // the most direct reason
			return access.WhyItReads(change.Path, trace)
		}
	}
	for _, change := range changes {
		if reason := access.WhyItReads(change.Path, trace); reason != "" {
			return reason
		}
	}
	return ""
}

func (p *Package) reasonInTrace(changes []Change) string {
	switch {
	case !p.Opens || len(changes) == 0:
		return ""
	case p.Trace == nil:
		return notTraced
	}
	reason := whyItReads(p.FileAccess, changes, *p.Trace)
	if i := slices.IndexFunc(changes, func(c Change) bool { return !c.OnlyComments }); i >= 0 && p.Trace.Program != "" {
		reason = cmp.Or(reason, fmt.Sprintf("its package starts %s, which may read what changed, such as %s", p.Trace.Program, changes[i].Path))
	}
	return cmp.Or(reason, p.TraceGap)
}

// changedInput is for a function that can no longer be built or traced. Any data or dependency may have been its own.
func changedInput(changes []Change) string {
	for _, change := range changes {
		if impact.IsData(change.Path) || path.Base(change.Path) == "go.mod" {
			return change.Path + " changed"
		}
	}
	return ""
}

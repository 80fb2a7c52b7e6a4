package review

import (
	"context"
	"slices"

	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// choicesIn returns a package's, in the order in which its functions run.
func choicesIn(p *Package, choices []Choice) []Choice {
	return slices.DeleteFunc(slices.Clone(choices), func(c Choice) bool { return c.Package != p })
}

// partsOf says what a listing does with each benchmark of a package. One that the policy skips never runs.
func (r *review) partsOf(p *Package, functions map[string]gotest.Part) func(name string) gotest.Part {
	return func(name string) gotest.Part {
		if r.Policy.Skips(p.rowAndBelow(name)) {
			return gotest.Omit
		}
		return functions[gotest.FunctionOf(name)]
	}
}

// trace runs a package's benchmarks once, if that can clear any of them. It runs those of other shards too, as one may load a file for another.
// The sides do the same until they read a file that differs, so it is enough to run the new one.
func (r *review) trace(ctx context.Context, s *sides, choices []Choice) error {
	for _, p := range r.facts.Packages {
		own := choicesIn(p, choices)
		if !slices.ContainsFunc(own, func(c Choice) bool { return c.Reason == notTraced }) {
			continue
		}
		parts := map[string]gotest.Part{}
		for _, c := range own {
			if c.InNew && c.Fate != measure.Excluded {
				parts[c.Name] = gotest.RunOnce
			}
		}
		listed := &side.Listed{Side: s.new}
		if err := r.Options.ListPackage(ctx, p.ImportPath, r.partsOf(p, parts), listed); err != nil {
			return err
		}
		p.Trace = new(s.new.Trace(listed.Reads[p.ImportPath]))
		for _, visit := range listed.Visits {
			delete(parts, visit.Name)
		}
		if listed.Crashed || len(parts) > 0 {
			p.TraceGap = "its package could not be run to the end, to see what it reads"
		}
	}
	return nil
}

// list runs the chosen functions briefly on every side.
func (r *review) list(ctx context.Context, s *sides, choices []Choice) (Listings, error) {
	fresh, old, own := side.Unlisted(s.new), side.Unlisted(s.old), side.Unlisted(s.own)
	listed := []*side.Listed{old, own, fresh}
	if s.own == s.old {
		own, listed = old, []*side.Listed{old, fresh}
	}
	for _, p := range r.facts.Packages {
		parts := map[string]gotest.Part{}
		for _, c := range slices.Backward(choicesIn(p, choices)) {
			switch {
			case c.runs():
				parts[c.Name] = gotest.Estimate
			case len(parts) > 0 && c.Fate != measure.Excluded: // a later one may use what it leaves behind
				parts[c.Name] = gotest.RunOnce
			}
		}
		// A file that cannot be parsed hides its functions, and the build will say so.
		if tested := s.new.Package(p.ImportPath); len(parts) > 0 || tested != nil && tested.IsBroken {
			if err := r.Options.ListPackage(ctx, p.ImportPath, r.partsOf(p, parts), listed...); err != nil {
				return Listings{}, err
			}
		}
	}
	return Listings{Old: &old.Listing, Own: &own.Listing, New: &fresh.Listing}, nil
}

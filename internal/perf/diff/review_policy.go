package diff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
)

// readDecisions takes what the branch itself says of its review: its trailers, and whether it changes the policy.
func (r *review) readDecisions(ctx context.Context) error {
	fresh := r.sides[1]
	if slices.Contains(r.changedFiles, policy.FileName) {
		fresh.Note(results.Policy, results.ID{}, "the branch changes %s, and is judged by its own version", policy.FileName)
	}
	trailers, err := fresh.Repository.Trailers(ctx, r.sides[0].Revision, fresh.Revision, policy.AcceptKey)
	for _, trailer := range trailers {
		acceptance, err := policy.ParseAcceptance(trailer.Value)
		if err != nil { // no error, as only rewriting the branch could cure it
			fresh.Note(results.Policy, results.ID{}, "a trailer of commit %v accepts nothing: %v", trailer.Commit, err)
			continue
		}
		r.acceptances = append(r.acceptances, acceptance)
	}
	return err
}

func (r *review) row(id results.ID, unit string) policy.Row {
	row := policy.Row{Package: id.Package, Name: id.Name, Unit: unit}
	for _, s := range r.sides {
		if p := s.Package(id.Package); p != nil {
			path, _ := s.Tree.Relative(p.Dir)
			row.Dir = strings.TrimSuffix("./"+path, "/.")
		}
	}
	return row
}

// adjust is [verdict.Gate.Adjust]. A rule that names a unit gates it.
func (r *review) adjust(id results.ID, unit string, rule verdict.Rule) verdict.Rule {
	row := r.row(id, unit)
	switch own, found := r.Policy.RuleFor(row); {
	case !found:
	case own.Skip:
		rule.Gated = false
	default:
		rule.Threshold, rule.Gated = *own.Threshold, rule.Gated || own.Unit != ""
	}
	for _, acceptance := range r.acceptances {
		if acceptance.Matches(row) {
			rule.Accepted = acceptance.Reason
		}
	}
	return rule
}

func (r *review) excludesFunction(p *gotest.Package, name string) bool {
	row := r.row(results.ID{Package: p.ImportPath, Name: name}, "")
	row.AnyBelow = true
	return r.Policy.Skips(row)
}

// dropExcluded drops the sub-benchmarks that the policy skips, and says how much it skips in all.
func (r *review) dropExcluded() {
	excluded := map[results.ID]bool{}
	for _, p := range r.packages {
		for _, f := range p.functions {
			if f.excluded && f.reason != "" {
				excluded[results.ID{Package: p.ImportPath, Name: f.name}] = true
			}
		}
	}
	for _, s := range r.sides {
		s.Drop(func(id results.ID, _ bool) bool {
			row := r.row(id, "")
			if module, isModule := strings.CutSuffix(id.Package, "/..."); isModule { // one that the go command cannot load
				row.Dir = module
			}
			if r.Policy.Skips(row) {
				excluded[id] = true
			}
			return excluded[id]
		})
	}
	if len(excluded) > 0 {
		r.sides[1].Note(results.Excluded, results.ID{}, "%s skips %d of the benchmarks that the change can affect", policy.FileName, len(excluded))
	}
	r.excluded = excluded
}

func (r *review) isFiltered() bool { return r.Bench != "." || r.Skip != "" }

// checkFilter keeps a mistyped -bench from passing every branch.
func (r *review) checkFilter() error {
	isSelected := func(f *function) bool { return policy.Selects(r.Bench, policy.Row{Name: f.name, AnyBelow: true}) }
	hasSelected := func(p *reviewedPackage) bool { return p.IsBroken || slices.ContainsFunc(p.functions, isSelected) }
	if r.Bench == "." || len(r.sides[1].Failures) > 0 || slices.ContainsFunc(r.packages, hasSelected) {
		return nil
	}
	return fmt.Errorf("%w: no benchmark matches -bench %q", side.ErrNothingToMeasure, r.Bench)
}

// unusedRules warns of the rules and trailers that match nothing, which only a review of everything can tell.
func (r *review) unusedRules(c *verdict.Comparison) (warnings []results.Note) {
	if !r.WholeRepository || r.isFiltered() || len(c.Failures) > 0 {
		return nil
	}
	rows := r.allRows()
	for _, rule := range r.Policy.Unmatched(rows) {
		warnings = append(warnings, results.Note{Kind: results.Policy, Text: fmt.Sprintf("%s:%d: the rule matches no benchmark", policy.FileName, rule.Line)})
	}
	for _, row := range c.Rows { // those that now skip themselves, too
		rows = append(rows, policy.Row{Name: row.Name})
	}
	for _, acceptance := range r.acceptances {
		if !slices.ContainsFunc(rows, acceptance.Matches) {
			warnings = append(warnings, results.Note{Kind: results.Policy, Text: fmt.Sprintf("%s %s matches no benchmark", policy.AcceptKey, acceptance.Pattern)})
		}
	}
	return warnings
}

// allRows has one for each unit of what was measured, and one for each other benchmark.
func (r *review) allRows() (rows []policy.Row) {
	for id := range r.excluded {
		rows = append(rows, r.row(id, ""))
	}
	measured := map[results.ID]bool{}
	for _, b := range r.sides[1].Benchmarks {
		measured[results.ID{Package: b.Package.ImportPath, Name: b.Function()}] = true
		rows = append(rows, r.row(results.ID{Package: b.Package.ImportPath, Name: b.Name}, results.Statements))
		for _, v := range b.Listed.Sample(b.Listed.Elapsed).Values {
			rows = append(rows, r.row(results.ID{Package: b.Package.ImportPath, Name: b.Name}, v.Unit))
		}
	}
	for _, p := range r.packages {
		for _, f := range p.functions {
			if id := (results.ID{Package: p.ImportPath, Name: f.name}); !measured[id] {
				row := r.row(id, "")
				row.AnyBelow = true
				rows = append(rows, row)
			}
		}
	}
	return rows
}

package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/checkout"
)

// ReadPolicies sets the Policy that judges: the base's, or the file at a path if that is not empty. It returns the branch's own.
func (r *Review) ReadPolicies(ctx context.Context, base checkout.Revision, path string) (own *policy.Policy, err error) {
	read := func(at checkout.Revision) ([]byte, error) {
		contents, err := r.Sides.New.Repository.ReadFile(ctx, at, policy.FileName)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return contents, err
	}
	atFork, forkErr := read(r.Sides.Old.Revision)
	onBranch, branchErr := read(r.Sides.New.Revision)
	judging, baseErr := read(base)
	if err := cmp.Or(forkErr, branchErr, baseErr); err != nil {
		return nil, err
	}
	if own, err = policy.Parse(policy.FileName, onBranch); err != nil {
		return nil, err
	}
	if path != "" {
		if judging, err = os.ReadFile(path); err == nil {
			r.Policy, err = policy.Parse(path, judging)
		}
		r.remark("the review is judged by %s, as -policy asks", filepath.Base(path))
		return own, err
	}
	// A branch must be able to repair the file, and the defaults skip nothing.
	if r.Policy, err = policy.Parse(policy.FileName, judging); err != nil {
		if bytes.Equal(atFork, onBranch) {
			return nil, fmt.Errorf("in the base, %w", err)
		}
		r.Policy = new(policy.Policy)
		r.remark("the base's policy is not valid, so the defaults judge: %v", err)
	}
	if !bytes.Equal(atFork, onBranch) {
		r.remark("the branch changes %s; the base's version judges it, and only prepare and args are its own", policy.FileName)
	}
	return own, nil
}

func (r *Review) remark(format string, args ...any) {
	r.remarks = append(r.remarks, results.Note{Kind: results.Policy, Text: fmt.Sprintf(format, args...)})
}

// ReadTrailers reads the Acceptances from the branch's commits that are not yet in the base.
func (r *Review) ReadTrailers(ctx context.Context, base checkout.Revision) error {
	repository := r.Sides.New.Repository
	trailers, err := repository.Trailers(ctx, r.Sides.Old.Revision, r.Sides.New.Revision, policy.AcceptKey)
	for _, trailer := range trailers {
		acceptance, badTrailer := policy.ParseAcceptance(trailer.Value)
		switch lapsed, err := r.hasLapsed(ctx, trailer, base); {
		case err != nil:
			return err
		case badTrailer != nil: // no error, as only rewriting the branch could cure it
			r.remark("a trailer of commit %v accepts nothing: %v", trailer.Commit, badTrailer)
		case lapsed:
			r.remark("%s %s has lapsed, as the base has the change of commit %v; if this branch lacks the base's copy of that, merge the base into it",
				policy.AcceptKey, acceptance.Pattern, trailer.Commit)
		default:
			r.Acceptances = append(r.Acceptances, acceptance)
		}
	}
	return err
}

// hasLapsed looks for the trailer among the base's later commits, as a squash usually keeps it, and then for its change.
func (r *Review) hasLapsed(ctx context.Context, trailer checkout.Trailer, base checkout.Revision) (bool, error) {
	repository := r.Sides.New.Repository
	landed, err := repository.Trailers(ctx, trailer.Commit, base, policy.AcceptKey)
	if err != nil || slices.ContainsFunc(landed, func(other checkout.Trailer) bool { return other.Value == trailer.Value }) {
		return true, err
	}
	tip, err := repository.Resolve(ctx, cmp.Or(r.Sides.New.Revision.Hash, "HEAD"))
	if err != nil {
		return false, err
	}
	return repository.HasLanded(ctx, trailer.Commit, tip, base)
}

func (r *review) row(id results.ID, unit string) policy.Row {
	row := policy.Row{Package: id.Package, Name: id.Name, Unit: unit}
	if i := slices.IndexFunc(r.facts.Packages, func(p *Package) bool { return p.ImportPath == id.Package }); i >= 0 {
		row.Dir = r.facts.Packages[i].Dir
	} else if module, isModule := strings.CutSuffix(id.Package, "/..."); isModule { // one that the go command cannot load
		row.Dir = module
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
	for _, acceptance := range r.Acceptances {
		if acceptance.Matches(row) {
			rule.Accepted = acceptance.Reason
		}
	}
	return rule
}

// unusedRules warns of the rules and trailers that match nothing, which only a review of everything can tell.
func (r *review) unusedRules(c *verdict.Comparison) (warnings []results.Note) {
	if !r.WholeRepository || r.isFiltered() || len(c.Failures)+len(c.Unmeasured) > 0 {
		return nil
	}
	rows := r.allRows()
	for _, rule := range r.Policy.Unmatched(rows) {
		warnings = append(warnings, results.Note{Kind: results.Policy, Text: fmt.Sprintf("%s:%d: the rule matches no benchmark", policy.FileName, rule.Line)})
	}
	for _, acceptance := range r.Acceptances {
		if !slices.ContainsFunc(rows, acceptance.Matches) {
			warnings = append(warnings, results.Note{Kind: results.Policy, Text: fmt.Sprintf("%s %s matches no benchmark", policy.AcceptKey, acceptance.Pattern)})
		}
	}
	return warnings
}

// allRows has one for each unit of what was timed, and one for each other entry.
func (r *review) allRows() (rows []policy.Row) {
	for _, e := range r.entries {
		row := r.row(results.ID{Package: e.Package, Name: e.Name}, "")
		b := e.Builds.New
		if b == nil {
			row.AnyBelow = true
			rows = append(rows, row)
			continue
		}
		for _, v := range append(b.Listed.Sample(b.Listed.Elapsed).Values, results.Value{Unit: results.Statements}) {
			row.Unit = v.Unit
			rows = append(rows, row)
		}
	}
	return rows
}

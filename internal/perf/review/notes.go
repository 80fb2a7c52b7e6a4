package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// preambles put the plan into the words of the results files. The old side's failures are told by their entries.
func (r *review) preambles(s *sides, listings Listings) pair.Of[measure.Preamble] {
	old := measure.Preamble{Notes: slices.Clone(s.own.Notes), UnitLines: listings.Old.UnitLines, Machine: listings.Old.Machine}
	fresh := measure.Preamble{UnitLines: listings.New.UnitLines, Machine: listings.New.Machine}
	fresh.Notes = slices.Concat(s.new.Notes, r.remarks, diff.WarnOfGenerated(s.revisions()), testdataNote(s.testdata), r.exclusions())
	ran, failed := map[results.ID]bool{}, map[string]bool{}
	for _, e := range r.entries {
		if e.choice.runs() {
			ran[e.function()] = true
		}
	}
	// What ran only for the sake of later benchmarks is not judged.
	isJudged := func(id results.ID) bool {
		return id.Name == "" || ran[results.ID{Package: id.Package, Name: gotest.FunctionOf(id.Name)}]
	}
	for _, f := range listings.New.Failures {
		if isJudged(f.ID()) && !r.Policy.Skips(r.row(f.ID(), "")) {
			fresh.Failures, failed[f.Package] = append(fresh.Failures, f), true
		}
	}
	fresh.Notes = append(fresh.Notes, slices.DeleteFunc(listings.New.Skips(), func(n results.Note) bool { return !isJudged(n.ID) })...)
	for _, e := range r.entries {
		// A side that fails may only seem to lack a benchmark.
		if e.isGone && (failed[e.Package] || len(s.new.Broken) > 0 && len(fresh.Failures) > 0) {
			continue
		}
		if e.isGone {
			old.Notes = append(old.Notes, results.Note{Kind: results.OldOnly, ID: e.ID(), Text: e.Name})
		}
		fresh.Notes = append(fresh.Notes, e.notes()...)
	}
	fresh.Notes = ordered.Distinct(fresh.Notes)
	return pair.Of[measure.Preamble]{Old: old, New: fresh}
}

func (e entry) function() results.ID { return results.ID{Package: e.Package, Name: e.choice.Name} }

// kindOf has the warning for each fate that a reader must be told of.
var kindOf = map[measure.Fate]results.NoteKind{
	"": results.NotCompared, measure.Accepted: results.Accepted, measure.Added: results.Added, measure.OldFailed: results.OldFailed,
}

func (e entry) notes() (notes []results.Note) {
	add := func(kind results.NoteKind, id results.ID, text string) {
		notes = append(notes, results.Note{Kind: kind, ID: id, Text: text})
	}
	switch {
	case e.Builds.New != nil:
		add(results.Chosen, e.function(), e.choice.Reason)
	case e.Fate == measure.Unaffected:
		add(results.Unaffected, e.function(), "")
	case e.Fate == measure.Removed:
		add(results.Removed, e.ID(), "the branch removes this benchmark, and changes nothing that it ran")
	}
	if e.Detail != "" {
		add(kindOf[e.Fate], e.ID(), e.Detail)
	}
	edited := func(consequence string) {
		notes = append(notes, diff.EditWarning(e.function(), e.choice.Edit, consequence))
	}
	switch {
	case e.isUnlike:
		add(results.Edited, e.function(), "its new version does not run on the old side, so each side ran its own; a change may be the benchmark's and not the code's")
	case e.choice.Edit == "":
	case e.Builds.Old != nil:
		edited("so both sides ran the new version")
	case e.Fate == measure.Unaffected:
		edited("and is not timed, as it compiles to the same code on both sides")
	}
	return notes
}

func testdataNote(files []string) []results.Note {
	if len(files) == 0 {
		return nil
	}
	changes := files[0] + " changes"
	if len(files) > 1 {
		changes = fmt.Sprintf("%s and %d more files change", files[0], len(files)-1)
	}
	return []results.Note{{Kind: results.Testdata, Text: changes + "; testdata is part of a benchmark, so both sides get the new side's"}}
}

// exclusions count the affected benchmarks that are left out, by what leaves them out.
func (r *review) exclusions() (notes []results.Note) {
	var left ordered.Map[string, []entry]
	for _, e := range r.entries {
		switch {
		case e.choice.Reason == "":
		case e.Fate == measure.Excluded:
			ordered.Append(&left, e.choice.ExcludedBy, e)
		case e.Fate == measure.OtherShard:
			ordered.Append(&left, "-shard", e)
		}
	}
	for _, by := range left.Keys {
		verb := "leaves out"
		if by == policy.FileName {
			verb = "skips"
		}
		notes = append(notes, results.Note{Kind: results.Excluded, Text: fmt.Sprintf("%s %s %d of the benchmarks that the change can affect", by, verb, len(left.Get(by)))})
	}
	if strings.Contains(r.Bench+r.Skip, "/") {
		notes = append(notes, results.Note{Kind: results.Excluded, Text: "only the sub-benchmarks that -bench and -skip select were reviewed"})
	}
	return notes
}

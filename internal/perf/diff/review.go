package diff

import (
	"context"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/impact"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// A Review is how a branch is judged, beyond a plain comparison.
type Review struct {
	Policy *policy.Policy
	// Shard counts from 1 to Shards. The shards share the benchmarks' functions out between them.
	Shard, Shards int
	// WholeRepository is true if the user has named no package.
	WholeRepository bool
}

// A review is one in progress.
type review struct {
	*Review
	*measure.Plan
	sides [2]*side.Side

	changedFiles []string
	acceptances  []policy.Acceptance
	// excluded are the affected benchmarks that the policy skips.
	excluded map[results.ID]bool
	// filteredOut counts the affected functions that -bench or -skip leaves out.
	filteredOut int
	packages    []*reviewedPackage
	// changedFunctions are those whose source and compiled code both differ.
	changedFunctions []impact.Function
}

// A reviewedPackage is one of the new side, with what is known of its benchmarks' functions.
type reviewedPackage struct {
	*gotest.Package
	functions []*function
	// oldFunctions are the names of those in the old side's own tests.
	oldFunctions []string
	// edited is as [EditedIn] gives it, and sharesTests is true if the old side has been given the new side's test files.
	edited      map[string]string
	sharesTests bool
	// ownOld is what the old side's own versions of the edited functions ran.
	ownOld   []*gotest.Benchmark
	analysis *impact.Analysis
}

// A function is that of a benchmark.
type function struct {
	name string
	// reason is why it must be measured, or "" if nothing is known to affect it.
	reason string
	// isNew is true if the old side's own tests lack it.
	isNew bool
	// excluded is true if the policy skips it, and elsewhere if it is another shard's.
	excluded, elsewhere bool
}

func (f *function) isOurs() bool { return !f.excluded && !f.elsewhere }

// list leaves in the sides' listings the benchmarks that the change can affect.
func (r *review) list(ctx context.Context) (err error) {
	if !r.WholeRepository {
		if err := side.CheckPatterns(r.sides[0], r.sides[1]); err != nil {
			return err
		}
	}
	if r.changedFiles, err = r.sides[1].Repository.ChangedFiles(ctx, r.sides[0].Revision, r.sides[1].Revision); err != nil {
		return err
	}
	if err := r.readDecisions(ctx); err != nil {
		return err
	}
	r.noteRemovedFunctions()
	for _, p := range r.sides[1].Packages {
		reviewed, err := r.shareTests(ctx, p)
		if err != nil {
			return err
		}
		r.packages = append(r.packages, reviewed)
	}
	if err := r.checkFilter(); err != nil {
		return err
	}
	if err := r.analyze(ctx); err != nil {
		return err
	}
	r.shard()
	for _, p := range r.packages {
		if err := r.listPackage(ctx, p); err != nil {
			return err
		}
	}
	r.dropExcluded()
	if r.filteredOut > 0 {
		r.sides[1].Note(results.Excluded, results.ID{}, "-bench or -skip leaves out %d of the benchmarks that the change can affect", r.filteredOut)
	}
	return nil
}

// noteRemovedFunctions reads the source, as there is no need to run what is gone.
func (r *review) noteRemovedFunctions() {
	if r.Shard > 1 || len(r.sides[1].Failures) > 0 {
		return
	}
	for _, old := range r.sides[0].Packages {
		var kept []string
		if fresh := r.sides[1].Package(old.ImportPath); fresh != nil {
			kept = benchsource.Functions(fresh.TestFiles)
		}
		for _, name := range benchsource.Functions(old.TestFiles) {
			if !slices.Contains(kept, name) {
				r.sides[0].Note(results.OldOnly, results.ID{Package: old.ImportPath, Name: name}, "%s", name)
			}
		}
	}
}

// shareTests gives the old side the new side's benchmarks. What its own would have run is noted first, or a new skip would hide on both.
func (r *review) shareTests(ctx context.Context, p *gotest.Package) (*reviewedPackage, error) {
	reviewed := &reviewedPackage{Package: p, edited: EditedIn(r.sides, p.ImportPath)}
	old := r.sides[0].Package(p.ImportPath)
	if old != nil {
		reviewed.oldFunctions = benchsource.Functions(old.TestFiles)
	}
	anyIsNew := false
	for _, name := range benchsource.Functions(p.TestFiles) {
		f := &function{name: name, isNew: !slices.Contains(reviewed.oldFunctions, name), excluded: r.excludesFunction(p, name)}
		reviewed.functions = append(reviewed.functions, f)
		anyIsNew = anyIsNew || f.isNew
	}
	if len(reviewed.edited) == 0 && !anyIsNew {
		return reviewed, nil
	}
	if len(reviewed.edited) > 0 {
		// If they do not build, they ran nothing.
		own, _ := r.ListPackage(ctx, old, reviewed.parts(func(f *function) gotest.Part {
			return partIf(reviewed.edited[f.name] != "" && !f.excluded, gotest.RunOnce)
		}))
		reviewed.ownOld = own.Benchmarks
	}
	var err error
	reviewed.sharesTests, err = r.sides[0].TakeTests(ctx, p, reviewed.oldFunctions)
	return reviewed, err
}

func partIf(wanted bool, part gotest.Part) gotest.Part {
	if wanted {
		return part
	}
	return gotest.Omit
}

// parts returns what a listing does with each function. One that neither side's source showed is measured.
func (p *reviewedPackage) parts(partOf func(*function) gotest.Part) func(name string) gotest.Part {
	return func(name string) gotest.Part {
		if f := p.function(name); f != nil {
			return partOf(f)
		}
		return partIf(!slices.Contains(p.oldFunctions, name), gotest.Estimate)
	}
}

func (p *reviewedPackage) function(name string) *function {
	if i := slices.IndexFunc(p.functions, func(f *function) bool { return f.name == name }); i >= 0 {
		return p.functions[i]
	}
	return nil
}

// analyze asks the compiler, once for each module, which functions the change can reach.
func (r *review) analyze(ctx context.Context) error {
	for _, builder := range r.sides[1].Builders {
		packages := slices.DeleteFunc(slices.Clone(r.packages), func(p *reviewedPackage) bool { return p.Builder != builder })
		var paths []string
		for _, p := range packages {
			paths = append(paths, p.ImportPath)
		}
		old, err := r.sides[0].BuilderLike(ctx, builder)
		if err != nil {
			return err
		}
		analysis, err := impact.Analyze(ctx, old.Compiled(), builder.Compiled(), paths, r.changedFiles)
		if err != nil {
			return err
		}
		r.changedFunctions = append(r.changedFunctions, analysis.Changed...)
		for _, p := range packages {
			p.analysis = analysis
			for _, f := range p.functions {
				f.reason = analysis.Reason(p.ImportPath, f.name)
				if !builtAlike([2]side.Spec{r.sides[0].Spec, r.sides[1].Spec}) || old.GoVersion != builder.GoVersion {
					f.reason = "the sides are built in different ways"
				}
			}
		}
	}
	return nil
}

// shard deals the functions out in turn, the affected ones first. It rests on nothing that could differ between machines.
func (r *review) shard() {
	dealt := 0
	for _, affected := range []bool{true, false} {
		for _, p := range r.packages {
			for _, f := range p.functions {
				if (f.reason != "") == affected && !f.excluded {
					f.elsewhere = dealt%r.Shards != r.Shard-1
					dealt++
				}
			}
		}
	}
}

func (r *review) listPackage(ctx context.Context, p *reviewedPackage) error {
	if err := r.findReaders(ctx, p); err != nil {
		return err
	}
	// An edited function is run even if nothing else affects it, as it may now fail or skip.
	isWanted := func(f *function) bool { return f.isOurs() && (f.reason != "" || f.isNew || p.edited[f.name] != "") }
	last := len(p.functions) - 1
	for last >= 0 && !isWanted(p.functions[last]) {
		last--
	}
	// A file that cannot be parsed hides its functions, and the build will say so.
	if last >= 0 || p.IsBroken {
		// The others before them run once, to show whether they leave anything behind.
		partOf := p.parts(func(f *function) gotest.Part {
			if isWanted(f) {
				return gotest.Estimate
			}
			return partIf(!f.excluded && slices.Index(p.functions, f) < last, gotest.RunOnce)
		})
		if err := r.ListOn(ctx, r.sides[:], p.ImportPath, partOf); err != nil {
			return err
		}
	}
	r.noteOldOnly(p)
	warnOfEdits(r.sides[1], p.ImportPath, p.edited, p.consequenceOfEdit)
	r.keepChosen(p, isWanted)
	return nil
}

func (p *reviewedPackage) consequenceOfEdit(name string) string {
	switch f := p.function(name); {
	case f != nil && f.reason == "":
		return "and is not timed, as it compiles to the same code on both sides"
	case p.sharesTests:
		return "so both sides ran the new version"
	}
	return "and the new version does not build on the old side; a change may be the benchmark's and not the code's"
}

func (r *review) hasFailed(p *reviewedPackage) bool {
	return slices.ContainsFunc(r.sides[1].Failures, func(f results.Failure) bool { return f.Package == p.ImportPath })
}

// noteOldOnly notes what the old side's own tests ran, and the new ones do not.
func (r *review) noteOldOnly(p *reviewedPackage) {
	for _, b := range p.ownOld {
		f := p.function(b.Function())
		isGone := r.sides[0].Benchmark(b.ID()) == nil && r.sides[1].Benchmark(b.ID()) == nil
		if isGone && f != nil && f.isOurs() && !r.hasFailed(p) {
			r.sides[0].Note(results.OldOnly, b.ID(), "%s", b.Name)
		}
	}
}

// keepChosen drops from the listings what was run only to be looked at, and notes the choice.
func (r *review) keepChosen(p *reviewedPackage, isWanted func(*function) bool) {
	for _, s := range r.sides {
		s.Drop(func(id results.ID, isResult bool) bool {
			f := p.function(gotest.FunctionOf(id.Name))
			return id.Package == p.ImportPath && f != nil && (!isWanted(f) || isResult && f.reason == "")
		})
	}
	fresh := r.sides[1]
	listed := listedFunctions(fresh, p.ImportPath)
	if len(listed) == 0 && r.hasFailed(p) { // the old side has nothing to be compared with
		r.sides[0].Drop(func(id results.ID, _ bool) bool { return id.Package == p.ImportPath })
	}
	for _, f := range p.functions {
		id := results.ID{Package: p.ImportPath, Name: f.name}
		switch {
		case listed[f.name]:
			fresh.Note(results.Chosen, id, "%s", f.reason)
		case !f.isOurs() || fresh.FailedOrSkipped(id):
		case f.reason == "":
			fresh.Note(results.Unaffected, id, "")
		case r.isFiltered() && !r.hasFailed(p):
			r.filteredOut++
		}
	}
}

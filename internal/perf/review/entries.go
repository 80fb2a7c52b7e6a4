package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// Listings are what a short run of the chosen functions showed.
type Listings struct {
	// Old is the old revision with the new side's tests, and Own the same with its own.
	Old, Own, New *gotest.Listing
}

// An entry is an entry of the plan, with the review's reasons for it.
type entry struct {
	*measure.Entry
	choice Choice
	// isGone is true if the old side's own tests run it, and the new side's do not.
	isGone bool
	// isUnlike is true if the sides run different versions of it.
	isUnlike bool
}

// entriesOf returns at least one entry for a function: one for each of its benchmarks, if a run has shown those.
// An entry has builds to compare, or a fate that passes, or else neither, which fails the review. It reads nothing, and runs nothing.
func entriesOf(c Choice, listings Listings, rules Rules) (entries []entry) {
	whole := entry{Entry: &measure.Entry{Key: results.Key{Package: c.Package.ImportPath, Name: c.Name}, Fate: c.Fate}, choice: c}
	if !c.runs() {
		whole.isGone = !c.InNew && (c.Fate == "" || c.Fate == measure.Removed)
		if c.Fate == "" {
			whole.Detail = "the branch removes, renames, moves or hides it, though " + c.Reason
		}
		return []entry{whole}
	}
	fresh, old, own := visitsOf(listings.New, c), visitsOf(listings.Old, c), visitsOf(listings.Own, c)
	for _, key := range ordered.Distinct(slices.Concat(fresh.leaves, own.leaves)) {
		if fresh.standsFor(key, own) || own.standsFor(key, fresh) {
			continue
		}
		e := entry{Entry: &measure.Entry{Key: key}, choice: c}
		e.decide(fresh.at(key), old.at(key), own.at(key), rules)
		entries = append(entries, e)
	}
	switch {
	case len(entries) > 0:
		return entries
	case fresh.failure != "":
	case len(fresh.byKey) > 0 && rules.isFiltered():
		whole.Fate, whole.choice.ExcludedBy = measure.Excluded, byFilter
	default:
		whole.Detail = neverReported
	}
	return []entry{whole}
}

const neverReported = "its test binary never reported a result for it"

// decide takes how the benchmark ended on each side.
func (e *entry) decide(fresh, old, own gotest.Visit, rules Rules) {
	affected := e.choice.Reason != ""
	e.isGone = own.Status == gotest.Passed && fresh.Status != gotest.Passed && fresh.Status != gotest.Failed
	switch {
	case fresh.Status == gotest.Omitted || own.Status == gotest.Omitted:
		e.Fate, e.choice.ExcludedBy, e.isGone = measure.Excluded, byPolicy, false
	case fresh.Status == gotest.Failed: // the failure is reported, and no trailer accepts it
		if b := old.Benchmark; b != nil && fresh.Message == gotest.TimeoutReason(b.Launch.Timeout) {
			e.Builds.Old = b // whose time may show that to be a regression
		}
	case fresh.Status == gotest.Passed && affected:
		e.pairUp(fresh, old, own)
	case fresh.Status == gotest.Skipped && own.Status == gotest.Passed:
		e.Detail = strings.TrimSuffix("it now skips itself: "+fresh.Message, ": ")
	case own.Status == gotest.NotReached:
		e.Fate, e.Detail = measure.Added, "it is new"
	case fresh.Status == gotest.NotReached || fresh.Status == gotest.Parent:
		if e.Detail = "the branch no longer runs it, though " + e.choice.Reason; !affected {
			e.Fate, e.Detail = measure.Removed, ""
		}
	case !affected:
		e.Fate = measure.Unaffected
	case rules.InvitesSkips && own.Status == gotest.Skipped:
		e.Fate, e.choice.ExcludedBy = measure.Excluded, "-short or -cpu"
	default:
		e.Detail = fmt.Sprintf("it skips itself (%s), though %s", fresh.Message, e.choice.Reason)
	}
}

// pairUp prefers the new side's benchmark on the old revision, and falls back to that revision's own.
func (e *entry) pairUp(fresh, old, own gotest.Visit) {
	e.Builds.New = fresh.Benchmark
	switch {
	case old.Status == gotest.Passed:
		e.Builds.Old = old.Benchmark
	case own.Status == gotest.Passed:
		e.Builds.Old, e.isUnlike = own.Benchmark, e.choice.Edit != "" || e.choice.Package.TestdataChanged
	case own.Status == gotest.Failed && e.choice.InOld:
		e.Fate, e.Detail = measure.OldFailed, "it had no old result, as it failed there: "+own.Message
	default:
		e.Fate, e.Detail = measure.Added, "it is new, and has no result on the old side"
	}
}

// accept lets a trailer give a fate to an entry that has none, and nothing to compare.
func (e *entry) accept(acceptances []policy.Acceptance) {
	if e.Fate != "" || e.Detail == "" {
		return
	}
	for _, acceptance := range acceptances {
		if acceptance.Matches(policy.Row{Name: e.Name}) {
			e.Fate, e.Detail = measure.Accepted, e.Detail+"; accepted: "+acceptance.Reason
			return
		}
	}
	e.Detail += ". To accept that, put in a commit's message: " + policy.Trailer(e.Name)
}

// visits are those of one function in a listing.
type visits struct {
	byKey map[results.Key]gotest.Visit
	// leaves are the benchmarks that are no parents.
	leaves []results.Key
	// failure is why the package failed as a whole, or "".
	failure string
}

func visitsOf(listing *gotest.Listing, c Choice) visits {
	v := visits{byKey: map[results.Key]gotest.Visit{}}
	for _, visit := range listing.Visits {
		if visit.Package == c.Package.ImportPath && gotest.FunctionOf(visit.Name) == c.Name {
			// A parent fails with its child, and ends after it.
			if len(v.leaves) > 0 && isBelow(v.leaves[len(v.leaves)-1], visit.Key) && visit.Message == "FAIL" {
				visit.Status = gotest.Parent
			}
			v.byKey[visit.Key] = visit
			if visit.Status != gotest.Parent {
				v.leaves = append(v.leaves, visit.Key)
			}
		}
	}
	for _, f := range listing.Failures {
		// A module or the command that prepares a side may have failed in place of the package.
		hidesIt := f.Package == c.Package.ImportPath || len(v.byKey) == 0 && (f.Package == side.PrepareFailure || strings.HasSuffix(f.Package, "/..."))
		if f.Name == "" && hidesIt {
			v.failure = cmp.Or(v.failure, f.Reason)
		}
	}
	return v
}

func isBelow(key, parent results.Key) bool {
	return key.Procs == parent.Procs && strings.HasPrefix(key.Name, parent.Name+"/")
}

// standsFor reports whether a benchmark skips or fails here, and has sub-benchmarks on another side. Their entries tell of it.
func (v visits) standsFor(key results.Key, other visits) bool {
	status := v.byKey[key].Status
	return (status == gotest.Skipped || status == gotest.Failed) && slices.ContainsFunc(other.leaves, func(leaf results.Key) bool { return isBelow(leaf, key) })
}

// at returns how a benchmark ended, or else how what kept it from running did.
func (v visits) at(key results.Key) gotest.Visit {
	for above := key; ; above.Name = above.Name[:strings.LastIndexByte(above.Name, '/')] {
		visit, found := v.byKey[above]
		if found && (above == key || visit.Status != gotest.Passed && visit.Status != gotest.Parent) {
			return visit
		}
		if !strings.Contains(above.Name, "/") {
			break
		}
	}
	if v.failure != "" {
		return gotest.Visit{Status: gotest.Failed, Message: v.failure}
	}
	return gotest.Visit{}
}

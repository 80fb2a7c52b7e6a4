package review

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

var statuses = map[string]gotest.Status{"": gotest.Passed, "parent": gotest.Parent, "fails": gotest.Failed, "skips": gotest.Skipped, "omitted": gotest.Omitted}

// listing reads words such as "A/x A/y:skips A:parent", or "broken". Its benchmarks are named for their side.
func listing(side, words string) *gotest.Listing {
	l := new(gotest.Listing)
	if words == "broken" {
		l.Failures = []results.Failure{{Package: "p", Reason: "it does not build"}}
		return l
	}
	for word := range strings.FieldsSeq(words) {
		name, status, _ := strings.Cut(word, ":")
		l.Visits = append(l.Visits, gotest.Visit{Key: results.Key{Package: "p", Name: name, Procs: 2}, Status: statuses[status], Benchmark: &gotest.Benchmark{Name: side}})
	}
	return l
}

func describeEntries(entries []entry) string {
	var words []string
	for _, e := range entries {
		state := string(e.Fate)
		switch {
		case e.Builds.Old != nil:
			state = "against " + e.Builds.Old.Name
		case e.Fate == "":
			state = "open"
		}
		words = append(words, e.Name+" "+state)
	}
	return strings.Join(words, ", ")
}

func choiceOf(reason string) Choice {
	return Choice{Package: &Package{ImportPath: "p"}, Function: Function{Name: "A", InOld: true, InNew: true, Edit: "helper"}, Reason: reason}
}

func TestEveryBenchmarkOfEitherSideIsAnEntry(t *testing.T) {
	const both = "A/x A/y A:parent"
	for name, test := range map[string]struct {
		own, old, fresh     string
		unaffected, flagged bool
		want                string
	}{
		"compared":                      {own: both, old: both, fresh: both, want: "A/x against old, A/y against old"},
		"edited alone":                  {own: "A", old: "A", fresh: "A", unaffected: true, want: "A unaffected"},
		"a new sub-benchmark":           {own: "A/x A:parent", old: both, fresh: both, want: "A/x against old, A/y against old"},
		"one that only new code has":    {own: "A/x A:parent", old: "A/x A:parent", fresh: both, want: "A/x against old, A/y added"},
		"a sub-benchmark is dropped":    {own: both, old: "A/x A:parent", fresh: "A/x A:parent", want: "A/x against old, A/y open"},
		"the same, with no change":      {own: both, old: "A/x A:parent", fresh: "A/x A:parent", unaffected: true, want: "A/x unaffected, A/y removed"},
		"it is split":                   {own: "A", old: both, fresh: both, want: "A/x against old, A/y against old, A open"},
		"it is joined":                  {own: both, old: "A", fresh: "A", want: "A against old, A/x open, A/y open"},
		"a new skip":                    {own: "A", old: "A:skips", fresh: "A:skips", unaffected: true, want: "A open"},
		"a parent's new skip":           {own: both, old: "A:skips", fresh: "A:skips", want: "A/x open, A/y open"},
		"an old skip":                   {own: "A:skips", old: "A:skips", fresh: "A:skips", want: "A open"},
		"an old skip under -short":      {own: "A:skips", old: "A:skips", fresh: "A:skips", flagged: true, want: "A excluded"},
		"a new skip under -short":       {own: "A", old: "A:skips", fresh: "A:skips", flagged: true, want: "A open"},
		"it no longer skips":            {own: "A:skips", old: "A:skips", fresh: "A", want: "A added"},
		"the new version fails on old":  {own: "A", old: "A:fails", fresh: "A", want: "A against own"},
		"or does not build there":       {own: "A", old: "broken", fresh: "A", want: "A against own"},
		"a repair":                      {own: "A:fails", old: "A:fails", fresh: both, want: "A/x failed on the old side, A/y failed on the old side"},
		"a repair of the build":         {own: "broken", old: "broken", fresh: "A", want: "A failed on the old side"},
		"a break":                       {own: "A", old: "A", fresh: "A:fails", want: "A open"},
		"a break of the build":          {own: "A", old: "A", fresh: "broken", want: "A open"},
		"never reported":                {want: "A open"},
		"no longer reported":            {own: "A", old: "A", want: "A open"},
		"a parent of nothing":           {own: "A:parent", old: "A:parent", fresh: "A:parent", want: "A open"},
		"a parent of nothing selected":  {own: "A:parent", old: "A:parent", fresh: "A:parent", flagged: true, want: "A excluded"},
		"never reported under a filter": {flagged: true, want: "A open"},
		"skipped by the policy":         {own: "A/x:omitted A:parent", old: "A/x:omitted A:parent", fresh: "A/x:omitted A:parent", want: "A/x excluded"},
	} {
		choice, rules := choiceOf("it changed"), rulesOf(t, "")
		if test.unaffected {
			choice.Reason = ""
		}
		if test.flagged {
			rules.InvitesSkips, rules.Bench = true, "A/z"
		}
		entries := entriesOf(choice, Listings{Own: listing("own", test.own), Old: listing("old", test.old), New: listing("new", test.fresh)}, rules)
		if got := describeEntries(entries); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestNothingThatUsedToRunSlipsThrough(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shapes := []string{"", "broken", "A", "A:skips", "A:fails", "A:parent", "A/x A:parent", "A/x A/y A:parent", "A/x:skips A/y A:parent", "A/x:fails A:fails", "A/x/z A/x:parent A:parent"}
	for range 2000 {
		own, old, fresh := shapes[random.IntN(len(shapes))], shapes[random.IntN(len(shapes))], shapes[random.IntN(len(shapes))]
		listings := Listings{Own: listing("own", own), Old: listing("old", old), New: listing("new", fresh)}
		entries := entriesOf(choiceOf("it changed"), listings, rulesOf(t, ""))
		for _, visit := range listings.Own.Visits {
			isAccounted := func(e entry) bool { return e.Key == visit.Key && e.Fate == "" }
			if visit.Status == gotest.Passed && !slices.ContainsFunc(entries, isAccounted) {
				t.Fatalf("%q, %q and %q: %s passes without a comparison: %s", own, old, fresh, visit.Name, describeEntries(entries))
			}
		}
	}
}

func TestOnlyAPlanWhoseEntriesAllHaveAFatePasses(t *testing.T) {
	read := func(text string) *results.File {
		file, err := results.Read(strings.NewReader(strings.Repeat(text, verdict.LeastSamples)), "results")
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	of := func(fate measure.Fate) entry {
		return entry{Entry: &measure.Entry{Key: results.Key{Name: "B/n=1"}, Fate: fate}, choice: choiceOf("it changed")}
	}
	unlike, open, accepted, failed := of(measure.Compared), of(""), of(""), of("")
	unlike.isUnlike, open.Detail, accepted.Detail = true, "it is gone", "it is gone"
	open.accept([]policy.Acceptance{{Pattern: "B/n", Reason: "a part of its name"}})
	accepted.accept([]policy.Acceptance{{Pattern: "B", Reason: "it is obsolete"}})
	failed.accept([]policy.Acceptance{{Pattern: "B", Reason: "no trailer excuses a failure"}})
	const same, worse = "BenchmarkA 1 10 ns/op\n", "BenchmarkA 1 20 ns/op\n"
	for _, test := range []struct {
		fresh   string
		entries []entry
		want    string
	}{
		{same, []entry{of(measure.Compared), of(measure.Unaffected), of(measure.OldFailed), accepted}, "ok: nothing is significantly worse"},
		{same, []entry{of(measure.Compared), open}, "not judged: B/n=1: it is gone. To accept that, put in a commit's message: Benchmark-Accept: B/n=1 REASON"},
		{same, []entry{of(measure.Compared), failed}, "not judged: B/n=1: it has no result"},
		{same, []entry{unlike}, "inconclusive: each side ran its own version"},
		{worse, []entry{of(measure.Compared), open}, "regression"},
		{"", []entry{of(measure.Unaffected)}, "ok: no benchmark is affected"},
		{"", []entry{of(measure.Unaffected), of(measure.Excluded)}, "inconclusive: nothing was compared"},
		{"", []entry{of(measure.OldFailed)}, "inconclusive: nothing was compared"},
		{"", []entry{of(measure.Added), of(measure.Removed)}, "ok: nothing was compared (1 added, 1 removed)"},
	} {
		old, fresh := new(results.File), new(results.File)
		if test.fresh != "" {
			old, fresh = read(same), read(test.fresh)
		}
		r := &review{Review: &Review{Rules: rulesOf(t, "")}, entries: test.entries}
		outcome, reason := r.outcome(verdict.Compare(old, fresh, verdict.Gate{Threshold: 0.05}))
		if got := fmt.Sprintf("%s: %s", outcome, reason); !strings.HasPrefix(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

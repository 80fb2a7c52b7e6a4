package measure

import (
	"fmt"
	"slices"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
)

func benchmarksOf(pkg string, procs int, names ...string) (all []*gotest.Benchmark) {
	for _, name := range names {
		all = append(all, &gotest.Benchmark{Package: &gotest.Package{ImportPath: pkg}, Name: name, Launch: gotest.Launch{Procs: procs}})
	}
	return all
}

func namesOf(benchmarks []*gotest.Benchmark) (names []string) {
	for _, b := range benchmarks {
		names = append(names, b.ID().Name)
	}
	return names
}

func TestOnlyRivalsOnOneInputRaceEachOther(t *testing.T) {
	sorts := benchmarksOf("p", 1, "Sort/impl=b/n=1", "Sort/impl=b/n=9", "Sort/impl=a/n=1", "Sort/impl=a/n=9", "Alone", "Apart")
	for _, test := range []struct {
		benchmarks []*gotest.Benchmark
		options    rank.Options
		want       string
	}{
		{sorts, rank.Options{}, "[[Sort/impl=b/n=1 Sort/impl=a/n=1] [Sort/impl=b/n=9 Sort/impl=a/n=9] [Alone] [Apart]]"},
		{sorts, rank.Options{RivalKey: "n"}, "[[Sort/impl=b/n=1 Sort/impl=b/n=9] [Sort/impl=a/n=1 Sort/impl=a/n=9] [Alone] [Apart]]"},
		{append(benchmarksOf("p", 1, "S/impl=a", "S/impl=b"), benchmarksOf("p", 2, "S/impl=a", "S/impl=b")...), rank.Options{}, "[[S/impl=a S/impl=b] [S/impl=a-2 S/impl=b-2]]"},
	} {
		contests, err := Contests(&side.Listed{Listing: gotest.Listing{Benchmarks: test.benchmarks}}, test.options)
		var got [][]string
		for _, contest := range contests {
			got = append(got, namesOf(contest))
		}
		if err != nil || fmt.Sprint(got) != test.want {
			t.Errorf("%+v: %v, %v", test.options, got, err)
		}
	}
}

func TestBuildsShareAKey(t *testing.T) {
	listed := func(benchmarks ...[]*gotest.Benchmark) *side.Listed {
		return &side.Listed{Side: new(side.Side), Listing: gotest.Listing{Benchmarks: slices.Concat(benchmarks...)}}
	}
	plan := PlanAll(pair.Of[*side.Listed]{
		Old: listed(benchmarksOf("p", 1, "A", "Gone")),
		New: listed(benchmarksOf("p", 1, "New", "A"), benchmarksOf("q", 1, "Gone"), benchmarksOf("p", 2, "A")),
	})
	var got [][]string
	for _, e := range plan.Entries {
		got = append(got, namesOf(e.Timed()))
	}
	if want := "[[A A] [Gone] [New] [Gone] [A-2]]"; fmt.Sprint(got) != want {
		t.Error(got)
	}
}

package measure

import (
	"errors"
	"fmt"
	"testing"

	"github.com/algolab/algolab/internal/perf/gotest"
	"github.com/algolab/algolab/internal/perf/rank"
	"github.com/algolab/algolab/internal/perf/results"
)

func surveyOf(pkg string, names ...string) *Survey {
	s := new(Survey)
	for _, name := range names {
		s.Benchmarks = append(s.Benchmarks, gotest.Benchmark{Package: &gotest.Package{ImportPath: pkg}, Name: name})
	}
	return s
}

func namesOf(benchmarks []gotest.Benchmark) (names []string) {
	for _, b := range benchmarks {
		names = append(names, b.Name)
	}
	return names
}

func TestOnlyRivalsOnOneInputRaceEachOther(t *testing.T) {
	s := surveyOf("p", "Sort/impl=b/n=1", "Sort/impl=b/n=9", "Sort/impl=a/n=1", "Sort/impl=a/n=9", "Alone", "Apart")
	for want, options := range map[string]rank.Options{
		"[[Sort/impl=b/n=1 Sort/impl=a/n=1] [Sort/impl=b/n=9 Sort/impl=a/n=9] [Alone] [Apart]]": {},
		"[[Sort/impl=b/n=1 Sort/impl=b/n=9] [Sort/impl=a/n=1 Sort/impl=a/n=9] [Alone] [Apart]]": {RivalKey: "n"},
	} {
		contests, err := s.Contests(options)
		var got [][]string
		for _, contest := range contests {
			got = append(got, namesOf(contest))
		}
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("%+v: %v, %v", options, got, err)
		}
	}
}

func TestTwinsShareAPackageAndAName(t *testing.T) {
	var got [][]string
	for _, pair := range pairUp(surveyOf("p", "A", "Gone").Benchmarks, append(surveyOf("p", "New", "A").Benchmarks, surveyOf("q", "Gone").Benchmarks...)) {
		got = append(got, namesOf(pair[:]))
	}
	if want := `[["A" "A"] ["Gone" ""] ["" "New"] ["" "Gone"]]`; fmt.Sprintf("%q", got) != want {
		t.Errorf("%q", got)
	}
}

func TestAPatternMustNameSomethingOnOneSide(t *testing.T) {
	plan := Plan{Patterns: []string{"./p"}}
	missing, empty := &Survey{Missing: map[string]string{"./p": "no such folder"}}, new(Survey)
	broken := &Survey{Listing: gotest.Listing{Failures: []results.Failure{{Reason: "[build failed]"}}}}
	for i, test := range []struct {
		old, fresh *Survey
		nothing    bool
	}{{missing, surveyOf("p", "A"), false}, {empty, broken, false}, {missing, missing, true}, {empty, empty, true}} {
		if err := plan.Check(test.old, test.fresh); errors.Is(err, ErrNothingToMeasure) != test.nothing {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

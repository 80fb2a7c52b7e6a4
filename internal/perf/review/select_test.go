package review

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/source/impact"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// rulesOf has a policy, and no filter or shard.
func rulesOf(t *testing.T, policyText string) Rules {
	t.Helper()
	parsed, err := policy.Parse("policy", []byte(policyText))
	if err != nil {
		t.Fatal(err)
	}
	return Rules{Policy: parsed, Bench: ".", Shard: 1, Shards: 1}
}

// describe gives a choice's fate, or else what must happen to it.
func describe(c Choice) string {
	switch {
	case c.Fate != "":
		return string(c.Fate)
	case !c.runs():
		return "open: " + c.Reason
	case c.Reason == "":
		return "run"
	}
	return "time: " + c.Reason
}

func TestSelect(t *testing.T) {
	kept, removed := Function{Name: "A", InOld: true, InNew: true}, Function{Name: "A", InOld: true}
	changed := Function{Name: "A", InOld: true, InNew: true, CodeChange: "it reaches F"}
	code, comment := []Change{{Path: "p/p.go"}}, []Change{{Path: "p/p.go", OnlyComments: true}}
	data, elsewhere := []Change{{Path: "p/rules.txt"}}, []Change{{Path: "corpus/b.txt"}}
	for name, test := range map[string]struct {
		function            Function
		changes             []Change
		opens               bool
		trace               *impact.Trace
		gap                 string
		policy, bench, skip string
		want                string
	}{
		"no change":                     {function: kept, opens: true, want: "unaffected"},
		"its code":                      {function: changed, changes: data, opens: true, want: "time: it reaches F"},
		"other code":                    {function: kept, changes: code, want: "unaffected"},
		"edited alone":                  {function: Function{Name: "A", InOld: true, InNew: true, Edit: "helper"}, want: "run"},
		"new":                           {function: Function{Name: "A", InNew: true}, want: "run"},
		"data that it cannot open":      {function: kept, changes: data, want: "unaffected"},
		"data that no trace saw":        {function: kept, changes: data, opens: true, trace: &impact.Trace{}, want: "time: p/rules.txt changed"},
		"data that is ignored":          {function: kept, changes: data, opens: true, policy: `ignore = ["p/*.txt"]`, want: "unaffected"},
		"the policy itself":             {function: kept, changes: []Change{{Path: policy.FileName}}, opens: true, want: "unaffected"},
		"no trace yet":                  {function: kept, changes: comment, opens: true, want: "time: " + notTraced},
		"a trace that is cut short":     {function: kept, changes: comment, opens: true, trace: &impact.Trace{}, gap: "a crash", want: "time: a crash"},
		"a trace without the file":      {function: kept, changes: elsewhere, opens: true, trace: &impact.Trace{Paths: []string{"p/x"}}, want: "unaffected"},
		"a trace with its neighbour":    {function: kept, changes: elsewhere, opens: true, trace: &impact.Trace{Paths: []string{"corpus/a.txt"}}, want: "time: its package reads from"},
		"source as data":                {function: kept, changes: comment, opens: true, trace: &impact.Trace{Paths: []string{"p/p.go"}}, want: "time: its package reads p/p.go"},
		"a program and code":            {function: kept, changes: code, opens: true, trace: &impact.Trace{Program: "go"}, want: "time: its package starts go"},
		"a program and a comment":       {function: kept, changes: comment, opens: true, trace: &impact.Trace{Program: "go"}, want: "unaffected"},
		"removed beside other code":     {function: removed, changes: code, opens: true, want: "removed"},
		"removed with its code":         {function: Function{Name: "A", InOld: true, CodeChange: "it reached F"}, want: "open: it reached F"},
		"removed beside data":           {function: removed, changes: elsewhere, want: "open: corpus/b.txt changed"},
		"removed beside a dependency":   {function: removed, changes: []Change{{Path: "go.mod"}}, want: "open: go.mod changed"},
		"skipped by the policy":         {function: changed, policy: "[[rule]]\nbench = 'A'\nskip = true", want: "excluded"},
		"a sub-benchmark is skipped":    {function: changed, policy: "[[rule]]\nbench = 'A/x'\nskip = true", want: "time"},
		"another is selected":           {function: changed, bench: "Other", want: "excluded"},
		"a sub-benchmark is selected":   {function: changed, bench: "A/x", want: "time"},
		"-skip":                         {function: changed, skip: "A", want: "excluded"},
		"-skip of only a sub-benchmark": {function: changed, skip: "A/x", want: "time"},
	} {
		p := &Package{ImportPath: "m/p", FileAccess: impact.FileAccess{Dir: "p", Opens: test.opens}, Functions: []Function{test.function}, Trace: test.trace, TraceGap: test.gap}
		rules := rulesOf(t, test.policy)
		rules.Bench, rules.Skip = cmp.Or(test.bench, "."), test.skip
		choices := Select(Facts{Packages: []*Package{p}, Changes: test.changes}, rules)
		if len(choices) != 1 || !strings.HasPrefix(describe(choices[0]), test.want) {
			t.Errorf("%s: got %q, want %q", name, describe(choices[0]), test.want)
		}
	}
}

func TestShardsAreDisjointWholeAndEven(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 1))
		facts, all := Facts{Changes: []Change{{Path: "README.md"}}}, 0
		for range 1 + random.IntN(4) {
			p := &Package{FileAccess: impact.FileAccess{Opens: true}}
			for range random.IntN(9) {
				p.Functions = append(p.Functions, Function{Name: fmt.Sprint(all), InOld: true, InNew: true, CodeChange: []string{"", "it changed"}[random.IntN(2)]})
				all++
			}
			facts.Packages = append(facts.Packages, p)
		}
		rules := rulesOf(t, "")
		rules.Shards = 1 + int(seed%5)
		taken, affected := make([]int, all), make([]int, rules.Shards)
		for rules.Shard = 1; rules.Shard <= rules.Shards; rules.Shard++ {
			for _, p := range facts.Packages { // each machine sees a trace of its own
				p.Trace = &impact.Trace{Paths: [][]string{nil, {"README.md"}}[random.IntN(2)]}
			}
			for i, c := range Select(facts, rules) {
				if c.Fate != measure.OtherShard {
					taken[i]++
					affected[rules.Shard-1] += min(len(c.CodeChange), 1)
				}
			}
		}
		if slices.ContainsFunc(taken, func(shards int) bool { return shards != 1 }) || slices.Max(affected)-slices.Min(affected) > 1 {
			t.Errorf("seed %d: the functions are in %v shards, which have %v to measure", seed, taken, affected)
		}
	}
}

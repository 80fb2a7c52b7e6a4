package rivals

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// A recorder takes what a test would have reported.
type recorder struct {
	testing.TB
	strings.Builder
}

func (r *recorder) Name() string                      { return "TestIt" }
func (r *recorder) Error(args ...any)                 { fmt.Fprintln(r, args...) }
func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(r, format+"\n", args...) }
func (r *recorder) Fatal(args ...any)                 { r.Error(args...); runtime.Goexit() }

// patientLimit is so long that a busy machine leaves no size out, and cuts no shrinking short.
const patientLimit = time.Minute

func reportOf[In, Out any](t *testing.T, p Problem[In, Out]) string {
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		p.test(r)
	}()
	<-done
	return r.String()
}

func digits(n int, r *rand.Rand) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = r.IntN(1000)
	}
	return list
}

func sum(list []int) (total int) {
	for _, x := range list {
		total += x
	}
	return total
}

// sums returns a problem whose rivals are named a, b and so on.
func sums(solvers ...func([]int) int) Problem[[]int, int] {
	p := Problem[[]int, int]{Shapes: []Shape[[]int]{{Name: "digits", Generate: digits}}, Sizes: []int{100}, TimeLimit: patientLimit}
	for i, solve := range solvers {
		p.Rivals = append(p.Rivals, Rival[[]int, int]{Name: string(rune('a' + i)), Solve: solve})
	}
	return p
}

func wrongIf(is func([]int) bool) func([]int) int {
	return func(list []int) int {
		if is(list) {
			return -1
		}
		return sum(list)
	}
}

func TestFaultsAreFoundAndShrunk(t *testing.T) {
	with := func(p Problem[[]int, int], change func(*Problem[[]int, int])) Problem[[]int, int] {
		change(&p)
		return p
	}
	isLong := func(list []int) bool { return len(list) > 40 }
	slowReference := func(p *Problem[[]int, int]) { p.Rivals[0].TooSlow = func(_ string, n int) bool { return n > 10 } }
	for name, test := range map[string]struct {
		Problem[[]int, int]
		want string
	}{
		"none":        {sums(sum, sum), `^$`},
		"empty input": {sums(sum, wrongIf(func(list []int) bool { return len(list) == 0 })), `^b gives a wrong answer on shape digits, n=0:`},
		"a large number": {sums(sum, wrongIf(func(list []int) bool { return len(list) > 0 && slices.Max(list) >= 700 })),
			`input: \[\]int\{700\}\nanswer: -1, but a gives 700\nrepeat: RIVALS_REPEAT='digits/\d+/\d+' go test -run '\^TestIt\$' \S+/bench/rivals\n$`},
		"only at a size": {sums(sum, wrongIf(isLong)), `n=41 \(shrunk from n=48\):\ninput: \[\]int\{0(, 0){40}\}`},
		"a panic":        {sums(sum, func(list []int) int { return sum(list) + 0*make([]int, 3)[len(list)] }), `^b panics .*n=3:\n.*\npanic: .*out of range.*, at rivals_test.go:\d+`},
		"a changed input": {sums(sum, func(list []int) int { slices.Sort(list); return sum(list) }, sum),
			`^b changes its input .*\ninput: \[\]int\{1, 0\}\nafter: \[\]int\{0, 1\}.*\n.*\n$`},
		"a change that is declared": {with(sums(sum, func(list []int) int { defer clear(list); return sum(list) }, sum), func(p *Problem[[]int, int]) { p.Rivals[1].ChangesInput = true }), `^$`},
		"no answer for no input":    {sums(slices.Max, slices.Max), `^$`},
		"a reference that panics":   {sums(func(list []int) int { return sum(list) + 0/(len(list)-1) }, sum), `^a panics .*n=1:`},
		"outvoted":                  {with(sums(sum, wrongIf(isLong), sum, sum), slowReference), `^b disagrees .*n=41.*\n.*\nanswer: -1, but c gives 0; a has no answer here, and 2 of the 3 .*\n.*\n$`},
		"a tie":                     {with(sums(sum, sum, wrongIf(isLong)), slowReference), `(?s)^b disagrees .*n=41.*either may be wrong.*\nc disagrees .*n=41`},
		"a check": {with(sums(slices.Max, slices.Min), func(p *Problem[[]int, int]) {
			p.Check = func(list []int, x int) error {
				return map[bool]error{false: errors.New("too low")}[x == slices.Max(list)]
			}
		}), `^b gives .*\ninput: \[\]int\{(0, 1|1, 0)\}\nanswer: 0, and Check says: too low`},
		"even sizes": {with(sums(sum, wrongIf(isLong)), func(p *Problem[[]int, int]) {
			p.Shapes[0].Generate = func(n int, r *rand.Rand) []int { return digits(n+0/(1-n%2), r) }
		}), `n=42 `},
		"a shape that draws without end": {with(sums(sum, sum), func(p *Problem[[]int, int]) {
			p.Shapes[0].Generate = func(n int, r *rand.Rand) []int {
				for r.IntN(n) == 0 {
				}
				return digits(n, r)
			}
		}), `^$`},
		"a shape with its own chance": {with(sums(sum, sum), func(p *Problem[[]int, int]) {
			p.Shapes[0].Generate = func(n int, _ *rand.Rand) []int { return rand.Perm(n) }
		}), `^shape digits gave two different inputs`},
		"a shape that panics": {with(sums(sum), func(p *Problem[[]int, int]) { p.Shapes[0].Generate = func(int, *rand.Rand) []int { panic("no") } }), `^shape digits panics at n=100: no`},
		"namesakes":           {with(sums(sum, sum), func(p *Problem[[]int, int]) { p.Rivals[1].Name = "a" }), `^rival "a" needs a name of its own`},
		"no sizes":            {with(sums(sum), func(p *Problem[[]int, int]) { p.Sizes = nil }), `^shape digits needs Sizes`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := reportOf(t, test.Problem); !regexp.MustCompile(test.want).MatchString(got) {
				t.Errorf("got:\n%swant: %s", got, test.want)
			}
		})
	}
}

func TestTheCommandRepeatsAFault(t *testing.T) {
	p := sums(sum, wrongIf(func(list []int) bool { return len(list) > 5 && list[5]%7 == 0 }))
	first := reportOf(t, p)
	t.Setenv(repeatVariable, regexp.MustCompile(`REPEAT='(.*?)'`).FindStringSubmatch(first)[1])
	if again := reportOf(t, p); again != first {
		t.Errorf("got:\n%swant:\n%s", again, first)
	}
}

func TestShrinkingTakesFromEachList(t *testing.T) {
	type pair struct{ a, b []int }
	has := func(list []int, x int) bool { return slices.Contains(list[len(list)/2:], x) }
	j := Problem[pair, bool]{
		Rivals:    []Rival[pair, bool]{{Name: "a", Solve: func(pair) bool { return false }}, {Name: "b", Solve: func(p pair) bool { return has(p.a, 5) && has(p.b, 6) }}},
		Shapes:    []Shape[pair]{{Name: "two", Generate: func(n int, r *rand.Rand) pair { return pair{digits(n, r), digits(n, r)} }}},
		Sizes:     []int{1000},
		TimeLimit: patientLimit,
	}.newJudge(t, patientLimit)
	for seed := uint64(0); j.faults[1] == nil; seed++ {
		in, _ := j.generate(recipe{Shape: "two", N: 300, Seed: seed})
		j.try(1, in)
	}
	if got := j.describe(j.faults[1]); !strings.Contains(got, "{a:[]int{5}, b:[]int{6}}") {
		t.Error(got)
	}
}

func TestARivalIsNotBlamedForDisagreeingWithAWrongOne(t *testing.T) {
	p := sums(sum, sum, wrongIf(func(list []int) bool { return slices.Contains(list, 7) }))
	p.Rivals[0].TooSlow = func(_ string, n int) bool { return n > 10 }
	j := p.newJudge(t, patientLimit)
	j.paceOf(2, "digits").last.n = 5000 // or it would be tried on the way up
	in, _ := j.generate(recipe{Shape: "digits", N: 5000})
	if j.try(1, in); j.faults[1] != nil || j.faults[2] == nil || j.faults[2].input != "[]int{7}" {
		t.Errorf("%+v and %+v", j.faults[1], j.faults[2])
	}
}

func TestAHangIsAFault(t *testing.T) {
	defer func(usual time.Duration) { minPatience = usual }(minPatience)
	minPatience = 0
	p := sums(func([]int) int { <-t.Context().Done(); return 0 })
	p.TimeLimit = 0
	j := p.newJudge(t, time.Millisecond)
	in, _ := j.generate(recipe{Shape: "digits", N: 1})
	if f, _ := j.verify(0, in); f == nil || f.kind != hangs {
		t.Errorf("%+v", f)
	}
}

func TestSizesRiseGentlyEnoughForAnyGrowth(t *testing.T) {
	for name, nanoseconds := range map[string]func(n float64) float64{
		"linear": func(n float64) float64 { return 100 + n }, "cubic": func(n float64) float64 { return 100 + n*n*n },
		"exponential": func(n float64) float64 { return 100 + math.Exp2(n) }, "slowly exponential": func(n float64) float64 { return 100 + math.Exp2(n/8) },
		"factorial": func(n float64) float64 { return 100 + math.Gamma(n+1) },
	} {
		p := pace{limit: time.Second}
		var total time.Duration
		for p.last.elapsed <= time.Second {
			n := p.nextSize()
			p.earlier, p.last = p.last, timing{n, time.Duration(min(nanoseconds(float64(n)), 1e15))}
			total += p.last.elapsed
		}
		if total > minPatience {
			t.Errorf("%s: %v on the way to n=%d", name, total, p.last.n)
		}
	}
}

type node struct {
	value       float64
	left, right *node
}

func TestDigests(t *testing.T) {
	ring := func(value float64) *node {
		n := &node{value: value}
		n.left = &node{right: n}
		return n
	}
	leaf := &node{value: 1}
	for _, test := range []struct {
		a, b  any
		equal bool
	}{
		{[]int(nil), []int{}, true}, {map[int]int(nil), map[int]int{}, true}, {math.NaN(), -math.NaN(), true}, {0.0, math.Copysign(0, -1), true},
		{ring(1), ring(1), true}, {node{left: leaf, right: leaf}, node{left: &node{value: 1}, right: &node{value: 1}}, true},
		{map[string]*node{"a": leaf, "b": ring(2)}, map[string]*node{"b": ring(2), "a": leaf}, true},
		{ring(1), ring(2), false}, {node{left: leaf}, node{right: leaf}, false}, {&node{}, (*node)(nil), false},
		{[]int{0}, []int{}, false}, {[][]int{{1}, {}}, [][]int{{}, {1}}, false}, {[]string{"a", "b"}, []string{"b", "a"}, false},
		{map[int]int{1: 2, 2: 1}, map[int]int{1: 1, 2: 2}, false}, {map[int]int{0: 0}, map[int]int{}, false}, {1, uint(1), false}, {errors.New("a"), errors.New("b"), false},
	} {
		if (digestOf(test.a) == digestOf(test.b)) != test.equal {
			t.Errorf("%s and %s: want equal %t", goSource(test.a), goSource(test.b), test.equal)
		}
	}
	if got, want := goSource([]*node{ring(1)}), "[]*rivals.node{&rivals.node{value:1, left:&rivals.node{value:0, left:nil, right:nil /* a cycle */}, right:nil}}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAWrongRivalIsNotTimedAndTheOthersGetFreshInputs(t *testing.T) {
	defer flag.Set("test.benchtime", flag.Lookup("test.benchtime").Value.String())
	flag.Set("test.benchtime", "3000x")
	var timed []string
	spoiled := 0
	p := sums(sum, wrongIf(func(list []int) bool { return len(list) == 3 }), func(list []int) int {
		defer clear(list)
		if len(list) == 100 && sum(list) == 0 {
			spoiled++
		}
		return sum(list)
	})
	p.Rivals[2].ChangesInput = true
	for i, rival := range p.Rivals {
		p.Rivals[i].Metrics = func(_ *testing.B, inputs [][]int) { timed = append(timed, fmt.Sprint(rival.Name, len(inputs))) }
	}
	if testing.Benchmark(p.Bench); !slices.Equal(timed, []string{"a327", "c327"}) || spoiled > 0 {
		t.Errorf("timed %v, with %d inputs that an earlier call had changed", timed, spoiled)
	}
}

func TestFuzzingFindsAndShrinks(t *testing.T) {
	j := sums(sum, wrongIf(func(list []int) bool { return slices.Contains(list, 999) })).newJudge(t, patientLimit)
	if got := j.fuzz(0, 3, []byte("abcd\xff\xff\xff\xffabcd")); len(got) != 1 || !strings.Contains(got[0], "input: []int{999}") {
		t.Errorf("%q", got)
	}
	if got := j.fuzz(0, 3, []byte("abcdabcdabcd")); got != nil {
		t.Errorf("an earlier fault is reported again: %q", got)
	}
}

// searchOf counts with the rival's answer, and ends after some trials.
func searchOf(t *testing.T, p Problem[[]int, int], trials int) searchReport {
	var s *search[[]int, int]
	var cost int
	solve := p.Rivals[0].Solve
	p.Rivals[0].Solve = func(list []int) int { cost = solve(list); return cost }
	j := p.newJudge(t, patientLimit)
	j.count = func(work func()) int64 {
		if work(); s.report.Trials >= trials {
			s.deadline = time.Time{}
		}
		return int64(cost)
	}
	s = j.newSearch(0, searchRequest{N: 24, Time: time.Hour, Seed: 1, Report: filepath.Join(t.TempDir(), "report")})
	if err := s.run(); err != nil {
		t.Fatal(err)
	}
	return s.report
}

func inversions(list []int) (count int) {
	for i := range list {
		for _, later := range list[i:] {
			if later < list[i] {
				count++
			}
		}
	}
	return count
}

func TestASearchNearsTheWorstCaseAndItsFileIsAnInput(t *testing.T) {
	const most = 24 * 23 / 2
	swap := func(list []int, r *rand.Rand) []int {
		list = slices.Clone(list)
		i, j := r.IntN(len(list)), r.IntN(len(list))
		list[i], list[j] = list[j], list[i]
		return list
	}
	for name, edit := range map[string]func([]int, *rand.Rand) []int{"draws": nil, "own edits": swap} {
		problemOf := func(rivals ...func([]int) int) Problem[[]int, int] {
			p := sums(rivals...)
			p.Edit = edit
			return p
		}
		found := searchOf(t, problemOf(inversions), 8000)
		if found.Worst.Statements < most*95/100 || found.Typical.Statements > most*60/100 {
			t.Errorf("%s: from %d to %d", name, found.Typical.Statements, found.Worst.Statements)
		}
		if again := searchOf(t, problemOf(inversions), 8000); again.Worst.Text != found.Worst.Text {
			t.Errorf("%s: one seed gave %s and %s", name, found.Worst.Text, again.Worst.Text)
		}

		path := filepath.Join(t.TempDir(), "found"+savedSuffix)
		contents, _ := json.Marshal(found.Worst.File)
		if err := os.WriteFile(path, contents, 0o666); err != nil {
			t.Fatal(err)
		}
		t.Setenv(inputVariable, path)
		p := problemOf(inversions, func(list []int) int {
			if goSource(list) == found.Worst.Text {
				return 0
			}
			return inversions(list)
		})
		for _, p.Rivals[0].Name = range []string{"renamed", "a"} {
			if got := reportOf(t, p); !strings.HasPrefix(got, "b gives a wrong answer") || !strings.Contains(got, path) {
				t.Errorf("%s: the saved input was not tried: %s", name, got)
			}
		}
		p.Shapes[0].Generate = func(n int, r *rand.Rand) []int { return r.Perm(n) }
		if got := reportOf(t, p); !strings.Contains(got, "no longer gives the input that was saved") {
			t.Errorf("%s: a changed shape went unnoticed: %s", name, got)
		}
	}
}

func TestAPanicOnTheWayIsAFinding(t *testing.T) {
	found := searchOf(t, sums(func(list []int) int { return inversions(list) + 0/(250/max(inversions(list), 1)) }), 8000)
	if !strings.HasPrefix(found.Finding, "a panics") || found.Trying == nil || !strings.Contains(found.Finding, found.Trying.Text) {
		t.Errorf("%+v", found)
	}
}

// The file is as a release wrote it, and must never be regenerated.
func TestAStoredInputStillLoads(t *testing.T) {
	in, err := sums(sum).newJudge(t, patientLimit).load("../../cmd/testdata/stored/v4/worst/digits" + savedSuffix)
	if err != nil || in == nil || sum(in.value) != 8*999 {
		t.Errorf("%+v, %v", in, err)
	}
}

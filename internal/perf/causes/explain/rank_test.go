package explain

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// A sketch is a side's source, with its facts in comments, apart by semicolons:
//
//	1000             the line runs that often
//	check            it has a bounds check
//	inlines F        it inlines a call
//	cost F 12        F can be inlined
//	refused F WHY    it cannot
//	moved X 7 8      a variable goes to the heap, by way of those lines; also "escapes" and "leaks"
//	samples 50 F     a profile has that many there, in the runtime's F if that is given
//	symbol S 48 p    a type or a frame has that size, and with p it has pointers
//	go 1.22          go.mod says so; "lib v2" is the version of lib's module
//
// Its first line is line 1 of p.go. A line such as "-- q.go" starts another file; "-- lib/l.go" is outside the repository.
type sketch string

func (s sketch) facts() (facts, *profiling.Capture) {
	f := facts{count: new(counts.Count), symbols: []*compiled.Symbol{{}}, versions: map[string]string{}}
	data := &profile.Profile{Period: 1, SampleType: []*profile.ValueType{{Type: allocatedObjects}, {Type: cpuTime}, {Type: allocatedBytes}}}
	for _, part := range strings.Split("p.go\n"+strings.TrimPrefix(string(s), "\n"), "-- ") {
		name, text, _ := strings.Cut(part, "\n")
		source := &file{absolute: "/tmp/" + name, importPath: "m", path: name, inRepository: true, text: "package p;" + text}
		if strings.HasPrefix(name, "lib/") {
			source.importPath, source.module, source.inRepository, source.text = "lib", "lib", false, "package lib;"+text
		}
		f.files = append(f.files, source)
		for i, l := range strings.Split(text, "\n") {
			_, comment, _ := strings.Cut(l, "// ")
			for fact := range strings.SplitSeq(comment, "; ") {
				addFact(&f, data, position{source.absolute, i + 1}, strings.Fields(fact))
			}
		}
	}
	// A real side always has some decision.
	f.decisions = append(f.decisions, compiled.Decision{})
	if len(data.Sample) == 0 {
		return f, nil
	}
	return f, &profiling.Capture{Run: profiling.Run{Operations: 100}, Data: data}
}

var sketchedKinds = map[string]compiled.DecisionKind{
	"check": compiled.BoundsCheck, "inlines": compiled.CallInlined, "cost": compiled.CanInline, "refused": compiled.CannotInline,
	"moved": compiled.MovedToHeap, "escapes": compiled.EscapesToHeap, "leaks": compiled.LeakingParameter,
}

func addFact(f *facts, data *profile.Profile, at position, words []string) {
	if len(words) == 0 {
		return
	}
	if runs, err := strconv.ParseFloat(words[0], 64); err == nil {
		f.count.Lines = append(f.count.Lines, counts.Line{File: at.file, Number: at.number, Runs: runs, Statements: runs})
		return
	}
	if words[0] == goLine || words[0] == "lib" {
		f.versions[words[0]] = words[1]
		return
	}
	if words[0] == "symbol" {
		size, _ := strconv.Atoi(words[2])
		f.symbols = append(f.symbols, &compiled.Symbol{Name: words[1], Size: size, HasPointers: len(words) > 3})
		return
	}
	if words[0] == "samples" {
		samples, _ := strconv.ParseInt(words[1], 10, 64)
		var frames []profile.Line
		for _, function := range append(words[2:], "m.F") {
			frames = append(frames, profile.Line{Function: &profile.Function{Name: function, Filename: at.file}, Line: int64(at.number)})
		}
		data.Sample = append(data.Sample, &profile.Sample{Value: []int64{samples, samples, 8 * samples}, Location: []*profile.Location{{Line: frames}}})
		return
	}
	d := compiled.Decision{Kind: sketchedKinds[words[0]], File: at.file, Line: at.number}
	if len(words) > 1 {
		d.Subject, words = words[1], words[2:]
	}
	switch d.Kind {
	case compiled.CanInline, compiled.CannotInline:
		d.Reason = strings.Join(words, " ")
		d.Cost, _ = strconv.Atoi(regexp.MustCompile(`\d+`).FindString(d.Reason))
	case compiled.MovedToHeap, compiled.EscapesToHeap, compiled.LeakingParameter:
		f.allocs += 1000 // so that the count of allocations refutes none
		for _, word := range words {
			number, _ := strconv.Atoi(word)
			d.Flow = append(d.Flow, compiled.Step{File: at.file, Line: number, Text: "step " + word})
		}
	}
	f.decisions = append(f.decisions, d)
}

// explainSketches explains a row of two figures.
func explainSketches(old, fresh sketch, unit string, figures [2]float64) *verdict.Row {
	oldFacts, oldProfile := old.facts()
	newFacts, newProfile := fresh.facts()
	row := &verdict.Row{Unit: unit, Old: &figures[0], New: &figures[1], Verdict: verdict.Worse}
	if strings.Contains(string(fresh), "Sleep") {
		row.Method = results.Waits
	}
	if figures[1] < figures[0] {
		row.Verdict = verdict.Better
	}
	var programs pair.Of[*program]
	programs.Old, programs.New = newPrograms(oldFacts, newFacts)
	explainRow(row, programs, map[profiling.Mode]pair.Of[*profiling.Capture]{questionOf(row).mode: {Old: oldProfile, New: newProfile}}, nil)
	return row
}

func describe(causes []verdict.Cause) (lines []string) {
	for _, c := range causes {
		lines = append(lines, fmt.Sprintf("%s %s %s:%d: %s", c.Kind, c.Function, c.File, c.Line, c.Text))
	}
	return lines
}

const (
	inlined sketch = `
func scale(v int) int { // cost scale 6
	return v * 3 // 1000
}
func Sum(values []int) {
	for _, v := range values { // 1
		sum += scale(v) // 1000; inlines scale
	}
}`
	notInlined sketch = `
func scale(v int) int { // refused scale unhandled op DEFER
	if Debug { // 1000
		defer println(v)
	}
	return v * 3 // 1000
}
func Sum(values []int) {
	for _, v := range values { // 1
		sum += scale(v) // 1000
	}
}`
	unchecked sketch = `
func Dot(a, b []int) {
	b = b[:len(a)] // 1; check
	for i := range a { // 1
		sum += a[i] *
			b[i]
	}
}`
	checked sketch = `
func Dot(a, b []int) {
	for i := range a { // 1
		sum += a[i] * // 1000
			b[i] // check
	}
}`
	probing sketch = `
func hash(k int) int {
	return k * 31 // 1
}
func Find(k int) {
	for i := hash(k); used[i]; { // 1
		i++ // 10
	}
}`
	sampledTwice sketch = `
func A() {
	copy(a, b) // 1; samples %d
}
func B() {
	copy(c, d) // 1; samples %d
}`
)

func (s sketch) with(old, fresh string) sketch {
	return sketch(strings.Replace(string(s), old, fresh, 1))
}

func withSamples(a, b int) sketch { return sketch(fmt.Sprintf(string(sampledTwice), a, b)) }

var rankingTests = map[string]struct {
	old, fresh sketch
	unit       string
	figures    [2]float64
	want       []string
}{
	"lost inlining outweighs the statement that caused it": {inlined, notInlined, results.Time, [2]float64{1, 4}, []string{
		"inlining p.scale p.go:1: scale is no longer inlined (p.go:1): it now has a defer (unhandled op DEFER). Called 1,000 times an operation, from p.go:9.",
		"work p.scale p.go:2: scale runs 1,000 more statements an operation. The line at p.go:2 is new, and runs 1,000 times.",
	}},
	"allocations are listed by the profile, and add up": {
		"func Work() {\nuse(nil) // 100\nlist = nil // 1; samples 200\nkept = new(T) // 1; samples 100\n}",
		"func Work() {\nuse(&T{}) // 100; escapes &T{}\nlist = append(list, 1) // 12; samples 1400\nkept = new(T) // 1; samples 100\n}", results.Allocs, [2]float64{3, 23}, []string{
			"allocation p.Work p.go:3: Work makes about 12 more allocations an operation (96 B more) at p.go:3, where append grows a slice. Other lines account for the other 8 allocs/op.",
		},
	},
	"the go line is the cause where nothing was edited": {
		"func Work() { // go 1.21\nfor i := 0; i < n; i++ { // 1; moved i; samples 100\nuse(&i) // 200\n}\n}",
		"func Work() { // go 1.22\nfor i := 0; i < n; i++ { // 1; moved i; samples 20100\nuse(&i) // 200\n}\n}", results.Allocs, [2]float64{1, 201}, []string{
			"allocation p.Work p.go:2: Work makes about 200 more allocations an operation (1.56 KiB more) at p.go:2, for i. The likely cause is the go line of go.mod, which went from 1.21 to 1.22.",
		},
	},
	"a dependency's version is the cause on a line that calls it": {
		"func Work() { // lib v1\nlib.Sort(a) // 1; samples 100\n}\n-- lib/l.go\nfunc Sort(a []int) {\nswap() // 1\n}",
		"func Work() { // lib v2\nlib.Sort(a) // 1; samples 400\n}\n-- lib/l.go\nfunc Sort(a []int) {\nswap() // 1\n}", results.Allocs, [2]float64{1, 4}, []string{
			"allocation p.Work p.go:2: Work makes about 3 more allocations an operation (24 B more) at p.go:2. The likely cause is the dependency lib, which went from v1 to v2.",
		},
	},
	"a type that grew": {
		"type Rule struct { // symbol type:m.Rule 8\na int\n}\nfunc Work(rules []Rule) {\nuse(rules[0]) // 1; samples 100\n}",
		"type Rule struct { // symbol type:m.Rule 808\na int\nb [100]int\n}\nfunc Work(rules []Rule) {\nuse(rules[0]) // 1; samples 100\n}", results.Time, [2]float64{1, 6}, []string{
			"size p.Rule p.go:3: Rule grew from 8 to 808 bytes (p.go:3), and the time changed most at p.go:6, in Work, which uses it.",
		},
	},
	"the collector is not the line's that it interrupts": {
		"type point struct { // symbol type:m.point 8\nat int\n}\nfunc Work() {\nreply = make() // 1; samples 97; samples 3 runtime.gcAssistAlloc\n}",
		"type point struct { // symbol type:m.point 8 p\nat *int\n}\nfunc Work() {\nreply = make() // 1; samples 25; samples 75 runtime.gcAssistAlloc\n}", results.Time, [2]float64{1, 4}, []string{
			"collector p.point p.go:2: The garbage collector went from 3% to 75% of the CPU time. The likely cause: point now holds a pointer (p.go:2).",
		},
	},
	"a stack that a larger frame fills": {
		"func Work() { // symbol m.Work 64\nuse(a) // 1; samples 100\n}", "func Work() { // symbol m.Work 4800\nuse(b) // 1; samples 30; samples 70 runtime.newstack\n}", results.Time, [2]float64{3, 10}, []string{
			"stack p.Work p.go:1: Growing goroutines' stacks went from 0% to 70% of the CPU time. The frame of Work grew from 64 to 4,800 bytes (p.go:1). The likely cause is the edit at p.go:2: use(b).",
		},
	},
	"a sleep": {
		"\n\nconst pause = 1\nfunc Work() {\ntime.Sleep(pause) // 1; samples 100\n}", "\n\nconst pause = 8\nfunc Work() {\ntime.Sleep(pause) // 1; samples 100\n}", results.Time, [2]float64{1e6, 8e6}, []string{
			"wait p.Work p.go:4: The time that an operation waits, off the CPU, went from 1.00 ms to 8.00 ms. The line at p.go:4 sleeps. The likely cause is the edit at p.go:2: const pause = 8.",
		},
	},
	"a lock": {
		withSamples(100, 100), withSamples(20, 20).with("B() {", "B() {\nmu.Lock() // 1; samples 160 sync.(*Mutex).Lock"), results.Time, [2]float64{1, 5}, []string{
			"lock p.B p.go:5: Taking and releasing locks went from 0% to 80% of the CPU time, above all at p.go:5.",
		},
	},
	"an improvement": {notInlined, inlined, results.Time, [2]float64{4, 1}, []string{
		"inlining p.scale p.go:1: scale is now inlined (p.go:1): it no longer has a defer (unhandled op DEFER). Called 1,000 times an operation, from p.go:6.",
		"work p.scale p.go:2: scale runs 1,000 fewer statements an operation. The line at the old p.go:2 is gone, and ran 1,000 times.",
	}},
	"only work explains a count": {inlined, notInlined, results.Statements, [2]float64{2001, 3001}, []string{
		"work p.scale p.go:2: scale runs 1,000 more statements an operation. The line at p.go:2 is new, and runs 1,000 times.",
	}},
	"a callee takes its caller over the budget": {`
func inner() { // cost inner 10
	n++ // 9
}
func outer() { // cost outer 70
	inner() // 9; inlines inner
}
func Work() {
	outer() // 9; inlines outer
}`, `
func inner() { // cost inner 30
	n += m * m // 9
}
func outer() { // refused outer function too complex: cost 90 exceeds budget 80
	inner() // 9; inlines inner
}
func Work() {
	outer() // 9
}`, results.Time, [2]float64{1, 2}, []string{
		"inlining p.outer p.go:4: outer is no longer inlined (p.go:4): cost 90 exceeds budget 80, up from 70. Called 9 times an operation, from p.go:8. The likely cause is the edit at p.go:2: n += m * m.",
	}},
	"lost inlining puts a result on the heap": {`
func New() *T { // cost New 5
	return &T{} // 1; escapes &T{}
}
func Work() {
	New() // 1; inlines New
}`, `
func New() *T { // refused New marked go:noinline
	return &T{} // 1; escapes &T{}
}
func Work() {
	New() // 1
}`, results.Allocs, [2]float64{0, 1}, []string{
		"inlining p.New p.go:1: New is no longer inlined (p.go:1): marked go:noinline. Called once an operation, from p.go:5. So &T{} (p.go:2) now goes to the heap.",
	}},
	"a bounds check goes back to a removed line": {unchecked.with("a[i] *", "a[i] * // 1000"), checked, results.Time, [2]float64{10, 12}, []string{
		"bounds p.Dot p.go:4: Dot now has a bounds check at p.go:4: 1,000 more checks an operation. The likely cause is the removal at the old p.go:2: b = b[:len(a)].",
	}},
	"a check goes back to a table, and is named once though it is inlined": {`

var table [256]int
func get(b byte) int {
	return table[b] // 50
}
func Work() {
	get(1) // 50; inlines get
	cold := func() {
		_ = table[1]
	}
}`, `

var table []int
func get(b byte) int {
	return table[b] // 50; check
}
func Work() {
	get(1) // 50; inlines get; check
	cold := func() {
		_ = table[1] // check
	}
}`, results.Time, [2]float64{10, 12}, []string{
		"bounds p.get p.go:4: get now has a bounds check at p.go:4: 50 more checks an operation. The likely cause is the edit at p.go:2: var table []int.",
	}},
	"an escape goes back through calls that never run": {`
func Work() {
	var state T // 1
	if bad { // 1
		report(&state)
	}
}
func report(s *T) {
	println("an unrelated edit")
	keep(s)
}
func keep(s *T) {
	println(s.n)
}`, `
func Work() {
	var state T // 1; moved state 4
	if bad { // 1
		report(&state)
	}
}
func report(s *T) { // leaks s 9
	println("a decoy")
	keep(s)
}
func keep(s *T) { // leaks s 12
	Last = s
}`, results.Bytes, [2]float64{0, 512}, []string{
		"escape p.Work p.go:2: state in Work now escapes to the heap (p.go:2), once an operation. The cause is the edit at p.go:12: Last = s.",
	}},
	"an escape that an edit ended": {
		"func Work() {\nvar state T // 1; moved state 3\nLast = &state\n}", "func Work() {\nvar state T // 1\nLast = nil\n}", results.Allocs, [2]float64{1, 0}, []string{
			"escape p.Work p.go:2: state in Work no longer escapes to the heap (p.go:2), once an operation. The cause is the edit at p.go:3: Last = nil.",
		},
	},
	"one more allocation, and one that never runs": {`
func Work() {
	a = new(T) // 1; escapes new(T)
}
func Unused() {}`, `
func Work() {
	b = new(T) // 1; escapes new(T)
	a = new(T) // 1; escapes new(T)
}
func Unused() { c = new(T) } // escapes new(T)`, results.Allocs, [2]float64{1, 2}, []string{
		"escape p.Work p.go:2: new(T) in Work escapes to the heap (p.go:2), once an operation.",
	}},
	"work in unedited code goes back to its caller": {`
func Work() {
	spin(10) // 1
}
func spin(n int) {
	for range n { // 1
		x++ // 10
	}
}`, `
func Work() {
	spin(20) // 1
}
func spin(n int) {
	for range n { // 1
		x++ // 20
	}
}`, results.Time, [2]float64{1, 2}, []string{
		"work p.spin p.go:6: spin runs 10 more statements an operation. The line at p.go:6 runs 20 times, up from 10. The likely cause is the edit at p.go:2: spin(20).",
	}},
	"a library's work is charged to the line that calls it": {`
func Work() {
	x++ // 1
}`, `
func Work() {
	x++ // 1
	lib.Sort(a) // 1
}
-- lib/l.go
func Sort(a []int) {
	swap() // 500
}`, results.Time, [2]float64{1, 200}, []string{
		"work p.Work p.go:3: Work and what it calls run 501 more statements an operation, above all in lib.Sort. The line at p.go:3 is new, and runs once.",
	}},
	"work goes back through data to the only edit that runs": {
		probing, probing.with("k * 31", "k & 1").with("i++ // 10", "i++ // 90"), results.Time, [2]float64{1, 5}, []string{
			"work p.Find p.go:6: Find runs 80 more statements an operation. The line at p.go:6 runs 90 times, up from 10. The likely cause is the edit at p.go:2: return k & 1.",
		},
	},
	"the head of a range runs once, and its variable is new each time": {
		inlined, inlined.with("values { // 1", "values { // 1; check; moved v"), results.Time, [2]float64{1, 5}, []string{
			"escape p.Sum p.go:5: v in Sum now escapes to the heap (p.go:5), 1,000 times an operation.",
		},
	},
	"statements where no time goes explain nothing": {
		withSamples(200, 200) + "\nfunc C() {\nx++ // 1\n}", withSamples(100, 300) + "\nfunc C() {\nx++ // 99\n}", results.Time, [2]float64{1, 2}, []string{
			"time p.B p.go:5: The profiles put about all of the change in B, above all at p.go:5.",
		},
	},
	"code that moved to another file is no news": {checked, "\n-- q.go\n\n" + checked, results.Time, [2]float64{1, 2}, nil},
	"nor is a function that was renamed": {
		checked + "\nfunc Work() { Dot() } // 1", checked.with("Dot", "Product") + "\nfunc Work() { Product() } // 1", results.Time, [2]float64{1, 2}, nil,
	},
	"nor is what is far too small": {checked, checked.with("{\n", "{\nn++ // 1\n"), results.Time, [2]float64{1, 2}, nil},
	"what only the profile shows": {withSamples(100, 100), withSamples(50, 150), results.Time, [2]float64{1, 2}, []string{
		"time p.B p.go:5: The profiles put about all of the change in B, above all at p.go:5.",
	}},
	"a dearer line is not hidden by more work beside it": {
		withSamples(100, 100), withSamples(50, 150).with("B() {", "B() {\nx++ // 1"), results.Time, [2]float64{1, 2}, []string{
			"work p.B p.go:5: B runs 1 more statement an operation. The line at p.go:5 is new, and runs once.",
			"time p.B p.go:6: The profiles put about all of the change in B, above all at p.go:6. The likely cause is the edit at p.go:5: x++.",
		},
	},
	"too few samples show nothing": {withSamples(4, 4), withSamples(2, 6), results.Time, [2]float64{1, 2}, nil},
	"the profile raises the line that is dear": {
		withSamples(100, 100), withSamples(20, 20).with("A() {", "A() {\nx++ // 1\nx++ // 1").with("B() {", "B() {\nclear(all) // 1; samples 160"),
		results.Time, [2]float64{1, 50}, []string{
			"work p.B p.go:7: B runs 1 more statement an operation. The line at p.go:7 is new, and runs once.",
		},
	},
	"an escape that allocates nothing": {
		withSamples(100, 100).with("func A", "func C() {\nuse(n) // 9\n}\nfunc A"),
		withSamples(100, 200).with("func A", "func C() {\nuse(n) // 9; escapes n\n}\nfunc A"),
		results.Allocs, [2]float64{2, 3}, []string{"allocation p.B p.go:8: B makes about 1 more allocation an operation (8 B more) at p.go:8."},
	},
}

func TestCausesAreRanked(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(rankingTests)) {
		t.Run(name, func(t *testing.T) {
			test := rankingTests[name]
			row := explainSketches(test.old, test.fresh, test.unit, test.figures)
			if got := describe(row.Causes); !slices.Equal(got, test.want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(test.want, "\n"))
			}
			if hasAdvice := row.Advice != ""; hasAdvice != (test.want == nil) {
				t.Errorf("%d causes come with the advice %q", len(row.Causes), row.Advice)
			}
		})
	}
}

func TestRareAllocationsAreGivenInBytesOrNotAtAll(t *testing.T) {
	for operations, want := range map[int][]string{
		100_000:    {"allocation p.B p.go:5: B allocates about 80 B more an operation at p.go:5."},
		10_000_000: nil,
	} {
		oldFacts, oldProfile := withSamples(1, 1).facts()
		newFacts, newProfile := withSamples(1, 1001).facts()
		for _, capture := range []*profiling.Capture{oldProfile, newProfile} {
			capture.Operations = operations
			for _, sample := range capture.Data.Sample {
				sample.Value[2] *= 1000
			}
		}
		old, fresh := newPrograms(oldFacts, newFacts)
		if got := describe(differences(old, fresh, pair.Of[*profiling.Capture]{Old: oldProfile, New: newProfile})); !slices.Equal(got, want) {
			t.Errorf("over %d operations, got %q, want %q", operations, got, want)
		}
	}
}

func TestALineThatIsGoneIsNotAnnotated(t *testing.T) {
	causes := explainSketches(notInlined, inlined, results.Time, [2]float64{4, 1}).Causes
	if len(causes) != 2 || !causes[0].InRepository || causes[1].InRepository {
		t.Errorf("only the first is on the new side: %+v", causes)
	}
}

func TestAdviceNamesTheEditsThatRun(t *testing.T) {
	const old sketch = "func A() {\nx = y * 2 // 1\n}\nfunc Unused() { y = 1 }"
	advice := explainSketches(old, old.with("*", "/").with("y = 1", "y = 2"), results.Time, [2]float64{1, 2}).Advice
	if !strings.Contains(advice, "edited code at p.go:2:") {
		t.Errorf("got %q", advice)
	}
}

func TestMissingFactsLeaveTheOthers(t *testing.T) {
	for missing, want := range map[string]verdict.CauseKind{"count": verdict.Inlining, "decisions": verdict.Work} {
		oldFacts, oldProfile := inlined.with("v * 3 // 1000", "v * 3 // 1000; samples 50").with("inlines scale", "inlines scale; samples 50").facts()
		newFacts, newProfile := notInlined.with("v * 3 // 1000", "v * 3 // 1000; samples 50").with("(v) // 1000", "(v) // 1000; samples 50").facts()
		if missing == "count" {
			oldFacts.count = nil
		} else {
			oldFacts.decisions = nil
		}
		var programs pair.Of[*program]
		programs.Old, programs.New = newPrograms(oldFacts, newFacts)
		row := &verdict.Row{Unit: results.Time, Old: new(1.0), New: new(2.0), Verdict: verdict.Worse}
		explainRow(row, programs, map[profiling.Mode]pair.Of[*profiling.Capture]{questionOf(row).mode: {Old: oldProfile, New: newProfile}}, nil)
		if len(row.Causes) == 0 || row.Causes[0].Kind != want {
			t.Errorf("without the old side's %s, got %q, want %s first", missing, describe(row.Causes), want)
		}
	}
}

func TestTheWorstBenchmarksAreExplainedFirst(t *testing.T) {
	row := func(name string, v verdict.Verdict, now float64) *verdict.Row {
		return &verdict.Row{Benchmark: name, Verdict: v, Old: new(10.0), New: &now}
	}
	var got []string
	for _, group := range byBenchmark([]*verdict.Row{row("A", verdict.Better, 1), row("B", verdict.Worse, 11), row("C", verdict.Worse, 12), row("B", verdict.Worse, 30)}) {
		got = append(got, fmt.Sprint(group[0].Benchmark, len(group)))
	}
	if want := []string{"B2", "C1", "A1"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestACauseThatIsFarTooSmallSaysSo(t *testing.T) {
	const old sketch = "func Work() {\nuse(a[i]) // 200; samples 100\n}"
	row := explainSketches(old, old.with("a[i]) // 200", "b[i]) // 200; check"), results.Time, [2]float64{8000, 9500})
	if len(row.Causes) != 1 || !strings.HasPrefix(row.Advice, "That explains little of the change. It runs edited code at p.go:2") {
		t.Errorf("%q, and the advice %q", describe(row.Causes), row.Advice)
	}
}

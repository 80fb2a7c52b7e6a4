package flame

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// cpu builds a profile from lines such as "p.outer;p.inner@/src/p/p.go:3:5 120". A frame
// may give its file, its function's first line and its own line.
func cpu(t *testing.T, operations int, stacks ...string) Profile {
	data := &profile.Profile{SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}}
	position := regexp.MustCompile(`^(.*)@(.*):(\d+):(\d+)$`)
	for _, stack := range stacks {
		cut := strings.LastIndexByte(stack, ' ')
		value, err := strconv.ParseInt(stack[cut+1:], 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		sample := &profile.Sample{Value: []int64{value}}
		for name := range strings.SplitSeq(stack[:cut], ";") {
			line := profile.Line{Function: &profile.Function{ID: uint64(len(data.Function) + 1), Name: name}}
			if parts := position.FindStringSubmatch(name); parts != nil {
				line.Function.Name, line.Function.Filename = parts[1], parts[2]
				line.Function.StartLine, _ = strconv.ParseInt(parts[3], 10, 64)
				line.Line, _ = strconv.ParseInt(parts[4], 10, 64)
			}
			location := &profile.Location{ID: line.Function.ID, Line: []profile.Line{line}}
			data.Function = append(data.Function, line.Function)
			data.Location = append(data.Location, location)
			sample.Location = append([]*profile.Location{location}, sample.Location...)
		}
		data.Sample = append(data.Sample, sample)
	}
	return newProfile(data, profiling.Run{Name: "B", Operations: operations})
}

// sampled marks a profile as taken at 100 Hz.
func sampled(p Profile) Profile {
	p.data.PeriodType, p.data.Period = p.kind(), 10e6
	return p
}

func diff(t *testing.T, p, old Profile) Graph {
	g, err := Diff(p, old)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func page(t *testing.T, g Graph) string {
	contents, err := g.Page()
	if err != nil {
		t.Fatal(err)
	}
	return string(contents)
}

// expect requires each text, or its absence after a "!". Runs of spaces count as one.
func expect(t *testing.T, got string, texts ...string) {
	t.Helper()
	squeezed := regexp.MustCompile(` +`).ReplaceAllString(got, " ")
	for _, text := range texts {
		wanted, absent := strings.CutPrefix(text, "!")
		if strings.Contains(squeezed, wanted) == absent {
			t.Errorf("want %q in:\n%.2000s", text, got)
		}
	}
}

func TestFractionsOfANanosecondSurvive(t *testing.T) {
	var stacks []string
	for i := range 99 {
		stacks = append(stacks, fmt.Sprintf("p.f%d;p.hot 50", i))
	}
	g := Of(cpu(t, 1000, stacks...))
	if folded := string(g.Folded()); strings.Count(folded, ";p.hot 0.05\n") != 99 {
		t.Error(folded)
	}
	if boxes, _ := g.boxes(); len(boxes) != 1+2*99 {
		t.Errorf("%d boxes", len(boxes))
	}
	expect(t, g.Text(), "total 4.95 ns", "4.95 ns 100.0% 4.95 ns p.hot")
	expect(t, page(t, g), ",0.05]")
}

func TestShortNames(t *testing.T) {
	for name, want := range map[string]string{
		"example.com/m/jelly.stepFrom[go.shape.[1]struct {}]":           "jelly.stepFrom[…]",
		"m/p.(*List[go.shape.struct { m/q.x []int }]).Push":             "p.(*List[…]).Push",
		"m/p.Define[go.shape.[]int].Implementation[go.shape.int].func9": "p.Define[…].Implementation[…].func9",
		"std::vector<a/b>::operator[]":                                  "std::vector<a/b>::operator[]",
		"p.cut[short":                                                   "p.cut[short",
		"p.\x1b[2J":                                                     "p. [2J",
	} {
		if got := shortName(name); got != want {
			t.Errorf("%q is shown as %q", name, got)
		}
	}
}

func TestTheHarnessIsNotDrawn(t *testing.T) {
	stored, err := os.ReadFile("../../../../cmd/testdata/stored/v1/profiles/jelly.augment.pprof")
	if err != nil {
		t.Fatal(err)
	}
	release, err := parse(stored, "")
	if err != nil {
		t.Fatal(err)
	}
	for want, p := range map[string]Profile{
		"jelly.Augment": release,
		"p.BenchmarkB":  cpu(t, 1, "testing.(*B).launch;testing.(*B).runN;m/p.BenchmarkB;testing.(*B).Loop 1"),
	} {
		if boxes, _ := Of(p).boxes(); shortName(boxes[1].function) != want {
			t.Errorf("the first box is %s, and not %s", boxes[1].function, want)
		}
	}
	expect(t, page(t, Of(release)), "augment.go:", `"github.com/algolab/algolab/algos/jelly/augment.go"`, `!"/`)
}

func TestRecursionCountsOnce(t *testing.T) {
	expect(t, Of(cpu(t, 1, "p.f;p.f;p.f 10", "p.f;p.g 30")).Text(), "10.0 ns 25.0% 40.0 ns p.f")
}

func TestDiffLeadsWithOldNewAndRatio(t *testing.T) {
	old := cpu(t, 10, "p.hot 9500", "p.same 400", "p.worse 100")
	faster := cpu(t, 100, "p.hot 3000", "p.same 4000", "p.worse 3000")
	g := diff(t, faster, old)
	expect(t, g.Text(), "per operation\nold 1.00 µs, new 100 ns: 10.0× cheaper\n",
		"950 ns 30.0 ns 920 ns cheaper p.hot", "20.0 ns dearer p.worse", "!p.same")
	expect(t, page(t, g), "10.0× cheaper", "!110")
	expect(t, diff(t, old, faster).Text(), "10.0× dearer")
	expect(t, diff(t, old, old).Text(), "cannot tell these apart", "No single function", "!p.hot")
	expect(t, string(g.Folded()), "p.hot 950 30\n")
}

func TestDiffLeavesOutTheNoiseOfSampling(t *testing.T) {
	// In samples: 50 against 60, 1 against none, and 30 against 90.
	old := sampled(cpu(t, 100, "p.noisy 500000000", "p.rare 10000000", "p.worse 300000000"))
	p := sampled(cpu(t, 100, "p.noisy 600000000", "p.worse 900000000"))
	expect(t, diff(t, p, old).Text(), "dearer p.worse", "!p.noisy", "!p.rare")
}

// heap builds a profile of allocations from each function's objects per operation, all of one size.
func heap(t *testing.T, operations int, size int64, perOperation map[string]float64) Profile {
	var stacks []string
	for function, objects := range perOperation {
		stacks = append(stacks, fmt.Sprintf("%s %.0f", function, objects*float64(operations)))
	}
	p := cpu(t, operations, stacks...)
	*p.kind() = profile.ValueType{Type: "alloc_objects", Unit: "count"}
	p.data.PeriodType, p.data.Period = &profile.ValueType{Type: "space", Unit: "bytes"}, 4096
	for _, sample := range p.data.Sample {
		sample.NumLabel = map[string][]int64{"bytes": {size}}
	}
	return p
}

func TestDiffOfAllocationCountsLeavesOutTheNoise(t *testing.T) {
	old := map[string]float64{"p.a": 1.1, "p.b": 0.92}
	fresh := map[string]float64{"p.a": 0.9, "p.b": 1.08, "p.added": 1, "p.rare": 0.04}
	// One in 128 small objects is sampled, so each figure rests on about 80.
	expect(t, diff(t, heap(t, 10_000, 32, fresh), heap(t, 10_000, 32, old)).Text(), "1.0 dearer p.added", "!p.a\n", "!p.b", "!p.rare", "Samples: 158 old and 235 new")
	// Every large object is, so the same figures are no noise.
	expect(t, diff(t, heap(t, 100, 1<<20, fresh), heap(t, 100, 1<<20, old)).Text(), "0.200 cheaper p.a\n", "0.160 dearer p.b", "dearer p.rare")
}

func TestFiguresHaveOnlyTheDigitsThatTheSamplesSupport(t *testing.T) {
	few := Of(sampled(cpu(t, 430, "p.a 350000000", "p.b 170000000", "p.c 10000000")))
	expect(t, few.Text(), "total 1.2 ms", "Samples: only 53", "800 µs 66% 800 µs p.a", "20 µs 2% 20 µs p.c")
	many := Of(sampled(cpu(t, 430_000, "p.a 350000000000", "p.b 180000000000")))
	expect(t, many.Text(), "total 1.23 ms", "Samples: 53000.", "814 µs 66.0% 814 µs p.a")
}

func TestAProfileNeverDeniesAChange(t *testing.T) {
	text := diff(t, sampled(cpu(t, 1, "p.f 90000000")), sampled(cpu(t, 1, "p.f 50000000"))).Text()
	expect(t, text, "old 50 ms, new 90 ms: the profiles alone cannot tell these apart", "5 old and 9 new", "!no clear change", "!×")
}

func counted(t *testing.T, least, most float64, stacks ...string) Profile {
	p := cpu(t, 10, stacks...)
	*p.kind() = profile.ValueType{Type: Statements, Unit: Statements}
	p.Least, p.Most = least, most
	stored, err := p.encode()
	if err == nil {
		p, err = parse(stored, "")
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestACountShowsAnyChangeUnlessItVaries(t *testing.T) {
	old := counted(t, 1234567, 1234567, "p.big 12345570", "p.small 100")
	steady := counted(t, 1234569, 1234569, "p.big 12345590", "p.small 100")
	expect(t, diff(t, steady, old).Text(), "old 1234567, new 1234569: 2 more", "2 more p.big", "!p.small", "New: The count was the same in every run")
	expect(t, page(t, Of(steady)), "1234559")
	varying := counted(t, 1234560, 1234580, "p.big 12345590", "p.small 100")
	expect(t, diff(t, varying, old).Text(), "cannot tell", "!p.big", "New: The count varies, from 1234560 to 1234580")
}

func TestDiffConvertsUnits(t *testing.T) {
	p, old := cpu(t, 1, "p.f 3000000"), cpu(t, 1, "p.f 6")
	old.kind().Unit = "milliseconds"
	g := diff(t, p, old)
	expect(t, g.Text(), "old 6.00 ms, new 3.00 ms")
	expect(t, string(g.Folded()), "p.f 6000000 3000000")
	merged, err := g.difference()
	if err != nil || merged.Sample[0].Value[0]+merged.Sample[1].Value[0] != -3000000 {
		t.Errorf("pprof is given %v, %v", merged, err)
	}
	old.kind().Unit = "bytes"
	if _, err := Diff(p, old); err == nil {
		t.Error("bytes were compared with time")
	}
}

func TestEmptyProfiles(t *testing.T) {
	empty, full := cpu(t, 1), cpu(t, 1, "p.f 1")
	for _, g := range []Graph{Of(empty), diff(t, empty, empty), diff(t, full, empty), diff(t, empty, full)} {
		expect(t, g.Text()+page(t, g), "has no samples", "!NaN", "!Inf×")
	}
}

func TestFilters(t *testing.T) {
	p := cpu(t, 1, "m/p.a;m/p.b[go.shape.int] 1", "m/p.a;m/p.c 2", "m/p.d 4")
	for _, test := range []struct {
		focus, ignore *regexp.Regexp
		total         float64
	}{
		{regexp.MustCompile(`^p\.a$`), nil, 3},
		{regexp.MustCompile(`shape`), nil, 1},
		{nil, regexp.MustCompile(`m/p.c`), 5},
		{regexp.MustCompile(`p\.a`), regexp.MustCompile(`p\.b`), 2},
	} {
		if total := Of(p.Filtered(test.focus, test.ignore)).total().value[newSide]; total != test.total {
			t.Errorf("-focus %v -ignore %v leaves %v", test.focus, test.ignore, total)
		}
	}
}

func TestTotalIsSetAgainstTheBenchmarksOwn(t *testing.T) {
	p := sampled(cpu(t, 1e6, "p.f 2000000000", "runtime.gcBgMarkWorker 1000000000"))
	for nanoseconds, want := range map[float64]string{
		2900: "agrees with the benchmark's own 2.90 µs/op",
		2000: "ran on several at once, or while the timer was stopped. The garbage collector's own threads took 1.0 µs",
		9000: "The rest was spent waiting",
	} {
		p.Reported = map[string]float64{"ns/op": nanoseconds}
		expect(t, Of(p).Text(), want)
	}
	expect(t, Of(p.Filtered(regexp.MustCompile("p.f"), nil)).Text(), "Only stacks that match p.f", "!benchmark's own")
}

func TestTinyObjectsAreExplained(t *testing.T) {
	p := cpu(t, 10, "p.f 250")
	*p.kind() = profile.ValueType{Type: "alloc_objects", Unit: "count"}
	p.Reported = map[string]float64{"allocs/op": 100}
	expect(t, Of(p).Text(), "less than the benchmark's own 100 allocs/op. A profile counts a block of tiny objects as one")
}

func TestAHugeGraphKeepsItsWidestBoxes(t *testing.T) {
	stacks := []string{"p.wide 1000"}
	for i := range maxBoxes {
		stacks = append(stacks, fmt.Sprintf("p.f%d 1", i))
	}
	boxes, omitted := Of(cpu(t, 1, stacks...)).boxes()
	if len(boxes) != 2 || omitted != maxBoxes || boxes[0].total.value[newSide] != 1000+maxBoxes {
		t.Errorf("%d boxes, and %d left out", len(boxes), omitted)
	}
}

func compress(t *testing.T, contents []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	if _, err := w.Write(contents); err != nil || w.Close() != nil {
		t.Fatal("cannot compress")
	}
	return out.Bytes()
}

func TestLimits(t *testing.T) {
	// Members of a gzip file are read one after another, so this expands to 2 GiB.
	bomb := bytes.Repeat(compress(t, make([]byte, 1<<20)), 2048)
	deep := cpu(t, 1, "p.f 1")
	side := int(math.Sqrt(maxFrames)) + 1
	for location := deep.data.Location[0]; len(location.Line) < side; {
		location.Line = append(location.Line, location.Line[0])
		deep.data.Sample[0].Location = append(deep.data.Sample[0].Location, location)
	}
	inlined, err := deep.encode()
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		contents []byte
		want     string
	}{{bomb, "is too large: the limit is 64 MiB"}, {inlined, "is too large"}, {compress(t, bomb), "compressed twice"}} {
		_, err := parse(test.contents, "file")
		expect(t, fmt.Sprint(err), test.want)
	}
}

func TestPprofsInterfaceLeavesHomeAlone(t *testing.T) {
	t.Setenv("HOME", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	handler, err := diff(t, cpu(t, 1, "p.fast 1"), cpu(t, 1, "p.slow 9")).Handler()
	if err != nil || os.Getenv("HOME") != "" {
		t.Fatalf("%v, and HOME is %q", err, os.Getenv("HOME"))
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/top", nil))
	body, _ := io.ReadAll(response.Body)
	expect(t, string(body), "p.fast", "p.slow")
}

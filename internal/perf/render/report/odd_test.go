package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
)

// oddResults makes a small file out of the pieces that names, values and units are made of.
func oddResults(random *rand.Rand) string {
	pick := func(options string) string {
		fields := strings.Split(options, " ")
		return fields[random.IntN(len(fields))]
	}
	var lines []string
	for range 1 + random.IntN(12) {
		name := pick("X X X Y")
		for range random.IntN(4) {
			name += "/" + pick("impl=a impl=b impl=a impl= n=0 n=1 n=2 n=1K n=1024 8 16 a-1 b-1 word  = a=1,b=2 gomaxprocs=2 gomaxprocs=x .file=q")
		}
		lines = append(lines, "Benchmark"+name+pick("-2 -2 -2 -4 ")+" 1 %s "+pick("ns/op ns/op ns/op MB/s")+" %s "+pick("B/op x/s stmts/op"))
	}
	var text strings.Builder
	for range 1 + random.IntN(6) {
		if random.IntN(3) == 0 {
			text.WriteString(pick("commit pkg set") + ": " + pick("a b c") + "\n")
		}
		for _, line := range lines[random.IntN(len(lines)):] {
			const values = "1 2 2 3 100 101 0 -1 0.0001 1e15"
			fmt.Fprintf(&text, line+"\n", pick(values), pick(values))
		}
	}
	return text.String()
}

func TestOddResultsRenderInEveryForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		old, fresh := oddResults(random), oddResults(random)
		files := []*results.File{read(t, "old", old), read(t, "new", fresh)}[:1+random.IntN(2)]
		options := []rank.Options{{}, {}, {RivalLevel: new(0)}, {RivalLevel: new(1)}, {RivalKey: "impl"}}[random.IntN(5)]
		shown := []presentation{comparisonOf(t, old, fresh)}
		if ranking, err := rank.Rank(files, options); err == nil {
			r := New(ranking, testGlossary)
			r.Charts()
			shown = append(shown, r)
		}
		for _, p := range shown {
			for form, text := range formsOf(t, p) {
				if at := max(strings.Index(text, "NaN"), strings.Index(text, "Inf")); at >= 0 {
					t.Fatalf("%T as %s has %q, from:\n%s\n%s", p, form, text[max(0, at-80):at+4], old, fresh)
				}
			}
		}
	}
}

package impact

import (
	"testing"

	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/compiled/compiledtest"
)

const helpers = `package p

import (
	"errors"
	"sort"
	"sync"
)

type T struct{ n int; p *int }

func (t *T) add(_ []int) { t.n++ }
func (t T) zero(s, _ []int) { s[0] = 0 }
func sum(s []int) (n int) { for len(s) > 0 { n += s[0]; s = s[1:] }; return n }
func set(s []int) { s[0] = 1 }
func relay(s []int) { t := s[1:]; set(t) }
func same(s []int) []int { return s }
func named(s []int) (r []int) { r = s; return }
func each(all ...[]int) { for _, s := range all { s[0]++ } }
func first[E interface{ [2]int | [3]int }](s []E) E { return s[0] }
func firstAny[E any](s []E) E { return s[0] }
func assembly(s []int)
`

func TestWhatCountsAsWritingAVariable(t *testing.T) {
	for _, test := range []struct {
		declaration, statement string
		want                   access
	}{
		{"int", "v = 1", written},
		{"int", "v++", written},
		{"int", "println(v)", read},
		{"int", "v := 1; v++", 0},
		{"int", "for v = range 3 {}", written},
		{"int", "println(&v)", read | written},
		{"[4]int", "println(v[1])", read},
		{"[4]int", "v[1] = 1", read | written},
		{"[4]int", "set(v[:])", read | written},
		{"T", "println(v.n)", read},
		{"T", "*v.p = 1", read | written},
		{"T", "w := v; *w.p = 1", read | written},
		{"T", "v.add(nil)", read | written},
		{"sync.Once", "v.Do(nil)", read | written},
		{"chan int", "<-v", read | written},
		{"chan int", "v <- 1", read | written},
		{"chan int", "for range v {}", read | written},
		{"map[int]int", "println(v[1], len(v), v == nil)", read},
		{"map[int]int", "delete(v, 1)", read | written},
		{`= errors.New("a")`, "panic(v)", read},
		{"[]byte", "println(string(v), append([]byte{}, v...))", read},
		{"[]byte", "_ = append(v, 1)", read | written},
		{"[]int", "copy(make([]int, 1), v)", read},
		{"[]int", "copy(v, make([]int, 1))", read | written},
		{"[]int", "sum(v[1:])", read},
		{"[]int", "relay(v)", read | written},
		{"[]int", "same(v)[0] = 1", read | written},
		{"[]int", "named(v)[0] = 1", read | written},
		{"[]int", "each(nil, v)", read | written},
		{"[]int", "T.zero(T{}, v, nil)", read | written},
		{"[]int", "assembly(v)", read | written},
		{"[]int", "sort.Ints(v)", read | written},
		{"[]int", "sort.Sort(sort.IntSlice(v))", read | written},
		{"[]int", "w := v; sort.Ints(w)", read | written},
		{"[]int", "w := v; func() { w[0] = 1 }()", read | written},
		{"[]int", "_ = sync.Pool{New: func() any { return v }}", read | written},
		{"[][2]int", "first(v)", read},
		{"[]*int", "*firstAny(v) = 1", read | written},
		{"[]*int", "for _, p := range v { println(*p) }", read},
		{"[]*int", "for _, p := range v { *p = 1 }", read | written},
		{"int; func init() { v = 1 }", "", 0},
		{"int; func init() { go func() { v = 1 }() }", "", written},
	} {
		source := helpers + "var v " + test.declaration + "\nfunc f() { " + test.statement + " }\n"
		module := compiledtest.Module(t, map[string]string{"p.go": source})
		s := newSide("new", module)
		checked := s.check(&compiled.Package{ID: "p", Path: "p", Dir: module.Root, GoFiles: []string{"p.go"}})
		if got := checked.accesses["p.v"] &^ aliased; got != test.want {
			t.Errorf("var v %s; %s: got %02b, want %02b", test.declaration, test.statement, got, test.want)
		}
	}
}

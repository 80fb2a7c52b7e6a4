package rivals

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

// benchLimit is go test's own time for a benchmark.
const benchLimit = time.Second

// Bench runs a sub-benchmark named shape=SHAPE/n=SIZE/impl=RIVAL for each shape, size and rival. An operation is one input.
//
// A rival's answers are checked before it is timed. A wrong rival fails, one that is too slow is skipped, and the others go on.
// Where the reference is too slow, the others are checked against each other.
func (p Problem[In, Out]) Bench(b *testing.B) {
	b.Helper()
	r := &race[In, Out]{judge: p.newJudge(b, benchLimit), passedSmallSizes: make([]bool, len(p.Rivals))}
	saved, err := r.loadSaved()
	if err != nil {
		b.Error(err)
	}
	for _, shape := range p.Shapes {
		for _, n := range p.sizesOf(shape) {
			r.run(b, shape.Name, recipe{Shape: shape.Name, N: n, Seed: p.Seed}, nil)
		}
	}
	for _, s := range saved {
		r.run(b, s.name, s.recipe, s.input)
	}
}

// A race is one call of Bench.
type race[In, Out any] struct {
	*judge[In, Out]
	passedSmallSizes []bool
}

// run benchmarks each rival on a saved input, or else on those from a recipe's seed on. It makes none until a benchmark needs them.
func (r *race[In, Out]) run(parent *testing.B, name string, first recipe, saved *input[In, Out]) {
	load := sync.OnceValues(func() ([]*input[In, Out], error) {
		if saved != nil {
			return []*input[In, Out]{saved}, nil
		}
		return r.inputsFrom(first)
	})
	for rival := range r.Rivals {
		parent.Run(fmt.Sprintf("shape=%s/n=%d/impl=%s", name, first.N, r.Rivals[rival].Name), func(b *testing.B) {
			if request, searches := searchRequestOfLab(); searches {
				r.search(b, rival, request)
				return
			}
			checked := false
			defer func() { tellLab(b, checked) }()
			if labOnlyLists() {
				return
			}
			if !labHasChecked() {
				r.admit(b, rival, first)
			}
			inputs, err := load()
			if err != nil {
				b.Fatal(err)
			}
			if !labHasChecked() {
				inputs, checked = r.checkAnswers(b, rival, inputs)
			}
			r.Rivals[rival].benchmark(b, inputs)
		})
	}
}

func (r *race[In, Out]) inputsFrom(next recipe) (inputs []*input[In, Out], err error) {
	// A predictor holds some thousands of branches, and an input takes at least one for each of its numbers.
	const enoughNumbers, maxInputs = 1 << 15, 1 << 10
	spent := make([]time.Duration, len(r.Rivals))
	for count := 1; len(inputs) < count; next.Seed++ {
		in, err := r.generate(next)
		if err != nil {
			return nil, err
		}
		in.spent, inputs = spent, append(inputs, in)
		if r.InputCount != nil {
			count = r.InputCount(next.N)
		} else if inputs[0].drawn > 0 {
			count = min(enoughNumbers/max(inputs[0].drawn, next.N), maxInputs)
		}
	}
	return inputs, nil
}

// admit ends the benchmark of a rival that is wrong on small inputs, or too slow for these.
func (r *race[In, Out]) admit(b *testing.B, rival int, of recipe) {
	r.failIfWrong(b, rival)
	if !r.passedSmallSizes[rival] {
		if err := r.trySmallSizes(rival); err != nil {
			b.Fatal(err)
		}
		r.passedSmallSizes[rival] = true
	}
	why := r.whyLeftOut(rival, of.Shape, of.N)
	if r.failIfWrong(b, rival); why != "" {
		if !testing.Verbose() { // or go test would say nothing
			fmt.Fprintf(os.Stderr, "--- SKIP: %s (%s)\n", b.Name(), why)
		}
		b.Skip(why)
	}
}

// checkAnswers returns the inputs that the rival got through within the time limit, and whether anything vouched for its answers.
func (r *race[In, Out]) checkAnswers(b *testing.B, rival int, inputs []*input[In, Out]) (tried []*input[In, Out], checked bool) {
	for i, in := range inputs {
		if i > 0 && !r.takes(rival, in) {
			break
		}
		checked = r.try(rival, in) || checked
		r.failIfWrong(b, rival)
		tried = append(tried, in)
	}
	if !checked && len(r.Rivals) > 1 {
		b.Log("nothing checked these answers, as no other rival gave any")
	}
	return tried, checked
}

func (r *race[In, Out]) failIfWrong(b *testing.B, rival int) {
	if f := r.faults[rival]; f != nil {
		b.Fatalf("%s\nrepeat: go test -run '^$' -bench %s%s", r.describe(f), quoted(exactly(b.Name())), packageArgument())
	}
}

func (rival Rival[In, Out]) benchmark(b *testing.B, inputs []*input[In, Out]) {
	values := make([]In, len(inputs))
	for i, in := range inputs {
		values[i] = in.value
	}
	b.ReportAllocs()
	if rival.ChangesInput {
		timeOnCopies(b, rival.Solve, inputs)
	} else {
		timeOn(b, rival.Solve, values)
	}
	if rival.Metrics != nil {
		rival.Metrics(b, values)
	}
}

func timeOn[In, Out any](b *testing.B, solve func(In) Out, values []In) {
	answer := solve(values[0]) // what a rival does only once is not timed
	for i := 0; b.Loop(); i++ {
		if i == len(values) {
			i = 0
		}
		answer = solve(values[i])
	}
	runtime.KeepAlive(answer)
}

// timeOnCopies makes the copies in batches, since stopping the timer takes microseconds.
func timeOnCopies[In, Out any](b *testing.B, solve func(In) Out, inputs []*input[In, Out]) {
	// A batch this large still fits in a core's own cache, as an input that was just made would.
	const batchElements = 1 << 14
	batch := make([]In, max(1, batchElements/max(inputs[0].N, inputs[0].drawn, 1)))
	answer := solve(inputs[0].remake())
	for i := 0; b.Loop(); i++ {
		if i%len(batch) == 0 {
			b.StopTimer()
			refill(batch, inputs, i)
			b.StartTimer()
		}
		answer = solve(batch[i%len(batch)])
	}
	runtime.KeepAlive(answer)
}

// refill copies a plain slice into the memory that it had, which is quick and makes no garbage. Any other input is made anew.
func refill[In, Out any](batch []In, inputs []*input[In, Out], first int) {
	of := reflect.TypeFor[In]()
	isPlainSlice := of.Kind() == reflect.Slice && hasNoPointers(of.Elem())
	for i := range batch {
		in := inputs[(first+i)%len(inputs)]
		if !isPlainSlice {
			batch[i] = in.remake()
			continue
		}
		to, from := reflect.ValueOf(&batch[i]).Elem(), reflect.ValueOf(&in.value).Elem()
		if to.Len() != from.Len() || to.Cap() != from.Cap() {
			to.Set(reflect.MakeSlice(of, from.Len(), from.Cap()))
		}
		reflect.Copy(to, from)
	}
}

// hasNoPointers does not count a string's, through which nothing can be changed.
func hasNoPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hasNoPointers(t.Elem())
	case reflect.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field reflect.StructField) bool { return !hasNoPointers(field.Type) })
	}
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

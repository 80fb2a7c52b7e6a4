package rivals

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"time"
)

// A recipe says how to make an input. Any recipe gives a valid one, since it always comes from a shape.
// So shrinking, fuzzing and searching all edit recipes, and never an input.
type recipe struct {
	Shape string `json:"shape"`
	N     int    `json:"n"`
	// Draws are the first numbers that the shape gets. Any more come from Seed.
	Draws []uint64 `json:"draws,omitempty"`
	Seed  uint64   `json:"seed"`
	// Edits has a seed for each call of the problem's Edit that follows.
	Edits []uint64 `json:"edits,omitempty"`

	// file is the one that it was read from, if any.
	file string
}

// isPlain reports whether the input is one that the shape gives by itself.
func (r recipe) isPlain() bool { return r.Draws == nil && r.Edits == nil }

// A source is a [rand.Source] that follows a recipe.
type source struct {
	given []uint64
	rest  *rand.PCG
	count int
	// limit ends a shape that draws until it gets what no input of that size has, such as two different indexes.
	limit float64
}

func (r recipe) source() *source {
	n := float64(r.N)
	return &source{given: r.Draws, rest: rand.NewPCG(r.Seed, uint64(r.N)), limit: 1<<22 + 1000*n*n}
}

func (s *source) Uint64() uint64 {
	s.count++
	if s.count <= len(s.given) {
		return s.given[s.count-1]
	}
	if float64(s.count) > s.limit {
		panic("it draws numbers without end")
	}
	return s.rest.Uint64()
}

// An input is what a recipe gave, and what is known of it.
type input[In, Out any] struct {
	recipe
	// value is kept as it was made.
	value  In
	digest uint64
	// drawn is how many numbers the shape took.
	drawn int
	// remake returns an equal value that shares nothing with it.
	remake func() In

	answers map[int]*answer[Out] // by rival
	// accepted has the digests of answers that passed Check, which may be slow.
	accepted []uint64
	// spent, if not nil, is each rival's time on all the inputs of the benchmark that this input belongs to.
	spent []time.Duration
}

// generate returns an error if the shape panics.
func (p Problem[In, Out]) generate(r recipe) (*input[In, Out], error) {
	generate := p.Shapes[p.shapeIndex(r.Shape)].Generate
	in := &input[In, Out]{recipe: r}
	unedited := func() In {
		numbers := r.source()
		defer func() { in.drawn = numbers.count }()
		return generate(r.N, rand.New(numbers))
	}
	if in.remake = unedited; len(r.Edits) > 0 {
		last := len(r.Edits) - 1
		beforeLast := sync.OnceValue(func() In {
			value := unedited()
			for _, seed := range r.Edits[:last] {
				value = p.edit(value, seed)
			}
			return value
		})
		in.remake = func() In { return p.edit(beforeLast(), r.Edits[last]) }
	}
	return in, in.fill()
}

// edited is generate for a recipe with one more edit, without repeating those before it.
// The two share their list of edits, so only the latest result from an input stays valid.
func (p Problem[In, Out]) edited(from *input[In, Out], seed uint64) (*input[In, Out], error) {
	value := from.value // so that a chain of edits does not keep every input alive
	in := &input[In, Out]{recipe: from.recipe, drawn: from.drawn, remake: func() In { return p.edit(value, seed) }}
	in.Edits = append(from.Edits, seed)
	return in, in.fill()
}

func (p Problem[In, Out]) edit(value In, seed uint64) In {
	return p.Edit(value, rand.New(rand.NewPCG(seed, 0)))
}

func (in *input[In, Out]) fill() error {
	if panicked := recovered(func() { in.value = in.remake() }); panicked != "" {
		return fmt.Errorf("shape %s panics at n=%d: %s", in.Shape, in.N, panicked)
	}
	in.digest, in.answers = digestOf(in.value), map[int]*answer[Out]{}
	return nil
}

// fresh returns the value in new memory. Its error is for a shape that breaks the rule of Generate.
func (in *input[In, Out]) fresh() (In, error) {
	value := in.remake()
	if digestOf(value) != in.digest {
		return value, fmt.Errorf("shape %s gave two different inputs for the same n and r; it must draw only from r, and return new memory each time", in.Shape)
	}
	return value, nil
}

// draws returns all the numbers that the shape took, to be edited.
func (in *input[In, Out]) draws() []uint64 {
	draws, numbers := make([]uint64, in.drawn), in.source()
	for i := range draws {
		draws[i] = numbers.Uint64()
	}
	return draws
}

// withDraws returns the recipe for other numbers, which it keeps.
func (r recipe) withDraws(draws []uint64) recipe {
	r.Draws = draws
	return r
}

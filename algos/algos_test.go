package algos

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/algolab/algolab/algos/problem"
)

var update = flag.Bool("update", false, "rewrite each problem's testdata/workloads.sha256")

func eachProblem(t *testing.T, test func(t *testing.T, p *problem.Problem)) {
	for _, p := range Problems() {
		t.Run(p.Name, func(t *testing.T) { test(t, p) })
	}
}

func generate(t testing.TB, p *problem.Problem, shape string, n int, seed uint64) problem.Input {
	t.Helper()
	input, err := p.Generate(shape, n, seed)
	if err != nil {
		t.Fatal(err)
	}
	return input
}

func textOf(p *problem.Problem, cases ...problem.Input) []byte { return p.Format(cases) }

// testSizes are the first dozen sizes and, unless -short, those of the quick suite.
func testSizes(p *problem.Problem) (sizes []int) {
	for i := range 12 {
		sizes = append(sizes, p.Sizes.Min+i*p.Sizes.Step)
	}
	if testing.Short() {
		return sizes
	}
	return slices.Concat(sizes, p.Sizes.Smaller, []int{p.Sizes.Contest})
}

func testdata(t testing.TB, p *problem.Problem, name string) []byte {
	t.Helper()
	contents, err := os.ReadFile(filepath.Join(p.Name, "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestSamples(t *testing.T) {
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		sample := testdata(t, p, "sample.in")
		cases, err := p.ReadValid(bytes.NewReader(sample), problem.ReadOptions{Strict: true})
		if err != nil {
			t.Fatal(err)
		}
		if err := p.CheckOutput(cases, testdata(t, p, "sample.out"), true); err != nil {
			t.Errorf("the contest's answer: %v", err)
		}
		for _, implementation := range p.Implementations {
			var out bytes.Buffer
			err := p.Run(&out, bytes.NewReader(sample), implementation, problem.ReadOptions{})
			if err := errors.Join(err, p.CheckOutput(cases, out.Bytes(), true)); err != nil {
				t.Errorf("%s: %v", implementation.Name, err)
			}
		}
	})
}

func TestShapesAndEditsKeepToTheContestsLimits(t *testing.T) {
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		rng := rand.New(rand.NewPCG(1, 1))
		for _, shape := range p.Shapes {
			for _, n := range testSizes(p) {
				input := generate(t, p, shape.Name, n, 1)
				inputs, text := []problem.Input{input}, textOf(p, input)
				for p.Edit != nil && n < p.Sizes.Smaller[0] && len(inputs) < 20 {
					inputs = append(inputs, p.Edit(inputs[len(inputs)-1], rng))
				}
				for _, input := range inputs {
					if _, err := p.ReadValid(bytes.NewReader(textOf(p, input)), problem.ReadOptions{Strict: true}); err != nil {
						t.Fatalf("%s/%d is outside the contest's limits: %v", shape.Name, n, err)
					}
				}
				if !bytes.Equal(textOf(p, input), text) {
					t.Fatalf("%s/%d: an edit changed its argument", shape.Name, n)
				}
			}
		}
	})
}

func TestWorkloadsArePinned(t *testing.T) {
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		var hashes bytes.Buffer
		for _, shape := range p.Shapes {
			for _, n := range []int{p.Sizes.Smaller[0], p.Sizes.Contest} {
				fmt.Fprintf(&hashes, "%x %s/%d\n", sha256.Sum256(textOf(p, generate(t, p, shape.Name, n, 1))), shape.Name, n)
			}
		}
		if *update {
			if err := os.WriteFile(filepath.Join(p.Name, "testdata", "workloads.sha256"), hashes.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want := testdata(t, p, "workloads.sha256"); !bytes.Equal(hashes.Bytes(), want) {
			t.Errorf("got:\n%swant:\n%sPin a new workload with: go test ./algos -run Pinned -update", &hashes, want)
		}
	})
}

func TestCheckersRejectWrongAnswers(t *testing.T) {
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		input := generate(t, p, p.Shapes[0].Name, p.Sizes.Smaller[0], 1)
		right, _ := p.Default().Solve(input)
		wrong := [][]int{nil, right[1:], append(slices.Clone(right), right[0])}
		for i := range right {
			for _, delta := range []int{-1, 1, 1 << 30, -1 << 30} {
				changed := slices.Clone(right)
				changed[i] += delta
				wrong = append(wrong, changed)
			}
		}
		for _, answer := range wrong {
			if p.Check(input, answer) == nil {
				t.Errorf("%v passed for %v", answer, right)
			}
		}
	})
}

func TestShrunkInputsAreValidAndSmaller(t *testing.T) {
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		for _, shape := range p.Shapes {
			input := generate(t, p, shape.Name, p.Sizes.Smaller[0], 1)
			least := input.Size()
			for smaller := range p.Shrink(input) {
				least = min(least, smaller.Size())
				text := textOf(p, smaller)
				if _, err := p.ReadValid(bytes.NewReader(text), problem.ReadOptions{Strict: true}); err != nil {
					t.Fatalf("%s: %v\n%s", shape.Name, err, text)
				}
				if smaller.Size() > input.Size() || bytes.Equal(text, textOf(p, input)) {
					t.Fatalf("%s did not shrink:\n%s", shape.Name, text)
				}
			}
			if least == input.Size() {
				t.Errorf("%s: no shrunk input is below N = %d", shape.Name, least)
			}
		}
	})
}

func TestConcurrentCalls(t *testing.T) {
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		input := generate(t, p, p.Shapes[0].Name, p.Sizes.Smaller[1], 1)
		var calls sync.WaitGroup
		for _, implementation := range slices.Repeat(p.Implementations, 4) {
			calls.Go(func() {
				answer, err := implementation.Solve(input)
				if err := errors.Join(err, p.Check(input, answer)); err != nil {
					t.Errorf("%s: %v", implementation.Name, err)
				}
			})
		}
		calls.Wait()
	})
}

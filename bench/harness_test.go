package bench

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/bench/rivals"
)

// This file describes the subjects to package rivals, which tests, benchmarks and searches them as it does anyone's problem.

var (
	suite = flag.String("suite", "quick", "the benchmarks to run: quick or full")
	seed  = flag.Uint64("seed", 1, "the seed of the benchmarks' inputs")
)

var printHeader = sync.OnceFunc(func() { fmt.Print(Header(*seed)) })

func benchmark(b *testing.B, name string) {
	workloads, err := Workloads(name, *suite)
	if err != nil {
		b.Fatal(err)
	}
	printHeader()
	if name == Scan {
		for _, shape := range algos.ScanShapes() {
			scanRivals(shape, workloads).Bench(b)
		}
		return
	}
	p, _ := algos.Find(name)
	b.Run("phase="+string(Solve), solveRivals(p, workloads).Bench)
	b.Run("phase="+string(Total), totalRivals(p, workloads).Bench)
}

// An outcome is an answer, or why there is none.
type outcome[T any] struct {
	Answer T
	Err    error
}

// problemOf fills in all but the rivals and the check. It has the shapes and sizes of the workloads in one phase.
func problemOf[In, T any](p *problem.Problem, workloads []Workload, phase Phase, inputOf func(problem.Input) In) (d rivals.Problem[In, outcome[T]]) {
	// Each implementation declares where it is too slow, so that no skip depends on a clock.
	d.Seed, d.TimeLimit = *seed, time.Minute
	d.InputCount = func(n int) int { return instanceCount(n, p.Sizes) }
	for _, shape := range p.Shapes {
		if sizes := sizesOf(workloads, phase, shape.Name); sizes != nil {
			d.Shapes = append(d.Shapes, rivals.Shape[In]{Name: shape.Name, Sizes: sizes, Generate: generator(p, shape, inputOf)})
		}
	}
	return d
}

func sizesOf(workloads []Workload, phase Phase, shape string) (sizes []int) {
	for _, w := range workloads {
		if w.Phase == phase && w.Shape == shape {
			sizes = append(sizes, w.N)
		}
	}
	return sizes
}

func generator[In any](p *problem.Problem, shape problem.Shape[problem.Input], inputOf func(problem.Input) In) func(int, *rand.Rand) In {
	return func(n int, rng *rand.Rand) In {
		if n < p.Sizes.Min || (n-p.Sizes.Min)%p.Sizes.Step != 0 {
			panic("the problem has no such size")
		}
		return inputOf(shape.Generate(n, rng))
	}
}

func rivalOf[In, T any](implementation problem.Implementation[problem.Input], solve func(In) outcome[T]) rivals.Rival[In, outcome[T]] {
	return rivals.Rival[In, outcome[T]]{Name: implementation.Name, Solve: solve, TooSlow: func(shape string, n int) bool { return !implementation.Runs(shape, n) }}
}

// A parsed is an input of the phase Solve.
type parsed struct {
	Problem string
	Input   problem.Input
}

// MarshalText gives lab worst the judge's format.
func (in parsed) MarshalText() ([]byte, error) {
	p, err := algos.Find(in.Problem)
	if err != nil {
		return nil, err
	}
	return p.Format([]problem.Input{in.Input}), nil
}

func solveRivals(p *problem.Problem, workloads []Workload) rivals.Problem[parsed, outcome[[]int]] {
	d := problemOf[parsed, []int](p, workloads, Solve, func(input problem.Input) parsed { return parsed{p.Name, input} })
	d.Check = func(in parsed, out outcome[[]int]) error { return cmp.Or(out.Err, p.Check(in.Input, out.Answer)) }
	if p.Edit != nil {
		d.Edit = func(in parsed, rng *rand.Rand) parsed { return parsed{p.Name, p.Edit(in.Input, rng)} }
	}
	for _, implementation := range p.Implementations {
		rival := rivalOf(implementation, func(in parsed) (out outcome[[]int]) {
			out.Answer, out.Err = implementation.Solve(in.Input)
			return out
		})
		if implementation.Steps != nil {
			rival.Metrics = func(b *testing.B, inputs []parsed) {
				var steps int64
				for _, in := range inputs {
					steps += implementation.Steps(in.Input)
				}
				b.ReportMetric(float64(steps)/float64(len(inputs)), "steps/op")
			}
		}
		d.Rivals = append(d.Rivals, rival)
	}
	return d
}

// A written is an input with its text.
type written struct {
	Input problem.Input
	Text  []byte
}

func reportBytes(b *testing.B, inputs []written) {
	total := 0
	for _, in := range inputs {
		total += len(in.Text)
	}
	b.SetBytes(int64(total / len(inputs)))
}

func totalRivals(p *problem.Problem, workloads []Workload) rivals.Problem[written, outcome[[]byte]] {
	d := problemOf[written, []byte](p, workloads, Total, func(input problem.Input) written { return written{input, p.Format([]problem.Input{input})} })
	d.Check = func(in written, out outcome[[]byte]) error {
		return cmp.Or(out.Err, p.CheckOutput([]problem.Input{in.Input}, out.Answer, false))
	}
	for _, implementation := range p.Implementations {
		output, text := new(bytes.Buffer), new(bytes.Reader)
		rival := rivalOf(implementation, func(in written) outcome[[]byte] {
			output.Reset()
			text.Reset(in.Text)
			err := p.Run(output, text, implementation, problem.ReadOptions{})
			return outcome[[]byte]{output.Bytes(), err}
		})
		rival.Metrics = reportBytes
		d.Rivals = append(d.Rivals, rival)
	}
	return d
}

func scanRivals(shape algos.ScanShape, workloads []Workload) rivals.Problem[written, outcome[[]uint32]] {
	p := shape.Source
	d := problemOf[written, []uint32](p, nil, "", nil)
	generate := generator(p, p.Shapes[0], func(input problem.Input) written { return written{Text: shape.Format(input)} })
	d.Shapes = []rivals.Shape[written]{{Name: shape.Name, Sizes: sizesOf(workloads, "", shape.Name), Generate: generate}}
	d.Check = func(in written, out outcome[[]uint32]) error {
		return cmp.Or(out.Err, checkNumbers(in.Text, out.Answer))
	}
	for _, scanner := range algos.Scanners() {
		if !scanner.Available {
			fmt.Fprintf(os.Stderr, "--- SKIP: BenchmarkScan/shape=%s/impl=%s (%s)\n", shape.Name, scanner.Name, unavailable)
			continue
		}
		scan := scanner.New()
		d.Rivals = append(d.Rivals, rivals.Rival[written, outcome[[]uint32]]{Name: scanner.Name, Metrics: reportBytes, Solve: func(in written) (out outcome[[]uint32]) {
			out.Answer, out.Err = scan(in.Text)
			return out
		}})
	}
	return d
}

func TestImplementationsAgree(t *testing.T) {
	for _, p := range algos.Problems() {
		workloads, _ := Workloads(p.Name, "quick")
		d := solveRivals(p, workloads)
		for i := range d.Rivals {
			// The largest sizes cost more than all the others, so only the default gets every shape of them.
			d.Rivals[i].TooSlow = func(shape string, n int) bool {
				isChosen := i == len(d.Rivals)-1 || shape == d.Shapes[0].Name || shape == d.Shapes[(i+1)%len(d.Shapes)].Name
				return n > p.Sizes.Smaller[1] && (testing.Short() || !isChosen)
			}
		}
		t.Run(p.Name, d.Test)
	}
}

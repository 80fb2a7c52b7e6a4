package bench_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/lineup"
)

var (
	suite     = flag.String("suite", "quick", "the benchmarks to run: quick or full")
	seed      = flag.Uint64("seed", 1, "the seed of the benchmarks' inputs")
	extraWork = flag.Int("extra-work", 0, "do this many percent more cycles than are counted, to plant a slowdown")
)

var printHeader = sync.OnceFunc(func() { fmt.Print(bench.Header(*seed)) })

func benchmark(b *testing.B, subject string) {
	workloads, err := bench.Workloads(subject, *suite)
	if err != nil {
		b.Fatal(err)
	}
	printHeader()
	for _, w := range workloads {
		load := sync.OnceValues(func() (*bench.Inputs, error) { return w.Load(*seed) })
		for _, rival := range w.Rivals() {
			_, name, _ := strings.Cut(w.Name(rival.Name), "/")
			b.Run(name, func(b *testing.B) {
				if rival.Skip != "" {
					// Without -v, go test says nothing of a skip.
					fmt.Fprintf(os.Stderr, "--- SKIP: %s (%s)\n", b.Name(), rival.Skip)
					b.SkipNow()
				}
				inputs, err := load()
				if err != nil {
					b.Fatal(err)
				}
				measure(b, inputs, rival.Name)
			})
		}
	}
}

func measure(b *testing.B, inputs *bench.Inputs, implementation string) {
	c, err := inputs.Case(implementation)
	if err != nil {
		b.Fatal(err)
	}
	if err := lineup.Loop(b, c, *extraWork); err != nil {
		b.Fatal(err)
	}
	if err := c.Check(); err != nil {
		b.Fatal("wrong answer: ", err)
	}
	if steps := c.Steps(); steps > 0 {
		b.ReportMetric(steps, "steps/op")
	}
}

package bench

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
)

var (
	suite     = flag.String("suite", "quick", "the benchmarks to run: quick or full")
	seed      = flag.Uint64("seed", 1, "the seed of the benchmarks' inputs")
	extraWork = flag.Int("extra-work", 0, "do this many percent more cycles than are counted, to calibrate lab compare")
)

var printHeader = sync.OnceFunc(func() { fmt.Print(Header(*seed)) })

func benchmark(b *testing.B, subject string) {
	workloads, err := Workloads(subject, *suite)
	if err != nil {
		b.Fatal(err)
	}
	printHeader()
	for _, w := range workloads {
		load := sync.OnceValues(func() (*Inputs, error) { return w.Load(*seed) })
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

// measure loops over whole cycles, and replaces the figures per cycle with figures per instance.
func measure(b *testing.B, inputs *Inputs, implementation string) {
	c, err := inputs.Case(implementation)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	b.SetBytes(c.Bytes)
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for owed := 0; b.Loop(); {
		for owed += 100 + *extraWork; owed >= 100; owed -= 100 {
			if err := c.Cycle(); err != nil {
				b.Fatal(err)
			}
		}
	}
	runtime.ReadMemStats(&after)
	if err := c.Check(); err != nil {
		b.Fatal("wrong answer: ", err)
	}
	operations := float64(b.N * c.Operations)
	b.ReportMetric(float64(b.Elapsed())/operations, "ns/op")
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/operations, "B/op")
	b.ReportMetric(float64(after.Mallocs-before.Mallocs)/operations, "allocs/op")
	if steps := c.Steps(); steps > 0 {
		b.ReportMetric(steps, "steps/op")
	}
}

// Package zoo has a benchmark of each shape that is easy to measure wrongly.
// What each allocates, and the figures that it reports, are free of noise and tell how it was run.
package zoo

import (
	"fmt"
	"reflect"
	"runtime"
	"testing"
	"time"
)

var (
	sink uint64
	kept []byte
)

func init() { fmt.Println("Unit items assume=exact") }

//go:noinline
func spin(n int) uint64 {
	x := uint64(1)
	for range n {
		x = x*6364136223846793005 + x>>29
	}
	return x
}

// use takes time and memory in proportion to the items.
func use(items int) {
	sink = spin(1000 * items)
	kept = make([]byte, 64*items)
}

func loop(items int) func(*testing.B) {
	return func(b *testing.B) {
		for b.Loop() {
			use(items)
		}
	}
}

func BenchmarkLoop(b *testing.B) { loop(1)(b) }

func BenchmarkN(b *testing.B) {
	kept = make([]byte, 1<<20)
	b.ResetTimer()
	for range b.N {
		use(2)
	}
}

func BenchmarkNumCPU(b *testing.B) { loop(runtime.NumCPU() + runtime.GOMAXPROCS(0))(b) }

func BenchmarkRoute(b *testing.B) {
	b.Run("/users", loop(1))
	b.Run("/users/", loop(2))
	b.Run("/users/all", loop(4))
}

func BenchmarkCache(b *testing.B) {
	items := 0
	b.Run("fill", func(b *testing.B) {
		items = 8
		loop(1)(b)
	})
	b.Run("scan", func(b *testing.B) { loop(items)(b) })
}

var loaded []int

func BenchmarkLoad(b *testing.B) {
	if loaded == nil {
		loaded = make([]int, 4)
	}
	loop(1)(b)
}

func BenchmarkUseLoaded(b *testing.B) {
	loop(len(loaded))(b)
	b.ReportMetric(float64(len(loaded)), "items")
}

func BenchmarkNeedsLoaded(b *testing.B) { loop(1 + loaded[3])(b) }

func BenchmarkPauses(b *testing.B) {
	for range b.N {
		b.StopTimer()
		use(4)
		b.StartTimer()
		use(32)
	}
}

func BenchmarkSleeps(b *testing.B) {
	for b.Loop() {
		time.Sleep(2 * time.Millisecond)
	}
}

func BenchmarkAllocates(b *testing.B) {
	for b.Loop() {
		kept = fmt.Appendf(nil, "%v", []any{"a", 1000, 2.5})
	}
}

// BenchmarkChurns does little but allocate.
func BenchmarkChurns(b *testing.B) {
	for b.Loop() {
		kept = make([]byte, 256)
	}
}

// BenchmarkDeadline gets less done on a busy machine, in the same time.
func BenchmarkDeadline(b *testing.B) {
	for b.Loop() {
		for began := time.Now(); time.Since(began) < 20*time.Millisecond; {
			sink = spin(1000)
		}
	}
}

// BenchmarkParallel reports whether its goroutines take their iterations in batches.
func BenchmarkParallel(b *testing.B) {
	batched := make(chan bool, 1024)
	b.RunParallel(func(pb *testing.PB) {
		// Package testing aims at batches of 100 µs, and no run here lasts for a thousand of those.
		const maxGrain = 10_000
		grain := reflect.ValueOf(pb).Elem().FieldByName("grain").Uint()
		batched <- grain == maxGrain || uint64(b.N) <= 1000*grain
		for pb.Next() {
			runtime.KeepAlive(spin(3))
		}
	})
	if <-batched {
		b.ReportMetric(1, "items")
	}
}

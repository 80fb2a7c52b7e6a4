package counted

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

var sink int

func BenchmarkPlain(b *testing.B) {
	for b.Loop() {
		Sum(1000)
	}
}

func BenchmarkInTheTestFile(b *testing.B) {
	for range b.N {
		for i := range 100 {
			sink += i
		}
	}
}

func BenchmarkSetUp(b *testing.B) {
	Sum(12345) // timed, but not for each operation
	for range b.N {
		b.StopTimer()
		Sum(777)
		b.StartTimer()
		sink = Sum(1000)
	}
}

func BenchmarkParallel(b *testing.B) {
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			done := make(chan int)
			go func() { done <- Sum(1000) }()
			<-done
		}
	})
}

func BenchmarkLibrary(b *testing.B) {
	for b.Loop() {
		strconv.ParseFloat("1234.5678", 64)
	}
}

func BenchmarkRandom(b *testing.B) {
	for b.Loop() {
		Sum(rand.IntN(1000))
	}
}

func BenchmarkAssembly(b *testing.B) {
	from, to := make([]byte, 1<<20), make([]byte, 1<<20)
	for b.Loop() {
		copy(to, from)
	}
}

func mix(x int) int { return x*x + 7 }

func BenchmarkRemoved(b *testing.B) {
	for i := 0; i < b.N; i++ {
		mix(i)
	}
}

func BenchmarkTiny(b *testing.B) {
	x := 0
	for i := 0; i < b.N; i++ {
		x ^= mix(i)
	}
	sink = x
}

func BenchmarkNoLoop(*testing.B) { sink = Sum(10_000_000) }

package timed

import (
	"strconv"
	"testing"
)

var sink string

// report divides as go test does.
func report(b *testing.B) {
	b.StopTimer()
	b.ReportMetric(float64(b.Elapsed())/float64(b.N), "own-ns/op")
}

func BenchmarkLoop(b *testing.B) {
	for b.Loop() {
		sink = strconv.Itoa(12345)
	}
	report(b)
}

func BenchmarkSetUp(b *testing.B) {
	sink = string(make([]byte, 1<<20))
	b.ResetTimer()
	for i := range b.N {
		sink = strconv.Itoa(i)
	}
	report(b)
}

func BenchmarkPauses(b *testing.B) {
	for i := range b.N {
		b.StopTimer()
		b.StartTimer()
		sink = strconv.Itoa(i)
	}
	report(b)
}

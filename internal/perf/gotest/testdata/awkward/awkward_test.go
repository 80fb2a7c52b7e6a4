// Package awkward has benchmarks that are hard to list or to measure.
package awkward

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var sink int

func spin(b *testing.B) {
	for b.Loop() {
		for i := range 1000 {
			sink += i * i
		}
	}
}

func BenchmarkPrints(b *testing.B) {
	fmt.Print("BenchmarkNot really\n7\t7 ns/op\nhello")
	for range b.N {
		sink++
	}
	b.SetBytes(1000)
}

func BenchmarkSub(b *testing.B) {
	b.Run("x", spin)
	b.Run("x/y", func(b *testing.B) { b.ReportMetric(1, "wrong-one") })
	b.Run("panics", func(*testing.B) { panic("boom") })
	b.Run("fails", func(b *testing.B) { b.Fatal("wrong") })
	b.Run("skips", func(b *testing.B) { b.Skip() })
	b.Run("exits", func(*testing.B) { os.Exit(0) })
	b.Run("(odd) [name|", spin)
	b.Run("utf-2", spin)
}

func BenchmarkFailsLater(b *testing.B) {
	if b.N > 1 {
		b.Fatal("only when repeated")
	}
}

func BenchmarkSleeps(b *testing.B) {
	for range b.N {
		time.Sleep(5 * time.Millisecond)
	}
}

func BenchmarkSteady(b *testing.B) { b.ReportMetric(1000, "ns/op") }

func BenchmarkHoldsAFile(b *testing.B) {
	lock := filepath.Join(os.TempDir(), "lock")
	if err := os.Mkdir(lock, 0o777); err != nil {
		b.Fatal(err)
	}
	defer os.Remove(lock)
	spin(b)
}

func BenchmarkHangs(*testing.B) {
	if os.Getenv("AWKWARD_HANGS") != "" {
		time.Sleep(time.Hour)
	}
}

// Package awkward has benchmarks that are hard to list or to run.
package awkward

import (
	"fmt"
	"os"
	"testing"
	"time"
)

var sink int

var _, _ = os.Stat("at start-up")

func spin(which float64) func(*testing.B) {
	return func(b *testing.B) {
		for b.Loop() {
			sink++
		}
		b.ReportMetric(which, "which")
	}
}

func BenchmarkPrints(b *testing.B) {
	fmt.Print("BenchmarkNot really\n7\t7 ns/op\nhello")
	os.Stdin.Read(make([]byte, 1))
	for range b.N {
		sink++
	}
	b.SetBytes(1000)
}

func BenchmarkSub(b *testing.B) {
	b.Run("x", spin(0))
	b.Run("x/", spin(1))
	b.Run("x/y", spin(2))
	b.Run("panics", func(*testing.B) { panic("boom") })
	b.Run("fails", func(b *testing.B) { b.Fatal("wrong\nand why") })
	b.Run("skips", func(b *testing.B) { b.Skip("no database") })
	b.Run("exits", func(*testing.B) { os.Exit(0) })
	b.Run("(odd) [name|", spin(3))
	b.Run("utf-2", spin(4))
}

func BenchmarkFailsLater(b *testing.B) {
	if b.N > 1 {
		b.Fatal("only when repeated")
	}
}

func BenchmarkReads(*testing.B) {
	os.ReadFile("later")
	os.StartProcess("program", nil, new(os.ProcAttr))
}

func BenchmarkPauses(b *testing.B) {
	for range b.N {
		b.StopTimer()
		time.Sleep(time.Millisecond)
		b.StartTimer()
	}
}

func BenchmarkStalls(b *testing.B) {
	if b.N == 1 {
		time.Sleep(5 * time.Millisecond)
	}
}

func BenchmarkHangs(b *testing.B) {
	if message := os.Getenv("AWKWARD_DISK"); message != "" {
		b.Fatal(message)
	}
	if os.Getenv("AWKWARD_HANGS") != "" {
		time.Sleep(time.Hour)
	}
}

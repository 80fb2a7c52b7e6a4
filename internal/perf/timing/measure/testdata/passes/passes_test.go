// Package passes has benchmarks that tell which process ran them, and after what.
package passes

import (
	"fmt"
	"os"
	"testing"
)

var ran float64

func init() { fmt.Println("Unit pid assume=exact\nUnit ran assume=exact") }

func tell(b *testing.B) {
	for b.Loop() {
		os.Getpid()
	}
	ran++
	b.ReportMetric(float64(os.Getpid()), "pid")
	b.ReportMetric(ran, "ran")
}

func BenchmarkFirst(b *testing.B)  { tell(b) }
func BenchmarkSecond(b *testing.B) { tell(b) }
func BenchmarkThird(b *testing.B)  { tell(b) }

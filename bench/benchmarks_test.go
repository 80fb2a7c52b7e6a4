package bench

import "testing"

func BenchmarkNetwork(b *testing.B) { benchmark(b, "network") }
func BenchmarkLabels(b *testing.B)  { benchmark(b, "labels") }
func BenchmarkJelly(b *testing.B)   { benchmark(b, "jelly") }
func BenchmarkScan(b *testing.B)    { benchmark(b, "scan") }

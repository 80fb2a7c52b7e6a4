package results

// An ID names a benchmark. Name has no "Benchmark", and Package is empty where the results do not say.
type ID struct{ Package, Name string }

// ID returns the benchmark's package, and its name as go test printed it, with any GOMAXPROCS suffix.
func (b *Benchmark) ID() ID { return ID{b.Package, b.FullName()} }

package profiling

import (
	"cmp"
	"math"
	"time"

	"github.com/google/pprof/profile"
)

// An Effort decides how many samples a capture has.
type Effort struct {
	Duration time.Duration
	// MemoryRate is the bytes allocated for each sample of a memory profile.
	MemoryRate int
}

const (
	// usualMemoryRate is 128 times as fine as Go's, and slows little that allocates much.
	usualMemoryRate = 4096
	// enoughSamples put a total within 7%. Samples of memory take no time, so they aim at 2%.
	enoughSamples, enoughOfMemory = 200, 2000
	// maxLengthening bounds the wait for a benchmark that is mostly off the CPU.
	maxLengthening = 4
	// Whoever asks for less than minRetaken wants a quick look, and gets no more.
	minRetaken = time.Second
)

// EnoughBytes give a memory profile three times the samples that its total needs, for the sake of its parts.
const EnoughBytes = 3 * enoughOfMemory * usualMemoryRate

// FewSamples leave a total in doubt by more than a tenth, and its parts by more.
const FewSamples = 80

// WithEnoughSamples takes a capture, and if that has too few samples a second one: of
// the CPU for longer, and of memory at a finer rate. If that fails, the first comes with the error.
func WithEnoughSamples(mode Mode, duration time.Duration, take func(Effort) (*Capture, error)) (*Capture, error) {
	effort := Effort{duration, usualMemoryRate}
	first, err := take(effort)
	if err != nil || duration < minRetaken || mode != CPU && mode != Memory {
		return first, err
	}
	switch samples := CountSamples(first.Data); {
	case samples >= FewSamples:
		return first, nil
	case mode == CPU && samples > 0:
		effort.Duration = min(duration*enoughSamples/time.Duration(samples), duration*maxLengthening)
	case mode == Memory && first.Reported["B/op"] > 0:
		effort.MemoryRate = max(1, usualMemoryRate*samples/enoughOfMemory)
	default: // there is nothing to sample
		return first, nil
	}
	second, err := take(effort)
	return cmp.Or(second, first), err
}

// CountSamples takes a CPU or memory profile of Go's, whose first value is samples or objects.
func CountSamples(data *profile.Profile) int {
	total := 0.0
	for _, entry := range data.Sample {
		chance := 1.0
		if sizes := entry.NumLabel["bytes"]; len(sizes) == 1 {
			chance = ChanceOfSampling(sizes[0], data.Period)
		}
		total += chance * float64(entry.Value[0])
	}
	return int(math.Round(total))
}

// ChanceOfSampling returns the chance that an object is sampled. Go samples bytes, so a small object is seldom seen and a large one always.
func ChanceOfSampling(size, rate int64) float64 { return -math.Expm1(-float64(size) / float64(rate)) }

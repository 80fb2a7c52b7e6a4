package profiling

import (
	"cmp"
	"time"

	"github.com/algolab/algolab/internal/perf/flame"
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

// WithEnoughSamples takes a capture, and if that has too few samples a second one: of
// the CPU for longer, and of memory at a finer rate. If that fails, the first comes with the error.
func WithEnoughSamples(mode Mode, duration time.Duration, take func(Effort) (*Capture, error)) (*Capture, error) {
	effort := Effort{duration, usualMemoryRate}
	first, err := take(effort)
	if err != nil || duration < minRetaken || mode != CPU && mode != Memory {
		return first, err
	}
	switch samples := first.Profile.Samples(); {
	case samples >= flame.FewSamples:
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

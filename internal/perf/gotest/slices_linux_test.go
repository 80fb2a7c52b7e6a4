package gotest

import (
	"math"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/results"
)

func TestTimeWhileStoppedIsTakenOff(t *testing.T) {
	at := func(ms float64) time.Time { return time.Unix(0, int64(ms*1e6)) }
	var grants []grant
	for ms := 0.0; ms < 30; ms += 3 {
		grants = append(grants, grant{at(ms), at(ms + 1)})
	}
	for _, test := range []struct{ reported, timed, want float64 }{
		{18.5, 12, 4},   // from 6.5
		{20, 12.5, 4.5}, // printed by 19, and read late
		{18.5, 0.25, 0.25},
	} {
		values := []results.Value{{Value: test.timed * 1e6, Unit: results.Time}, {Value: 1 / test.timed, Unit: results.Throughput}, {Value: 7, Unit: results.Bytes}}
		r := &run{reported: at(test.reported), sample: results.Sample{Iterations: 1, Values: values}}
		r.rescale(shareOfTimer(r, grants))
		if math.Abs(values[0].Value/1e6-test.want) > 1e-6 || math.Abs(values[1].Value*test.want-1) > 1e-6 || values[2].Value != 7 {
			t.Errorf("%+v: %v", test, values)
		}
	}
}

// The pilot is bypassed, so that the machine's load cannot choose the method.
func TestSlicesGiveWayWhenTheyAreUnfair(t *testing.T) {
	if !canSlice() {
		t.Skip("slices need two cores")
	}
	for name, want := range map[string]obstacle{"HoldsAFile": collision, "Sleeps": waiting} {
		track := NewTrack([]Benchmark{{awkward, name}, {awkward, name}}, 2, Options{Timeout: time.Minute, SharedCount: true})
		track.entries[0].perIteration = map[string]float64{"HoldsAFile": 1e-6, "Sleeps": 5e-3}[name]
		outcomes, err := track.sample(t.Context(), 0, []int{0, 1}, 300*time.Millisecond)
		if err != nil || track.obstacle != want || outcomes[0].Err != nil || outcomes[1].Err != nil {
			t.Errorf("%s: %q, %+v, %v", name, track.obstacle, outcomes, err)
		}
	}
}

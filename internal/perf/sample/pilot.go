package sample

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/algolab/algolab/internal/perf/gotest"
)

// usualLength is how long a sample runs: short enough for many rounds, and long beside the start of a process.
const usualLength = 40 * time.Millisecond

// Pilot runs each contender with the machine to itself, to find how its samples can be taken fairly.
// It sets each benchmark's Earlier. The first round calls it, if nothing has yet.
func (t *Track) Pilot(ctx context.Context) error {
	if t.length > 0 {
		return nil
	}
	t.length = cmp.Or(t.SampleTime, min(usualLength, max(t.Time/50, usualLength/4)))
	if t.Portable || !canShareACore() {
		t.reason = portable
	}
	if len(t.contenders) > maxAtOnce {
		t.reason = tooMany
	}
	for _, c := range t.contenders {
		if c.EarlierCost > 0 && c.EarlierCost < maxCheapEarlier {
			c.Earlier = gotest.RunEarlierOnce
		}
	}
	runs, err := t.runAlone(ctx, t.working())
	if err != nil {
		return err
	}
	for _, r := range runs {
		if r, err = t.findDependence(ctx, r); err != nil {
			return err
		}
		c := t.contenders[r.place]
		c.pilot, c.err = r, r.err
		if r.err == nil {
			t.reason = cmp.Or(t.reason, r.activity.reason(), reasonInResult(r.result, c.Launch.Procs, t.isExact))
		}
	}
	t.shareEarlier()
	return nil
}

// runAlone takes a round in turn, in new processes, and watches their threads.
func (t *Track) runAlone(ctx context.Context, places []int) ([]*run, error) {
	for retakes := 0; ; retakes++ {
		runs, err := t.newRuns(ctx, 0, places, t.length)
		if err != nil {
			return nil, err
		}
		for _, r := range runs {
			r.isolated = true
		}
		before := t.reason
		if before == collides || before == tooMany {
			err = t.Pool.executeApart(ctx, runs)
		} else if err = t.Pool.execute(ctx, runs, inTurn(canShareACore())); err == nil {
			err = t.checkForCollision(ctx, runs)
		}
		if err != nil {
			return nil, err
		}
		t.discard(runs)
		if tooShort := t.correctEstimates(runs, t.length); t.reason == before && (!tooShort || retakes >= maxRetakes) {
			return runs, nil
		}
	}
}

// checkForDeadline finds work that ends by the clock, and so gets less done on a shared core.
// The machine may merely have been slow during the pilot. But a clock is steady, so a second run alone would agree closely.
func (t *Track) checkForDeadline(ctx context.Context, shared []*run) error {
	if t.checkedDeadline || t.reason != noReason {
		return nil
	}
	t.checkedDeadline = true
	for _, r := range shared {
		alone := t.contenders[r.place].pilot.result.NsPerOp()
		if float64(r.timed)/float64(r.iterations) > maxDeadlineCPU*alone {
			continue
		}
		again := t.newRun(r.place, r.binary, r.iterations)
		if err := t.Pool.executeApart(ctx, []*run{again}); err != nil {
			return err
		}
		t.discard([]*run{again})
		if again.err == nil && isSteady(alone, again.result.NsPerOp(), r.result.NsPerOp()) {
			t.reason = hasDeadline
			break
		}
	}
	return nil
}

// isSteady reports whether times by the clock agree: closely in two runs alone, and roughly in one that had to wait for its core.
func isSteady(alone, again, shared float64) bool {
	return math.Abs(again/alone-1) < deadlineTolerance && shared < maxDeadlineStretch*alone
}

// Waits reports whether the pilot saw a contender spend time off the CPU.
func (t *Track) Waits(contender int) bool {
	pilot := t.contenders[contender].pilot
	if pilot.err != nil {
		return false
	}
	if pilot.activity.probes > 0 {
		return pilot.activity.reason() == waits
	}
	// Without probes, only a wait that no load would explain can be told.
	const minCPUShare = 0.1
	return pilot.result.CPU > 0 && pilot.result.CPU.Seconds() < minCPUShare*pilot.result.Elapsed.Seconds()
}

// Package race is the lab's one scheduler. It decides who runs when, and when
// there is enough. It knows nothing of what it times: a [Track] takes the samples.
package race

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/results"
)

// A Race is a plan for measuring some heats.
type Race struct {
	Heats []*Heat
	// Time is the most that one heat may spend measuring, once it has had LeastRounds.
	Time        time.Duration
	LeastRounds int
	// Rounds, if not 0, is how many samples every contender gets, whatever the time or the doubt.
	Rounds int
	// InDoubt says which of a heat's contenders need more samples.
	InDoubt func(*Heat) []bool
	// Urgency, if not nil, gives each round beyond LeastRounds to the heat for which it is highest.
	Urgency  func(*Heat) float64
	Progress *Progress

	passes int
}

// A Heat is contenders that are compared with each other. In each round, each gives one sample.
type Heat struct {
	Name       string
	Contenders []*Contender
	Track      Track
	// Group, if not empty, names heats that share their builds. They take turns round by round, and end before the next group goes on.
	Group string

	rounds int
}

// A Contender is one benchmark of one build, or one program.
type Contender struct {
	// ID has the GOMAXPROCS suffix.
	results.ID
	// Results receives each sample as it is taken, and any failure.
	Results *results.Writer
	Samples []results.Sample

	method string
	// stopped is for good, as the k-th sample must be that of round k.
	stopped bool
	// unplaced is true while a ranking needs its samples for more than precision.
	unplaced bool
	// spent is what all its samples cost, and lastCost what the last one did.
	spent, lastCost time.Duration
}

// A Track takes the samples of one heat.
type Track interface {
	// Round takes a sample of each contender whose index is listed, in that order.
	// An error ends the whole race.
	Round(ctx context.Context, round int, contenders []int) ([]Outcome, error)
	// Rest lets go of what would disturb another heat, such as memory.
	Rest()
}

// An Outcome is one contender's part of a round.
type Outcome struct {
	Sample results.Sample
	// Method says how the sample was taken.
	Method string
	// Cost is the time that went into it, and Preparation any that will not recur.
	Cost, Preparation time.Duration
	// Err says why there is no sample. The contender has failed, unless it wraps [ErrSkipped].
	Err error
}

// ErrSkipped withdraws a contender without recording a failure. An error that wraps it is shown to the user.
var ErrSkipped = errors.New("skipped")

// Values returns the contender's samples in one unit, as they are stored.
func (c *Contender) Values(unit string) (values []float64) {
	for _, s := range c.Samples {
		if value, found := s.Value(unit); found {
			values = append(values, results.Shortened(value))
		}
	}
	return values
}

// turns is how many parts a heat's time is cut into. Spreading them over the race lets
// each heat meet the machine at several speeds, and leaves every heat some samples after Ctrl-C.
const turns = 4

// Run measures every heat. If ctx ends first, what was measured is kept, and the rest is noted as not measured.
func (r *Race) Run(ctx context.Context) error { return r.runWhile(ctx, (*Heat).isRunning) }

// RunLeast takes only the rounds that a verdict needs. Run goes on from there.
func (r *Race) RunLeast(ctx context.Context) error { return r.runWhile(ctx, r.lacksRounds) }

func (r *Race) lacksRounds(h *Heat) bool { return h.isRunning() && h.rounds < r.LeastRounds }

func (r *Race) runWhile(ctx context.Context, needsMore func(*Heat) bool) error {
	defer r.Progress.Clear()
	for slices.ContainsFunc(r.Heats, needsMore) {
		r.passes++
		r.Progress.beginPass(r, r.passes)
		for _, heat := range r.nextPass() {
			if err := r.runTurn(ctx, heat); err != nil {
				return errors.Join(err, r.NoteUnmeasured())
			}
		}
	}
	return nil
}

// nextPass puts first the heats that are short of a verdict.
func (r *Race) nextPass() []*Heat {
	running := slices.DeleteFunc(slices.Clone(r.Heats), func(h *Heat) bool { return !h.isRunning() })
	first := running[0]
	if r.Rounds > 0 || first.Group == "" || slices.ContainsFunc(running, r.lacksRounds) {
		return running
	}
	if r.Urgency != nil {
		return []*Heat{slices.MaxFunc(running, func(a, b *Heat) int { return cmp.Compare(r.Urgency(a), r.Urgency(b)) })}
	}
	return slices.DeleteFunc(running, func(h *Heat) bool { return h.Group != first.Group })
}

// runTurn gives a heat its share of a pass: one round if their number is fixed, or if it is in a group.
func (r *Race) runTurn(ctx context.Context, heat *Heat) error {
	defer heat.Track.Rest()
	for until := heat.spent() + r.Time/turns; heat.isRunning(); {
		r.Progress.update(r, heat)
		if err := r.runRound(ctx, heat); err != nil {
			return err
		}
		r.stopThoseWithEnough(heat)
		if r.Rounds > 0 || heat.Group != "" || heat.spent() >= until {
			break
		}
	}
	return nil
}

// runRound rotates who goes first, so that no contender always follows the same one.
func (r *Race) runRound(ctx context.Context, heat *Heat) error {
	running := heat.running()
	first := heat.rounds % len(running)
	order := slices.Concat(running[first:], running[:first])
	outcomes, err := heat.Track.Round(ctx, heat.rounds, order)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	heat.rounds++
	for i, outcome := range outcomes {
		if err := r.record(heat.Contenders[order[i]], outcome); err != nil {
			return err
		}
	}
	return nil
}

func (r *Race) record(c *Contender, outcome Outcome) error {
	c.spent += outcome.Preparation + outcome.Cost
	c.lastCost = outcome.Cost
	switch {
	case errors.Is(outcome.Err, ErrSkipped):
		c.stopped = true
		if outcome.Err != ErrSkipped {
			r.Progress.Printf("%v", outcome.Err)
		}
		return nil
	case outcome.Err != nil:
		c.stopped = true
		return c.Results.Failure(c.Package, c.Name, outcome.Err.Error())
	}
	c.Samples = append(c.Samples, outcome.Sample)
	if err := c.Results.Sample(c.Package, c.Name, outcome.Sample); err != nil {
		return err
	}
	if outcome.Method == c.method {
		return nil
	}
	c.method = outcome.Method
	return c.Results.Method(c.method)
}

// NoteUnmeasured records which contenders have no sample yet, for a race that will not go on.
func (r *Race) NoteUnmeasured() (err error) {
	for _, heat := range r.Heats {
		for _, c := range heat.Contenders {
			if len(c.Samples) == 0 && !c.stopped {
				err = errors.Join(err, c.Results.Note(results.Note{Kind: results.Unmeasured, ID: c.ID}))
			}
		}
	}
	return err
}

func (h *Heat) isRunning() bool {
	return slices.ContainsFunc(h.Contenders, func(c *Contender) bool { return !c.stopped })
}

func (h *Heat) running() (indexes []int) {
	for i, c := range h.Contenders {
		if !c.stopped {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (h *Heat) spent() (total time.Duration) {
	for _, c := range h.Contenders {
		total += c.spent
	}
	return total
}

// Package race is the lab's one scheduler. It decides who runs when, and when
// there is enough. It knows nothing of what it times: a [Sampler] takes the samples.
package race

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A Race is a plan for measuring some groups.
type Race struct {
	Groups []*Group
	// Time is the most that one group may spend measuring, once it has had LeastRounds.
	Time        time.Duration
	LeastRounds int
	// Rounds, if not 0, is how many samples every contender gets, whatever the time or the doubt.
	Rounds int
	// InDoubt says which of a group's contenders need more samples.
	InDoubt func(*Group) []bool
	// Urgency, if not nil, gives each round beyond LeastRounds to the group for which it is highest.
	Urgency  func(*Group) float64
	Progress *Progress

	passes int
}

// A Group is contenders that are compared with each other. In each round, each gives one sample.
type Group struct {
	Name       string
	Contenders []*Contender
	Sampler    Sampler
	// Batch, if not empty, names groups that share their builds. They take turns round by round, and end before the next batch goes on.
	Batch string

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
	stopped, failed bool
	// unplaced is true while a ranking needs its samples for more than precision.
	unplaced bool
	// spent is what all its samples cost, and lastCost what the last one did.
	spent, lastCost time.Duration
}

// A Sampler takes the samples of one group.
type Sampler interface {
	// Round takes a sample of each contender whose index is listed, in that order.
	// An error ends the whole race.
	Round(ctx context.Context, round int, contenders []int) ([]Outcome, error)
	// Rest lets go of what would disturb another group, such as memory.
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

// Succeeded reports whether the contender has samples, and has not failed.
func (c *Contender) Succeeded() bool { return len(c.Samples) > 0 && !c.failed }

// Values returns the contender's samples in one unit, as they are stored.
func (c *Contender) Values(unit string) (values []float64) {
	for _, s := range c.Samples {
		if value, found := s.Value(unit); found {
			values = append(values, results.Shortened(value))
		}
	}
	return values
}

// turns is how many parts a group's time is cut into. Spreading them over the race lets
// each group meet the machine at several speeds, and leaves every group some samples after Ctrl-C.
const turns = 4

// Run measures every group. If ctx ends first, what was measured is kept, and the rest is noted as not measured.
func (r *Race) Run(ctx context.Context) error { return r.runWhile(ctx, (*Group).isRunning) }

// RunLeast takes only the rounds that a verdict needs. Run goes on from there.
func (r *Race) RunLeast(ctx context.Context) error { return r.runWhile(ctx, r.lacksRounds) }

func (r *Race) lacksRounds(g *Group) bool { return g.isRunning() && g.rounds < r.LeastRounds }

func (r *Race) runWhile(ctx context.Context, needsMore func(*Group) bool) error {
	defer r.Progress.Clear()
	for slices.ContainsFunc(r.Groups, needsMore) {
		r.passes++
		r.Progress.beginPass(r, r.passes)
		for _, group := range r.nextPass() {
			if err := r.runTurn(ctx, group); err != nil {
				return errors.Join(err, r.NoteUnmeasured())
			}
		}
	}
	return nil
}

// nextPass puts first the groups that are short of a verdict.
func (r *Race) nextPass() []*Group {
	running := slices.DeleteFunc(slices.Clone(r.Groups), func(g *Group) bool { return !g.isRunning() })
	first := running[0]
	if r.Rounds > 0 || first.Batch == "" || slices.ContainsFunc(running, r.lacksRounds) {
		return running
	}
	if r.Urgency != nil {
		return []*Group{slices.MaxFunc(running, func(a, b *Group) int { return cmp.Compare(r.Urgency(a), r.Urgency(b)) })}
	}
	return slices.DeleteFunc(running, func(g *Group) bool { return g.Batch != first.Batch })
}

// runTurn gives a group its share of a pass: one round if their number is fixed, or if it is in a batch.
func (r *Race) runTurn(ctx context.Context, group *Group) error {
	defer group.Sampler.Rest()
	for until := group.spent() + r.Time/turns; group.isRunning(); {
		r.Progress.update(r, group)
		if err := r.runRound(ctx, group); err != nil {
			return err
		}
		r.stopThoseWithEnough(group)
		if r.Rounds > 0 || group.Batch != "" || group.spent() >= until {
			break
		}
	}
	return nil
}

// runRound rotates who goes first, so that no contender always follows the same one.
func (r *Race) runRound(ctx context.Context, group *Group) error {
	running := group.running()
	first := group.rounds % len(running)
	order := slices.Concat(running[first:], running[:first])
	outcomes, err := group.Sampler.Round(ctx, group.rounds, order)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	group.rounds++
	for i, outcome := range outcomes {
		if err := r.record(group.Contenders[order[i]], outcome); err != nil {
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
		c.stopped, c.failed = true, true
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
	for _, group := range r.Groups {
		for _, c := range group.Contenders {
			if len(c.Samples) == 0 && !c.stopped {
				err = errors.Join(err, c.Results.Note(results.Note{Kind: results.Unmeasured, ID: c.ID}))
			}
		}
	}
	return err
}

func (g *Group) isRunning() bool {
	return slices.ContainsFunc(g.Contenders, func(c *Contender) bool { return !c.stopped })
}

func (g *Group) running() (indexes []int) {
	for i, c := range g.Contenders {
		if !c.stopped {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (g *Group) spent() (total time.Duration) {
	for _, c := range g.Contenders {
		total += c.spent
	}
	return total
}

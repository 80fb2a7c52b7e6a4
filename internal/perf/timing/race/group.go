package race

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A Group is contenders that are compared with each other. In each round, each gives one sample.
type Group struct {
	Name       string
	Contenders []*Contender
	Sampler    Sampler
	// Suite is nil for a group that shares nothing.
	Suite Suite
	// Suspicion decides who goes first where there is no time for all.
	Suspicion float64

	admitted bool
	rounds   int
	method   string
	// linking is the group's share of the time spent linking, and lastLinking its share in the last pass.
	linking, lastLinking time.Duration
	// extension is what it may spend beyond the race's Time.
	extension time.Duration
	// setAside has each contender's samples from before a confirmation. It is nil until one begins.
	setAside [][]results.Sample
}

// A Contender is one benchmark of one build, or one program.
type Contender struct {
	// ID has the GOMAXPROCS suffix.
	results.ID
	// Results receives any failure at once, and the samples at the end, when it is known which of them count.
	Results *results.Writer
	Samples []results.Sample

	// A stopped contender stays so while the samples stand, since its k-th sample must come from round k.
	stopped, failed, skipped bool
	// unplaced is true while a ranking needs its samples for more than precision.
	unplaced bool
	// spent is what all its samples cost, and lastCost what the last one did.
	spent, lastCost time.Duration
}

// A Sampler takes the samples of one group.
type Sampler interface {
	// Round takes a sample of each contender whose index is listed, in that order.
	// An error ends the whole race.
	Round(ctx context.Context, round int, contenders []int) (Round, error)
	// Rest lets go of what would disturb another group, such as memory.
	Rest()
}

// A Round is what a sampler took.
type Round struct {
	Outcomes []Outcome
	// Method says how. Samples of two methods never mix, so a new one starts the group again.
	Method string
	// IsTrial is true if only the costs and the failures count.
	IsTrial bool
	// Linking is time that serves the whole pass.
	Linking time.Duration
}

// An Outcome is one contender's part of a round.
type Outcome struct {
	Sample results.Sample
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

// HasBothSides reports whether a group of an old and a new build has samples of each, and no failure.
func (g *Group) HasBothSides() bool {
	return len(g.Contenders) >= 2 && g.Contenders[0].Succeeded() && g.Contenders[1].Succeeded()
}

// IsConfirming reports whether the group has looked changed, so that its samples are fresh ones.
func (g *Group) IsConfirming() bool { return g.setAside != nil }

func (g *Group) record(round Round, order []int, progress *Progress) (err error) {
	counts := !round.IsTrial
	if counts && round.Method != g.method {
		g.method, counts = round.Method, !g.restart()
	}
	for k, outcome := range round.Outcomes {
		c := g.Contenders[order[k]]
		c.spent += outcome.Preparation + outcome.Cost
		c.lastCost = outcome.Cost
		switch {
		case errors.Is(outcome.Err, ErrSkipped):
			c.stopped, c.skipped = true, true
			if outcome.Err != ErrSkipped {
				progress.Printf("%v", outcome.Err)
			}
		case outcome.Err != nil:
			c.stopped, c.failed = true, true
			err = errors.Join(err, c.Results.Failure(c.Package, c.Name, outcome.Err.Error()))
		case counts:
			c.Samples = append(c.Samples, outcome.Sample)
		}
	}
	if counts {
		g.rounds++
	}
	return err
}

// restart drops the samples. It reports whether that brings a contender back which had enough.
func (g *Group) restart() (resumed bool) {
	g.rounds = 0
	for _, c := range g.Contenders {
		if !c.failed && !c.skipped {
			resumed = resumed || c.stopped
			c.Samples, c.stopped = nil, false
		}
	}
	return resumed
}

// store writes the samples round by round, which is how a reader knows that they are paired.
// Where a confirmation was cut short, the samples that asked for it are all that there is to go by.
func (g *Group) store(leastRounds int) (err error) {
	if g.IsConfirming() && g.isRunning() && g.rounds < leastRounds {
		for i, c := range g.Contenders {
			c.Samples = g.setAside[i]
		}
	}
	ran := slices.Clone(g.Contenders)
	for round := 0; len(ran) > 0 && err == nil; round++ {
		ran = slices.DeleteFunc(ran, func(c *Contender) bool { return len(c.Samples) <= round })
		for _, c := range rotated(ran, round) {
			err = errors.Join(err, c.Results.Sample(c.Package, c.Name, c.Samples[round]))
			if round == 0 && g.method != "" {
				err = errors.Join(err, c.Results.Method(g.method))
			}
		}
	}
	for _, c := range g.Contenders {
		if len(c.Samples) == 0 && !c.stopped && err == nil {
			err = c.Results.Note(results.Note{Kind: results.Unmeasured, ID: c.ID})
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

func (g *Group) stop() {
	for _, c := range g.Contenders {
		c.stopped = true
	}
}

func (g *Group) spent() time.Duration {
	total := g.linking
	for _, c := range g.Contenders {
		total += c.spent
	}
	return total
}

func (g *Group) roundCost() (cost time.Duration) {
	for _, i := range g.running() {
		cost += g.Contenders[i].lastCost
	}
	return cost
}

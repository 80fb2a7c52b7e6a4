package race

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress shows a bar with the time left on a terminal, and an occasional line elsewhere.
// It draws only between rounds, so that drawing is never timed.
type Progress struct {
	mu  sync.Mutex // for Printf, which work that is not timed may call from several goroutines
	w   io.Writer
	bar *progressbar.ProgressBar

	lastLine, lastUpdate time.Time
	roundsBegun          int
}

const (
	barSteps = 1000
	// updateEvery keeps the sums over thousands of groups from being taken for every round.
	updateEvery = 100 * time.Millisecond
	// lineEvery is how long a log goes without a line.
	lineEvery = 10 * time.Second
)

// NewProgress prepares to follow races.
func NewProgress(w io.Writer, terminal bool) *Progress {
	p := &Progress{w: w}
	if terminal {
		p.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return p
}

func (p *Progress) update(ctx context.Context, r *Race, group *Group) {
	if p.bar == nil && r.Rounds > 0 && group.rounds >= p.roundsBegun {
		p.roundsBegun = group.rounds + 1
		p.Printf("round %d of %d%s", p.roundsBegun, r.Rounds, r.describeTimeLeft(ctx))
	}
	if time.Since(p.lastUpdate) < updateEvery {
		return
	}
	p.lastUpdate = time.Now()
	finished := 0
	var spent time.Duration
	for _, g := range r.Groups {
		spent += g.spent()
		if !g.isRunning() {
			finished++
		}
	}
	state := fmt.Sprintf("measuring: %d of %d done%s", finished, len(r.Groups), r.describeTimeLeft(ctx))
	switch {
	case p.bar != nil:
		p.bar.Describe(state)
		_ = p.bar.Set(int((barSteps - 1) * spent / (spent + r.maxTimeLeft(ctx) + 1))) // it fails only when the terminal is gone
	case r.Rounds == 0 && time.Since(p.lastLine) > lineEvery:
		p.lastLine = time.Now()
		p.Printf("%s; now %q", state, group.Name)
	}
}

func (r *Race) describeTimeLeft(ctx context.Context) string {
	left := r.maxTimeLeft(ctx)
	if r.Afterwards != nil {
		left += r.Afterwards()
	}
	left = left.Round(time.Second)
	switch {
	case left == 0:
		return ""
	case r.Rounds > 0:
		return fmt.Sprintf(", about %v left", left)
	}
	return fmt.Sprintf(", up to about %v left", left)
}

func (r *Race) maxTimeLeft(ctx context.Context) (left time.Duration) {
	for _, group := range r.Groups {
		switch {
		case !group.isRunning():
		case r.Rounds > 0:
			left += (group.roundCost() + group.lastLinking) * time.Duration(r.Rounds-group.rounds)
		default:
			left += max(r.timeLeft(group), group.roundCost()*time.Duration(r.LeastRounds-group.rounds), 0)
			left += group.lastLinking * time.Duration(max(0, roundsDespiteLinks-group.rounds))
		}
	}
	if deadline, limited := ctx.Deadline(); limited {
		return max(0, min(left, time.Until(deadline)))
	}
	return left
}

// Printf prints a line of its own.
func (p *Progress) Printf(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Clear()
	fmt.Fprintf(p.w, format+"\n", args...)
}

// Clear takes the bar off the screen.
func (p *Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// While says what is being done, and repeats that now and then, until done is called. It is not for work that is timed.
func (p *Progress) While(format string, args ...any) (done func()) {
	doing, began := fmt.Sprintf(format, args...), time.Now()
	p.Printf("%s", doing)
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case <-time.After(lineEvery):
				p.Printf("%s, for %v now", doing, time.Since(began).Round(time.Second))
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

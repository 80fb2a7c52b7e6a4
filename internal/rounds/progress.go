package rounds

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress shows a bar with the time left on a terminal, and a line a round elsewhere.
type Progress struct {
	w      io.Writer
	bar    *progressbar.ProgressBar
	rounds int
	round  int
	began  time.Time // the first timed round
}

// NewProgress prepares to follow a race.
func NewProgress(w io.Writer, terminal bool, race *Race) *Progress {
	p := &Progress{w: w, rounds: race.Rounds, round: -1}
	if terminal {
		samples := 0
		for _, heat := range race.Heats {
			samples += len(heat.Rivals) * (race.Rounds + 1)
		}
		p.bar = progressbar.NewOptions(samples+1, progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(true), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(200*time.Millisecond))
	}
	return p
}

// next is called between samples, so that drawing is never timed.
func (p *Progress) next(round int) {
	if p.bar != nil {
		defer func() { _ = p.bar.Add(1) }() // once it is described; it fails only when the terminal is gone
	}
	if round == p.round {
		return
	}
	stage := fmt.Sprintf("round %d of %d", round, p.rounds)
	switch p.round = round; {
	case round == 0:
		stage = "checking answers"
	case round == 1:
		p.began = time.Now()
	case p.bar == nil:
		stage += fmt.Sprintf(", about %v left", (time.Since(p.began) / time.Duration(round-1) * time.Duration(p.rounds-round+1)).Round(time.Second))
	}
	if p.bar != nil {
		p.bar.Describe(stage)
	} else {
		fmt.Fprintln(p.w, stage)
	}
}

// Printf prints a line of its own.
func (p *Progress) Printf(format string, args ...any) {
	p.Clear()
	fmt.Fprintf(p.w, format+"\n", args...)
}

// Clear takes the bar off the screen.
func (p *Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

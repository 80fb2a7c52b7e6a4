package worst

import (
	"fmt"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// maxShownInput is in bytes. A longer input is only saved.
const maxShownInput = 1200

// Text is for a terminal.
func (r *Result) Text(rival string) string {
	var text strings.Builder
	say := func(format string, args ...any) {
		for line := range strings.Lines(fmt.Sprintf(format, args...)) {
			text.WriteString(escape.Printable(strings.TrimSuffix(line, "\n")) + "\n")
		}
	}
	if r.Finding != "" {
		say("%s", r.Finding)
		return text.String()
	}
	firstShape, n := r.Typical.Recipe()
	worstShape, _ := r.Start.Recipe()
	var clock Clock
	if r.Clock != nil {
		clock = *r.Clock
	}
	say("The worst input found for %s at n=%d takes %s statements.", rival, n, grouped(r.Worst.Statements))
	say("  %s a typical input (%s, %s statements)%s", times(r.Worst, r.Typical), firstShape, grouped(r.Typical.Statements), byTheClock(clock.OverTypical))
	say("  %s the slowest input that a shape gave (%s, %s statements)%s", times(r.Worst, r.Start), worstShape, grouped(r.Start.Statements), byTheClock(clock.OverWorstShape))
	say("It tried %s inputs, and checked the answers to %s. A worse one may exist.", grouped(r.Trials), grouped(r.Checked))
	if len(r.Lines) > 0 {
		say("\nThe lines that run most:")
	}
	for _, l := range r.Lines {
		say("%12s  %s:%d  %.70s", grouped(int64(l.Runs)), l.File, l.Number, l.Source)
	}
	if len(r.Worst.Text) <= maxShownInput {
		say("\ninput:\n%s", r.Worst.Text)
	}
	return text.String()
}

func byTheClock(ratio verdict.Estimate) string {
	switch {
	case ratio.Value == 0:
		return "; not timed"
	case ratio.Interval == nil:
		return "; " + units.Ratio(ratio.Value) + " by the clock"
	}
	return fmt.Sprintf("; %s by the clock [%s, %s]", units.Ratio(ratio.Value), units.Ratio(ratio.Interval.Low), units.Ratio(ratio.Interval.High))
}

func times(in, base *Input) string {
	return units.Ratio(float64(max(in.Statements, 1)) / float64(max(base.Statements, 1)))
}

func grouped[Count int | int64](count Count) string {
	return message.NewPrinter(language.English).Sprintf("%d", count)
}

package explain

import (
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/units"
)

func (f *finding) cause() verdict.Cause {
	l := f.line.onNewSide()
	return verdict.Cause{
		Kind: f.kind, Function: l.in.qualifiedName(), File: l.in.file.path, Line: l.number, Source: l.text,
		Text: f.text + f.describeEdit(), InRepository: l.in.file.inRepository && !l.in.program.isOld,
	}
}

func (f *finding) describeEdit() string {
	if f.edit == nil || f.edit.onNewSide() == f.line.onNewSide() {
		return ""
	}
	edit := f.edit.onNewSide()
	what := "edit"
	if edit.in.program.isOld {
		what = "removal"
	}
	if f.step != "" && f.edit != edit {
		return fmt.Sprintf(" The cause is the edit at %s, which did away with %s.", edit.place(), shortened(f.step))
	}
	if f.step != "" {
		return fmt.Sprintf(" The cause is the %s at %s: %s.", what, edit.place(), shortened(f.step))
	}
	return fmt.Sprintf(" The likely cause is the %s at %s: %s.", what, edit.place(), shortened(strings.TrimSuffix(edit.code, " {")))
}

// onNewSide returns an old line itself only if it is gone.
func (l *line) onNewSide() *line {
	if l.in.program.isOld && l.counterpart != nil {
		return l.counterpart
	}
	return l
}

// place is such as "p.go:5", or "the old p.go:5" for a line that is gone.
func (l *line) place() string {
	l = l.onNewSide()
	place := fmt.Sprintf("%s:%d", l.in.file.path, l.number)
	if l.in.program.isOld {
		return "the old " + place
	}
	return place
}

// either chooses the words for a rise in cost or those for a fall.
func (c comparison) either(rise, fall string) string {
	if c.more.isOld {
		return fall
	}
	return rise
}

func (c comparison) moreOrFewer(count float64, noun string) string {
	return number(count) + " " + c.either("more", "fewer") + " " + plural(count, noun)
}

func andOthers(count int, noun string) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d other %s", count, plural(float64(count), noun))
}

func plural(count float64, noun string) string {
	if number(count) == "1" {
		return noun
	}
	return noun + "s"
}

func times(count float64) string {
	if number(count) == "1" {
		return "once"
	}
	return number(count) + " times"
}

// number has decimals only for a small count that is not whole.
func number(count float64) string {
	if count < 10 && count != math.Round(count) {
		return units.Number(count)
	}
	return message.NewPrinter(language.English).Sprintf("%.0f", count)
}

// shortened keeps quoted code from filling the line.
func shortened(code string) string {
	const maxLength = 60
	if characters := []rune(code); len(characters) > maxLength {
		return string(characters[:maxLength-1]) + "…"
	}
	return code
}

package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// causesOf takes either side's program.
func causesOf(findings []*finding, p *program) (causes []verdict.Cause) {
	for _, f := range findings {
		cause := verdict.Cause{Kind: f.kind, Text: f.text + cmp.Or(f.describeVersion(p), f.describeEdit())}
		if l := cmp.Or(f.line, f.edit).onNewSide(); l != nil {
			cause.Function, cause.File, cause.Line, cause.Source = l.in.qualifiedName(), l.in.file.path, l.number, l.text
			cause.InRepository = l.in.file.inRepository && !l.in.program.isOld
		}
		causes = append(causes, cause)
	}
	return causes
}

// describeVersion names a dependency that the finding lies in or calls, or else go.mod's go line if no edit bears on it. It may be empty.
func (f *finding) describeVersion(p *program) string {
	old, fresh := p.other.versions, p.versions
	if p.isOld {
		old, fresh = fresh, old
	}
	if f.edit != nil && f.edit.in.file.inRepository || f.line != nil && f.line.isEdited && f.line.in.file.inRepository {
		return ""
	}
	functions := slices.Clone(f.functions)
	if f.edit != nil {
		functions = append(functions, f.edit.in)
	}
	// A profile charges a library's work to the line that calls it.
	if f.line != nil {
		functions = append(functions, f.line.callees...)
	}
	for _, d := range functions {
		if module := d.file.module; old[module] != fresh[module] && old[module] != "" && fresh[module] != "" {
			return fmt.Sprintf(" The likely cause is the dependency %s, which went from %s to %s.", module, old[module], fresh[module])
		}
	}
	if old[goLine] != fresh[goLine] {
		return fmt.Sprintf(" The likely cause is the go line of go.mod, which went from %s to %s.", old[goLine], fresh[goLine])
	}
	return ""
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
	cause := "likely cause"
	if f.isCertain {
		cause = "cause"
	}
	return fmt.Sprintf(" The %s is the %s at %s: %s.", cause, what, edit.place(), shortened(strings.TrimSuffix(edit.code, " {")))
}

// onNewSide returns an old line itself only if it is gone.
func (l *line) onNewSide() *line {
	if l != nil && l.in.program.isOld && l.counterpart != nil {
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

// oldAndNew takes the cheaper side's figure first.
func (c comparison) oldAndNew(less, more float64) (old, fresh float64) {
	if c.more.isOld {
		return more, less
	}
	return less, more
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

package report

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/table"
)

// maxDrawn is how many rows of a comparison get a picture. All are in its table.
const maxDrawn = 200

type comparisonPage struct {
	Title, Reason, Threshold, Counts   string
	Outcome                            verdict.Outcome
	OutcomeClass                       string
	Failures, Notes, Warnings, Choices []string
	Heading                            string
	Explained                          []explainedChange
	WithoutRows                        []nameList
	Uncovered                          []Function
	Scale                              template.HTML
	Changes                            []drawnChange
	Undrawn                            int
	Table                              *table.Table
}

type drawnChange struct {
	*verdict.Row
	ID, Label, Values, Amount, Within, Flame string
	Strip                                    template.HTML
	Sides                                    []drawnSamples
}

type drawnSamples struct {
	Side, List string
	Count      int
	Strip      template.HTML
}

var outcomeClasses = map[verdict.Outcome]string{verdict.Passed: "passed", verdict.Regressed: "worse", verdict.NotJudged: "unsure", verdict.Inconclusive: "unsure"}

// HTML returns a page that draws each change against the threshold, the worst first.
func (c Comparison) HTML() ([]byte, error) {
	rows := c.worstFirst()
	drawn := rows[:min(len(rows), maxDrawn)]
	scale := newChangeScale(c.Gate.Threshold, drawn)
	withPackage := c.hasSeveralPackages()
	page := comparisonPage{
		Title: c.Title, Threshold: fmt.Sprintf("%.4g%%", 100*c.Gate.Threshold), Counts: countVerdicts(rows),
		Failures: c.failureLines(), Notes: c.Notes, Scale: scale.labels(),
		Undrawn: len(rows) - len(drawn), Table: comparisonTable(rows, withPackage, true),
	}
	page.Heading = "Benchmark comparison"
	if c.Review != nil {
		page.Heading = "Benchmark review"
	}
	page.Warnings, page.Choices, page.WithoutRows = c.warnings(), c.choices(), c.withoutRows()
	page.Explained, page.Uncovered = c.explained(), c.uncoveredFunctions()
	page.Outcome, page.Reason = c.Outcome()
	page.OutcomeClass = outcomeClasses[page.Outcome]
	links := slugs{}
	for _, row := range drawn {
		change := drawnChange{
			Row: row, ID: links.of("row", row.Name, row.Unit), Label: withSettings(row.Name, row.Config), Flame: string(c.Flames[row]),
			Values: sideText(row.Old, row.Unit) + " → " + sideText(row.New, row.Unit), Strip: scale.strip(row), Sides: drawSamples(row),
		}
		if withPackage {
			change.Label += " in " + row.Package
		}
		change.Amount, change.Within = changeText(row)
		page.Changes = append(page.Changes, change)
		if i := slices.IndexFunc(page.Explained, func(e explainedChange) bool { return e.Rows[0] == row }); i >= 0 {
			page.Explained[i].Link = change.ID
		}
	}
	return renderPage("comparison.html", page)
}

// A changeScale places changes on a strip, with no change in the middle. It is even
// near the threshold and logarithmic beyond, so that +4% and +800% both show.
type changeScale struct{ threshold, reach float64 }

func newChangeScale(threshold float64, rows []*verdict.Row) changeScale {
	s := changeScale{threshold: threshold}
	s.reach = math.Asinh(3)
	for _, row := range rows {
		if row.Change != nil {
			s.reach = max(s.reach, 1.1*math.Abs(s.stretch(row.Change.Value)))
		}
	}
	return s
}

func (s changeScale) stretch(change float64) float64 {
	const leastUnit = 0.01 // for a threshold of 0
	return math.Asinh(change / max(s.threshold, leastUnit))
}

func (s changeScale) place(change float64) float64 {
	return min(max(0.5+s.stretch(change)/s.reach/2, 0), 1)
}

// labels names the threshold, and the round changes that have room beside it.
func (s changeScale) labels() template.HTML {
	const room = 0.17 // of the strip, which holds a label on the narrowest one
	var out strings.Builder
	var taken []float64
	for _, change := range []float64{s.threshold, -s.threshold, 0, 1, -1, 10, 100, 0.5, -0.5, 0.25, -0.25, 0.1, -0.1} {
		at := s.place(change)
		if at > 0.04 && at < 0.96 && !slices.ContainsFunc(taken, func(other float64) bool { return math.Abs(at-other) < room }) {
			taken = append(taken, at)
			label := strings.Replace(fmt.Sprintf("%+.6g%%", 100*change), "+0%", "0", 1)
			fmt.Fprintf(&out, `<text x="%s" y="17">%s</text>`, percent(at), label)
		}
	}
	return strip(out.String())
}

func (s changeScale) strip(row *verdict.Row) template.HTML {
	var out strings.Builder
	low, high := s.place(-row.Threshold), s.place(row.Threshold)
	fmt.Fprintf(&out, `<rect x="%s" width="%s" height="100%%"/><line class="zero" x1="50%%" x2="50%%" y2="100%%"/>`, percent(low), percent(high-low))
	if row.Change != nil && row.Change.Interval != nil {
		fmt.Fprintf(&out, `<line class="interval" x1="%s" x2="%s" y1="50%%" y2="50%%"/>`,
			percent(s.place(row.Change.Interval.Low)), percent(s.place(row.Change.Interval.High)))
	}
	if row.Change != nil {
		out.WriteString(dot(s.place(row.Change.Value)))
	} else if row.Old != nil && row.New != nil {
		out.WriteString(dot(s.place(changeFromZero(*row.New))))
	}
	return strip(out.String())
}

func changeFromZero(value float64) float64 {
	if value == 0 {
		return 0
	}
	return math.Copysign(math.Inf(1), value)
}

func strip(shapes string) template.HTML {
	return template.HTML(`<svg class="strip" aria-hidden="true">` + shapes + `</svg>`)
}

func dot(at float64) string { return `<circle cx="` + percent(at) + `" cy="50%" r="4.5"/>` }

// drawSamples puts the samples of both sides on one axis.
func drawSamples(row *verdict.Row) (sides []drawnSamples) {
	all := slices.Concat(row.Samples.Base, row.Samples.Other)
	if len(all) == 0 {
		return nil
	}
	along := axisFor(all)
	add := func(side string, samples []float64) {
		dots := make([]string, len(samples))
		for i, sample := range samples {
			dots[i] = dot(along.place(sample))
		}
		slices.Sort(dots)
		sides = append(sides, drawnSamples{side, sampleList(samples, row.Unit), len(samples), strip(strings.Join(slices.Compact(dots), ""))})
	}
	add("old", row.Samples.Base)
	add("new", row.Samples.Other)
	return sides
}

package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/table"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// maxTrends is how many series get a chart. All are in the table.
const maxTrends = 60

type historyPage struct {
	Title, Summary string
	Remarks        []string
	// Stepped are the trends that have a step, and Steady the others.
	Stepped, Steady []trend
	Undrawn         int
	Table           *table.Table
}

type trend struct {
	Chart *chart
	Steps []markedStep
}

type markedStep struct {
	*verdict.Step
	Number         int
	Place, Figures string
}

// HTML returns a page that charts each benchmark over the commits.
func (h History) HTML() ([]byte, error) { return renderPage("history.html", h.page()) }

func (h History) page() *historyPage {
	page := &historyPage{Title: h.Title, Summary: h.summary(), Remarks: h.remarks(), Table: h.valuesTable()}
	charted := h.chartedSeries()
	page.Undrawn = len(h.Series) - len(charted)
	for _, series := range charted {
		t := trend{Chart: h.chart(series)}
		for i, step := range h.Changes(series) {
			t.Steps = append(t.Steps, markedStep{step, i + 1, h.place(step), stepFigures(step)})
		}
		if len(t.Steps) > 0 {
			page.Stepped = append(page.Stepped, t)
		} else {
			page.Steady = append(page.Steady, t)
		}
	}
	return page
}

func stepFigures(step *verdict.Step) string {
	change, within := changeText(step.Row)
	return fmt.Sprintf("%s → %s, %s %s", sideText(step.Old, step.Unit), sideText(step.New, step.Unit), change, within)
}

// chartedSeries has those with steps first, and of the others the times first.
func (h History) chartedSeries() []*verdict.Series {
	// Changes looks through every series, and of thousands only a few have steps.
	withSteps := verdict.History{Series: slices.DeleteFunc(slices.Clone(h.Series), func(t *verdict.Series) bool { return len(t.Steps) == 0 })}
	var stepped, times, others []*verdict.Series
	for _, t := range h.Series {
		switch {
		case !slices.ContainsFunc(t.Values, func(e *verdict.Estimate) bool { return e != nil }):
		case len(withSteps.Changes(t)) > 0:
			stepped = append(stepped, t)
		case t.Unit == results.Time:
			times = append(times, t)
		default:
			others = append(others, t)
		}
	}
	charted := slices.Concat(stepped, times, others)
	return charted[:min(len(charted), maxTrends)]
}

func seriesName(t *verdict.Series, withPackage bool) string {
	if withPackage {
		return withSettings(t.Name, t.Config) + " in " + t.Package
	}
	return withSettings(t.Name, t.Config)
}

func (h History) chart(series *verdict.Series) *chart {
	c := &chart{Title: seriesName(series, h.hasSeveralPackages()) + ": " + unitWords(series.Unit), XTitle: "commit, the oldest first"}
	var values []float64
	for _, e := range series.Values {
		if e != nil {
			values = append(values, e.Value)
		}
	}
	across, up := axis{high: float64(len(h.Commits) - 1)}, axisFor(values)
	place := func(commit int) float64 { return across.place(float64(commit)) }
	for i, step := range h.Changes(series) {
		c.bands = append(c.bands, band{place(step.From), place(step.To), string(step.Verdict), strconv.Itoa(i + 1)})
		c.xTicks = append(c.xTicks, tick{place(step.To), shortHash(h.Commits[step.To].Hash)})
	}
	line := curve{Name: series.Name, Style: trendStyle}
	for i, commit := range h.Commits {
		if e := series.Values[i]; e != nil {
			line.points = append(line.points, newPoint(place(i), up, *e, describeCommit(commit)+": "+inFull(*e, series.Unit)))
			c.xTicks = append(c.xTicks, tick{place(i), shortHash(commit.Hash)})
		} else if commit.Skipped != "" {
			c.gaps = append(c.gaps, tick{place(i), describeCommit(commit) + ": skipped: " + commit.Skipped})
		}
	}
	c.Curves, c.xTicks, c.yTicks = []curve{line}, withRoom(c.xTicks), up.ticks(series.Unit)
	return c
}

// trendStyle is a grey circle, which leaves colour to the steps.
const trendStyle style = 31

// valuesTable has a row for each value that was measured.
func (h History) valuesTable() *table.Table {
	t := &table.Table{Head: slices.Concat(table.WordColumns("benchmark", "unit", "commit"), table.FigureColumns("value", "95% interval"))}
	withPackage := h.hasSeveralPackages()
	for _, series := range h.Series {
		for i, e := range series.Values {
			if e != nil {
				t.Add(table.Cell{Text: seriesName(series, withPackage)}, table.Cell{Text: series.Unit}, table.Cell{Text: describeCommit(h.Commits[i]), Keywords: h.Commits[i].Hash + " " + h.Commits[i].Subject},
					table.Cell{Text: units.Value(e.Value, series.Unit)}, table.Cell{Text: interval(*e, formatOf(series.Unit))})
			}
		}
	}
	return t
}

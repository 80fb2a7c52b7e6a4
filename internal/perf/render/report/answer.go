package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// An answer is a group's part of the first screen: which implementation to use, by how much, and where that changes.
type answer struct {
	Headline string
	Bars     []bar
	Maps     []*winnerMap
	// Omissions say what there was no room for.
	Omissions []string
}

// A bar is an implementation's typical time over the fastest's.
type bar struct {
	Name, Text, Range string
	// Width is empty if the bar would mislead.
	Width string
	Style style
}

// A winnerMap has a row for each series and a column for each size.
type winnerMap struct {
	Title, Axis string
	Columns     []string
	Rows        []mapRow
}

type mapRow struct {
	Label string
	Cells []*mapCell // nil where nothing was timed
}

type mapCell struct {
	Text, Tip, Link, Class string
	Leaders                []style
	// Column is where the cell's size stands in the table that the cell links to.
	Column int
}

// The most that the first screen shows of one group.
const (
	maxBars       = maxCurves
	maxMapRows    = 40
	maxMapColumns = 24
)

// answer is nil if no rivals met.
func (g *group) answer(links map[*rank.Series]string) *answer {
	if g.Advice == rank.NoAdvice {
		return nil
	}
	a := &answer{Headline: g.headline()}
	records := g.Records[:min(len(g.Records), maxBars)]
	slowest := slices.MaxFunc(records, func(a, b *rank.Record) int { return cmp.Compare(a.Typical, b.Typical) }).Typical
	for _, r := range records {
		b := bar{Name: r.Implementation, Text: g.describeRecord(r), Style: g.styles[r.Implementation]}
		// A rival that ran only the workloads that suit it must not look better than the best.
		if r.Ran == g.contests || r.Typical >= records[0].Typical {
			// The scale is logarithmic, and starts at half of the fastest time.
			b.Width = percent(math.Log(2*r.Typical) / math.Log(2*slowest))
		}
		if r != records[0] && r.Ran > 1 {
			b.Range = ratioRange(r.Least, r.Most)
		}
		a.Bars = append(a.Bars, b)
	}
	if rest := len(g.Records) - len(records); rest > 0 {
		a.Omissions = append(a.Omissions, counted(rest, "slower implementation")+" can be found in the table below.")
	}
	if len(g.Series) > maxMapRows || len(sizesOf(g.Series)) > maxMapColumns {
		a.Omissions = append(a.Omissions, "There are too many workloads for a map of winners. The table below has them all.")
	} else if g.contests > 1 {
		a.Maps = g.winnerMaps(links)
	}
	return a
}

func (g *group) describeRecord(r *rank.Record) string {
	text := units.Ratio(r.Typical) + " slower"
	switch {
	case g.contests == 1:
		text = standing(g.Contests()[0].Result(r.Implementation))
	case len(r.Won) == r.Workloads():
		text = fmt.Sprintf("wins all %d", r.Ran)
	case r == g.Records[0] || r.Unbeaten() == r.Ran:
		text = fmt.Sprintf("unbeaten in %d of %d", r.Unbeaten(), r.Workloads())
	case len(r.Lost) == 0:
		text += "?"
	}
	if r.Missed > 0 {
		text += fmt.Sprintf(", skipped %d", r.Missed)
	}
	return text
}

// winnerMaps has a map for each value of the series' first part, such as the phase, if they have more parts than that.
func (g *group) winnerMaps(links map[*rank.Series]string) (all []*winnerMap) {
	titleParts := 0
	if g.hasAlikeSeries() && len(g.Series) > 1 && len(g.Series[0].Parts) > 1 {
		titleParts = 1
	}
	var panels ordered.Map[string, []*rank.Series]
	for _, s := range g.Series {
		ordered.Append(&panels, g.glossary.phrase(s.Parts[:titleParts]...), s)
	}
	for _, title := range panels.Keys {
		m := &winnerMap{Title: title}
		columns := map[float64]int{}
		for _, w := range sizesOf(panels.Get(title)) {
			columns[w.Position] = len(m.Columns)
			m.Columns = append(m.Columns, shortLabel(w.Along.Value, w.Position))
			if w.Position != rank.NoSize {
				m.Axis = keyWords(w.Along.Key)
			}
		}
		for _, s := range panels.Get(title) {
			row := mapRow{g.glossary.phrase(s.Parts[titleParts:]...), make([]*mapCell, len(m.Columns))}
			for i, w := range s.Workloads {
				row.Cells[columns[w.Position]] = g.mapCell(w, links[s], 1+i)
			}
			m.Rows = append(m.Rows, row)
		}
		all = append(all, m)
	}
	return all
}

// sizesOf returns one workload of each size, the smallest first.
func sizesOf(series []*rank.Series) (workloads []*rank.Workload) {
	for _, s := range series {
		workloads = append(workloads, s.Workloads...)
	}
	slices.SortStableFunc(workloads, byPosition)
	return slices.CompactFunc(workloads, func(a, b *rank.Workload) bool { return a.Position == b.Position })
}

// mapCell is nil for a workload without a time.
func (g *group) mapCell(w *rank.Workload, link string, column int) *mapCell {
	timed := w.Timed()
	if len(timed) == 0 {
		return nil
	}
	first := timed[0]
	c := &mapCell{Link: link, Column: column, Class: "open"}
	c.Tip = fmt.Sprintf("%s: %s takes %s.", g.label(w), first.Implementation, units.Seconds(first.Seconds.Value))
	for _, leader := range w.Leaders() {
		c.Leaders = append(c.Leaders, g.styles[leader])
	}
	if len(timed) == 1 {
		c.Text = "only"
		c.Tip += " No rival ran."
		return c
	}
	second := timed[1]
	c.Tip += fmt.Sprintf(" %s takes %s as long, %s.", second.Implementation, units.Ratio(second.Ratio.Value), ratioInterval(second))
	switch first.Standing {
	case rank.Tied:
		c.Text = "tie"
		c.Tip += " " + joinedWithAnd(w.Leaders()) + " tie."
	case rank.SeemsFastest:
		c.Text = "?"
		if second.Ratio.Value > 1+rank.TieMargin {
			c.Text = roughRatio(second.Ratio.Value) + "?"
		}
		c.Tip += " That is unconfirmed."
	default:
		c.Text, c.Class = roughRatio(second.Ratio.Value), g.styles[first.Implementation].Class()
	}
	return c
}

// roughRatio has as few digits as tell the ratio from 1.
func roughRatio(ratio float64) string {
	switch {
	case ratio < 1.1:
		return units.Ratio(ratio)
	case ratio < 9.95:
		return fmt.Sprintf("%.1f×", ratio)
	}
	return fmt.Sprintf("%.0f×", ratio)
}

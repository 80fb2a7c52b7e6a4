package report

import (
	"math"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
)

// isCurve reports whether a series has two places on its axis, and so can be charted.
func isCurve(s *rank.Series) bool {
	first, last := s.Workloads[0], s.Workloads[len(s.Workloads)-1]
	return last.Position > first.Position && s.Workloads[len(s.Workloads)-2].Position != rank.NoSize
}

func (g *group) seriesName(s *rank.Series) string {
	if len(s.Parts) == 0 {
		return g.title
	}
	return g.title + ", " + g.seriesLabel(s)
}

func (g *group) seriesTitle(s *rank.Series, unit string) string {
	return g.seriesName(s) + ": " + unitWords(unit)
}

// chart draws a unit against size. It is nil if the series is no curve, or lacks the unit.
func (g *group) chart(s *rank.Series, unit string) *chart {
	if !isCurve(s) {
		return nil
	}
	workloads := slices.DeleteFunc(slices.Clone(s.Workloads), func(w *rank.Workload) bool { return w.Position == rank.NoSize })
	var values []float64
	for _, w := range workloads {
		for _, r := range w.Results {
			if e, found := r.Values[unit]; found {
				values = append(values, e.Value)
			}
		}
	}
	if len(values) == 0 {
		return nil
	}
	across, up := sizeAxis(workloads), axisFor(values)
	c := &chart{Title: g.seriesTitle(s, unit), XTitle: shortTitle(keyWords(workloads[0].Along.Key)), yTicks: up.ticks(unit)}
	points := map[string][]point{}
	for _, w := range workloads {
		x := across.place(max(w.Position, across.low))
		c.xTicks = append(c.xTicks, tick{x, shortLabel(w.Along.Value, w.Position)})
		for _, r := range w.Results {
			if e, found := r.Values[unit]; found {
				tip := r.Implementation + ", " + g.size(w) + ": " + inFull(e, unit)
				points[r.Implementation] = append(points[r.Implementation], newPoint(x, up, e, tip))
			}
		}
	}
	c.xTicks = withRoom(c.xTicks)
	for _, implementation := range g.Implementations {
		if len(points[implementation]) > 0 {
			c.Curves = append(c.Curves, curve{implementation, g.styles[implementation], points[implementation]})
		}
	}
	return c
}

// sizeAxis is logarithmic. That has no place for a size of 0, so it starts one step before the next size.
func sizeAxis(workloads []*rank.Workload) axis {
	smallest := workloads[slices.IndexFunc(workloads, func(w *rank.Workload) bool { return w.Position > 0 })]
	a := axis{smallest.Position, workloads[len(workloads)-1].Position, true}
	if smallest != workloads[0] {
		a.low /= max(2, math.Pow(a.high/a.low, 1/float64(len(workloads)-1)))
	}
	return a
}

// seriesSlug names a series in a link or a file, as in jelly-solve-random.
func (g *group) seriesSlug(used slugs, s *rank.Series, more ...string) string {
	words := []string{g.Name}
	for _, part := range s.Parts {
		words = append(words, part.Value)
	}
	return used.of(append(words, more...)...)
}

// Charts returns each chart of time as SVG, by a file name such as jelly-solve-random.svg.
func (r *Report) Charts() map[string][]byte {
	files, names := map[string][]byte{}, slugs{}
	for _, g := range r.groups {
		for _, s := range g.Series {
			if c := g.chart(s, results.Time); c != nil {
				files[g.seriesSlug(names, s)+".svg"] = c.file()
			}
		}
	}
	if r.Trend != nil {
		h := History{History: r.Trend}
		for _, series := range h.chartedSeries() {
			files[names.of("trend", series.Name, strings.TrimSuffix(series.Unit, results.Time))+".svg"] = h.chart(series).file()
		}
	}
	return files
}

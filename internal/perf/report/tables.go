package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/algolab/algolab/internal/perf/units"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// A table is laid out once, for both HTML and Markdown.
type table struct {
	Head []cell
	Rows [][]cell
}

type cell struct {
	Text, Detail string
	// Marker is the implementation whose colour goes with the text.
	Marker string
	// Rank is "best", "near", "behind" or "far" for a time in the grid.
	Rank string
}

func texts(all ...string) (cells []cell) {
	for _, text := range all {
		cells = append(cells, cell{Text: text})
	}
	return cells
}

func marked(implementation string) cell { return cell{Text: implementation, Marker: implementation} }

func interval(e verdict.Estimate, format func(float64) string) string {
	if e.Interval == nil {
		return ""
	}
	return "[" + format(e.Interval.Low) + ", " + format(e.Interval.High) + "]"
}

func estimated(e verdict.Estimate, format func(float64) string) cell {
	return cell{Text: format(e.Value), Detail: interval(e, format)}
}

// standing is a result's place: fastest, tied, or so many times slower.
func (w *Workload) standing(r *Result) string {
	switch {
	case len(w.Results) == 1:
		return ""
	case r == w.Results[0] && w.winner() != "":
		return "fastest"
	case r.Ratio.Interval == nil && r != w.Results[0]:
		return units.Ratio(r.Ratio.Value) + "?"
	case r.Tie || r == w.Results[0]:
		return "tie"
	}
	return units.Ratio(r.Ratio.Value)
}

// showcase is the largest of the workloads with the most rivals.
func (s *Series) showcase() *Workload {
	best := s.Workloads[0]
	for _, w := range s.Workloads {
		if len(w.Results) >= len(best.Results) {
			best = w
		}
	}
	return best
}

// mostColumns is how many implementations fit side by side.
const mostColumns = 8

// grid has a row for each series and a column for each implementation.
func (g *Group) grid() *table {
	if len(g.Implementations) < 2 || len(g.Implementations) > mostColumns {
		return nil
	}
	t := &table{Head: texts("workload")}
	for _, implementation := range g.Implementations {
		t.Head = append(t.Head, marked(implementation))
	}
	for _, s := range g.Series {
		w := s.showcase()
		row := texts(g.label(w.Name))
		for _, implementation := range g.Implementations {
			c := cell{Text: "not run"}
			if r := w.result(implementation); r != nil {
				c = cell{Text: units.Seconds(r.Seconds.Value), Detail: w.standing(r), Rank: rank(r)}
			}
			row = append(row, c)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func rank(r *Result) string {
	switch ratio := r.Ratio.Value; {
	case ratio == 1 || r.Tie && r.Ratio.Interval != nil:
		return "best"
	case ratio < 2:
		return "near"
	case ratio < 10:
		return "behind"
	}
	return "far"
}

// figures has a row for every result.
func (g *Group) figures() *table {
	unitSet := map[string]bool{}
	for _, w := range g.workloads() {
		for _, r := range w.Results {
			for unit := range r.Metrics {
				unitSet[unit] = true
			}
		}
	}
	metrics, rivals := slices.Sorted(maps.Keys(unitSet)), len(g.Implementations) > 1
	t := &table{Head: texts("workload", "time")}
	if rivals {
		t.Head = texts("workload", "implementation", "time", "against the fastest", "speed-up over "+g.Base)
	}
	t.Head = slices.Concat(t.Head, texts("samples"), texts(metrics...))
	for _, w := range g.workloads() {
		for _, r := range w.Results {
			row := []cell{{Text: g.label(w.Name)}, estimated(r.Seconds, units.Seconds)}
			if rivals {
				var speedup cell
				if r.Speedup != nil {
					speedup = cell{Text: units.Ratio(r.Speedup.Value), Detail: interval(*r.Speedup, units.Number)}
				}
				row = []cell{row[0], marked(r.Implementation), row[1], {Text: w.standing(r), Detail: interval(r.Ratio, units.Number)}, speedup}
			}
			row = append(row, cell{Text: fmt.Sprint(r.Samples)})
			for _, unit := range metrics {
				row = append(row, cell{Text: r.metric(unit)})
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

func (r *Result) metric(unit string) string {
	value, ok := r.Metrics[unit]
	switch {
	case !ok:
		return ""
	case unit == "B/s":
		return units.Number(value/1e6) + " MB/s"
	case unit == "B/op" || unit == "peak-B":
		return units.Bytes(value)
	case value == float64(int64(value)):
		return fmt.Sprint(int64(value))
	}
	return units.Number(value)
}

func (s *Series) growthTable() *table {
	t := &table{Head: texts("growth of", "fitted", "at the end", "documented")}
	twoPlaces := func(x float64) string { return fmt.Sprintf("%.2f", x) }
	documented := false
	for _, g := range s.Growth {
		t.Rows = append(t.Rows, []cell{marked(g.Implementation), estimated(g.Exponent, twoPlaces), {Text: twoPlaces(g.LastExponent)}, {Text: g.Documented}})
		documented = documented || g.Documented != ""
	}
	if !documented {
		t.Head = t.Head[:3]
		for i := range t.Rows {
			t.Rows[i] = t.Rows[i][:3]
		}
	}
	return t
}

const method = "Times are geometric means, and brackets are 95% confidence intervals. A ratio's interval is a t interval on log ratios, " +
	"round by round where the samples were interleaved and by Welch's method otherwise, corrected for the rivals in its workload. " +
	"A ratio whose interval holds 1 is a tie. Growth is the k in time = c·size^k, fitted to all sizes and, at the end, to the two largest."

// machines describes each setup, with its GOMAXPROCS.
func (r *Report) machines() (lines []string) {
	for _, g := range r.Groups {
		cores := "1"
		if g.Suffix != "" {
			cores = g.Suffix[1:]
		}
		if line := fmt.Sprintf("%v, GOMAXPROCS %s", g.Setup, cores); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

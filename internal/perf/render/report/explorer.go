package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/render/table"
)

// An explorer shows one view of a group at a time, and has rows of buttons that choose it.
type explorer struct {
	Choices []*choice
	Views   []view
	// First is the view that is shown at the start: the first that has a chart.
	First int
	// links has the ID of each series' first view.
	links map[*rank.Series]string
}

// A choice is a row of buttons: the phases, say.
type choice struct {
	ID, Title string
	Options   []string
}

// A view is one series in one unit.
type view struct {
	ID, Title string
	// Choice has, for each row of buttons, the number of the one that stands for this view.
	Choice                  string
	Chart                   *chart
	IsCounted               bool
	Values, Samples, Growth *table.Table
}

// choose returns an option's number, and adds it if it is new.
func (c *choice) choose(option string) string {
	if !slices.Contains(c.Options, option) {
		c.Options = append(c.Options, option)
	}
	return strconv.Itoa(slices.Index(c.Options, option))
}

// hasAlikeSeries reports whether every series has the same keys, so that each key can have a row of buttons.
func (g *group) hasAlikeSeries() bool {
	sameKey := func(a, b rank.Part) bool { return a.Key == b.Key }
	return !slices.ContainsFunc(g.Series, func(s *rank.Series) bool { return !slices.EqualFunc(s.Parts, g.Series[0].Parts, sameKey) })
}

func (g *group) explorer(ids slugs) *explorer {
	e := &explorer{links: map[*rank.Series]string{}}
	addChoice := func(title string) {
		e.Choices = append(e.Choices, &choice{ID: ids.of("choose", g.Name, title), Title: title})
	}
	alike := g.hasAlikeSeries()
	if alike {
		for _, part := range g.Series[0].Parts {
			addChoice(choiceTitle(part))
		}
	} else {
		addChoice("workload")
	}
	addChoice("unit")
	for _, s := range g.Series {
		options := []string{g.seriesLabel(s)}
		if alike {
			options = options[:0]
			for _, part := range s.Parts {
				options = append(options, part.Value)
			}
		}
		for _, unit := range unitsOf(s.Workloads) {
			v := g.view(s, unit)
			v.ID = g.seriesSlug(ids, s, unitWords(unit))
			var numbers []string
			for i, option := range slices.Concat(options, []string{unitWords(unit)}) {
				numbers = append(numbers, e.Choices[i].choose(option))
			}
			v.Choice = strings.Join(numbers, " ")
			if e.links[s] == "" {
				e.links[s] = v.ID
			}
			e.Views = append(e.Views, v)
		}
	}
	e.First = max(0, slices.IndexFunc(e.Views, func(v view) bool { return v.Chart != nil }))
	return e
}

func choiceTitle(part rank.Part) string {
	if part.Key == "" {
		return "workload"
	}
	return keyWords(part.Key)
}

// view has a row for each implementation and a column for each size.
func (g *group) view(s *rank.Series, unit string) view {
	v := view{Title: g.seriesTitle(s, unit), Chart: g.chart(s, unit), IsCounted: unit == results.Statements}
	v.Values = &table.Table{Head: table.WordColumns(sizeTitle(s))}
	v.Samples = &table.Table{Head: table.WordColumns("", sizeTitle(s), "samples, in the order taken")}
	for _, w := range s.Workloads {
		v.Values.Head = append(v.Values.Head, table.Cell{Text: columnTitle(w, unit)})
	}
	for _, implementation := range g.Implementations {
		row := []table.Cell{g.marked(implementation)}
		for _, w := range s.Workloads {
			r := w.Result(implementation)
			c := valueCell(r, unit)
			if c.Text != "" {
				c.Text += " " + margin(r.Values[unit])
				v.Samples.Add(table.Cell{Text: implementation}, table.Cell{Text: columnTitle(w, unit)}, table.Cell{Text: sampleList(r.Source.Samples[unit], unit)})
			}
			row = append(row, c)
		}
		v.Values.Add(row...)
	}
	if unit == results.Time || v.IsCounted {
		v.Growth = g.growth(s)
	}
	return v
}

// sizeTitle heads a row of sizes. A long key must not be repeated in every column.
func sizeTitle(s *rank.Series) string {
	largest := s.Workloads[len(s.Workloads)-1]
	if largest.Position == rank.NoSize {
		return ""
	}
	return keyWords(largest.Along.Key) + " ="
}

func columnTitle(w *rank.Workload, unit string) string {
	if w.Position == rank.NoSize {
		return unitWords(unit)
	}
	return w.Along.Value
}

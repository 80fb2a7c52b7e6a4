package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/render/table"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// A page must stay one that a browser can open. What lies past these limits is still in its tables.
const (
	maxViews  = 1000
	maxCurves = 40
)

type rankingPage struct {
	Failures, Warnings []string
	Machines, Meanings []string
	Methods            []string
	Method             string
	Trend              *historyPage
	HasAnswers         bool
	Sections           []section
	PlainTitle         string
	Plain              *table.Table
}

// A section is what the page has on one group.
type section struct {
	ID, Title string
	Answer    *answer
	Findings  []string
	Explorer  *explorer
	// LacksCharts is true if the page has no room for the explorer.
	LacksCharts bool
	Overview    *table.Table
	Figures     *table.Table
	Flames      []flame
}

type flame struct {
	Implementation, Workload, Figures, Page string
	Style                                   style
}

// HTML returns the report as one file that needs no network.
func (r *Report) HTML() ([]byte, error) {
	page := rankingPage{Failures: r.FailureLines(), Warnings: r.Warnings, Machines: r.machines(), Meanings: r.meanings(), Methods: r.methods(), Method: method}
	if r.Trend != nil {
		page.Trend = History{History: r.Trend}.page()
	}
	detailed, plain := r.divideGroups()
	ids := slugs{"tip": 1, "values": 1, "figures": 1} // the templates use these
	viewsLeft := maxViews
	for _, g := range detailed {
		s := section{ID: ids.of(g.Name), Title: g.title, Findings: g.findings(), Figures: figures(g), Flames: r.flamesOf(g)}
		var links map[*rank.Series]string
		views := len(g.Series) * len(g.units)
		hasCurve := slices.ContainsFunc(g.Series, isCurve)
		s.LacksCharts = hasCurve && (views > viewsLeft || len(g.Implementations) > maxCurves)
		if hasCurve && !s.LacksCharts {
			s.Explorer = g.explorer(ids)
			links = s.Explorer.links
			viewsLeft -= views
		}
		if g.Scales || g.Rivalry == rank.SourceRivals {
			s.Overview = g.overview()
		} else if s.Explorer == nil && g.fitsColumns() {
			s.Overview = g.grid(g.Workloads(), false)
		}
		if !g.followsCommits {
			s.Answer = g.answer(links)
		}
		page.HasAnswers = page.HasAnswers || s.Answer != nil
		page.Sections = append(page.Sections, s)
	}
	if len(plain) > 0 {
		page.PlainTitle, page.Plain = plainTitle(plain, detailed), figures(plain...)
	}
	return renderPage("ranking.html", page)
}

func (r *Report) flamesOf(g *group) (flames []flame) {
	for _, w := range g.Workloads() {
		if page := r.Differences[w]; page != nil {
			winner, runnerUp := w.Results[0].Implementation, w.Results[1].Implementation
			flames = append(flames, flame{winner + " against " + runnerUp, g.label(w), "the difference from the runner-up", string(page), g.styles[winner]})
		}
		for _, result := range w.Results {
			page := r.flameOf(result)
			if page == nil {
				continue
			}
			figures := strings.TrimSpace(valueText(result, results.Time) + " " + standing(result))
			if allocated, found := result.Values[results.Bytes]; found {
				figures += fmt.Sprintf(", %s allocated", units.Bytes(allocated.Value))
			}
			flames = append(flames, flame{result.Implementation, g.label(w), figures, string(page), g.styles[result.Implementation]})
		}
	}
	return flames
}

func (r *Report) flameOf(result *rank.Result) []byte {
	pages := r.Flames[result.Source.File]
	if page := pages[result.Source.ID()]; page != nil {
		return page
	}
	return pages[results.ID{Name: result.Benchmark}]
}

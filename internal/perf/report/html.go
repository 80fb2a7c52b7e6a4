package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"strings"

	"github.com/algolab/algolab/internal/perf/units"
)

//go:embed report.html
var pageSource string

type pageGroup struct {
	Title         string
	Findings      []string
	Grid, Figures *table
	Charts        []pageChart
	Flames        []pageFlame
}

type pageChart struct {
	SVG    template.HTML
	Label  string
	Growth *table
}

type pageFlame struct{ Implementation, Figures, Page string }

// HTML returns the report as one file that needs no network.
func (r *Report) HTML() ([]byte, error) {
	page, err := template.New("report").Funcs(template.FuncMap{
		"colour": func(implementation string) string {
			c := r.colourOf(implementation)
			return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
		},
		"parts": func(name string) []string { return strings.SplitAfter(name, "/") },
	}).Parse(pageSource)
	if err != nil {
		return nil, err
	}
	content := struct {
		Warnings, Machines []string
		Groups             []pageGroup
		Method             string
	}{Warnings: r.Warnings, Machines: r.machines(), Method: method}
	for _, g := range r.Groups {
		shown := pageGroup{Title: g.title, Findings: g.Findings, Grid: g.grid(), Figures: g.figures(), Flames: r.flamesOf(g)}
		for _, s := range g.Series {
			if len(s.Growth) == 0 {
				continue
			}
			svg, err := r.chart(g, s)
			if err != nil {
				return nil, err
			}
			// The SVG writer has escaped the names.
			shown.Charts = append(shown.Charts, pageChart{template.HTML(svg), g.label(s.Name), s.growthTable()})
		}
		content.Groups = append(content.Groups, shown)
	}
	var out bytes.Buffer
	err = page.Execute(&out, content)
	return out.Bytes(), err
}

func (r *Report) flamesOf(g *Group) (flames []pageFlame) {
	for _, w := range g.workloads() {
		for _, result := range w.Results {
			if page := r.Flames[result.Benchmark]; page != nil {
				figures := fmt.Sprintf("%s %s, %s allocated, on %s", units.Seconds(result.Seconds.Value), w.standing(result), units.Bytes(result.Metrics["B/op"]), w.Name)
				flames = append(flames, pageFlame{result.Implementation, figures, string(page)})
			}
		}
	}
	return flames
}

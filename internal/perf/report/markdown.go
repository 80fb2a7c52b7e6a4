package report

import (
	"bytes"
	"fmt"
	"slices"
)

// Markdown returns the report for a pull request: findings and grids, with the rest folded away.
func (r *Report) Markdown() []byte {
	var out bytes.Buffer
	out.WriteString("## Benchmark results\n\n")
	for _, warning := range slices.Concat(r.FailureLines(), r.Warnings) {
		fmt.Fprintf(&out, "> **Warning:** %s\n\n", escapeMarkdown(warning))
	}
	if r.Trend != nil {
		out.Write(History{History: r.Trend}.Markdown())
	}
	detailed, plain := r.divideGroups(len(r.groups))
	for _, g := range detailed {
		g.writeMarkdown(&out)
	}
	if len(plain) > 0 {
		fmt.Fprintf(&out, "### %s\n\n", escapeMarkdown(plainTitle(plain, detailed)))
		figures(plain...).writeMarkdown(&out)
	}
	out.WriteString("### Machine and method\n\n")
	writeList(&out, slices.Concat(r.machines(), r.meanings(), r.methods()))
	out.WriteString(method + "\n")
	return out.Bytes()
}

// divideGroups returns up to so many groups that have more to show than a list of figures, and the others.
func (r *Report) divideGroups(most int) (detailed, plain []*group) {
	for _, g := range r.groups {
		hasCurve := slices.ContainsFunc(g.Series, isCurve)
		if (len(g.Implementations) > 1 || hasCurve || g.Scales || len(r.flamesOf(g)) > 0) && len(detailed) < most {
			detailed = append(detailed, g)
		} else {
			plain = append(plain, g)
		}
	}
	return detailed, plain
}

func plainTitle(plain, detailed []*group) string {
	switch {
	case len(plain) == 1:
		return plain[0].title
	case len(detailed) > 0:
		return "Other benchmarks"
	}
	return "Benchmarks"
}

func (g *group) writeMarkdown(out *bytes.Buffer) {
	fmt.Fprintf(out, "### %s\n\n", escapeMarkdown(g.title))
	writeList(out, g.findings())
	if overview := g.overview(); overview == nil {
		figures(g).writeMarkdown(out)
	} else {
		overview.writeMarkdown(out)
		writeFolded(out, "All figures", figures(g).writeMarkdown)
	}
	var growth bytes.Buffer
	for _, s := range g.Series {
		if t := g.growth(s); t != nil {
			fmt.Fprintf(&growth, "#### %s\n\n", escapeMarkdown(g.seriesLabel(s)))
			t.writeMarkdown(&growth)
		}
	}
	if growth.Len() > 0 {
		writeFolded(out, "Growth with size", func(out *bytes.Buffer) { out.Write(growth.Bytes()) })
	}
}

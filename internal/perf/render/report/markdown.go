package report

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/algolab/algolab/internal/perf/render/escape"
)

// Markdown returns the report for a pull request: findings and grids, with the rest folded away.
func (r *Report) Markdown() []byte {
	var out bytes.Buffer
	out.WriteString("## Benchmark results\n\n")
	for _, warning := range slices.Concat(r.FailureLines(), r.Warnings) {
		fmt.Fprintf(&out, "> **Warning:** %s\n\n", escape.Markdown(warning))
	}
	if r.Trend != nil {
		out.Write(History{History: r.Trend}.Markdown())
	}
	detailed, plain := r.divideGroups()
	for _, g := range detailed {
		g.writeMarkdown(&out)
	}
	if len(plain) > 0 {
		fmt.Fprintf(&out, "### %s\n\n", escape.Markdown(plainTitle(plain, detailed)))
		figures(plain...).WriteMarkdown(&out)
	}
	out.WriteString("### Machine and method\n\n")
	writeList(&out, slices.Concat(r.machines(), r.meanings(), r.methods()))
	out.WriteString(method + "\n")
	return out.Bytes()
}

func (g *group) writeMarkdown(out *bytes.Buffer) {
	fmt.Fprintf(out, "### %s\n\n", escape.Markdown(g.title))
	writeList(out, g.findings())
	if overview := g.overview(); overview == nil {
		figures(g).WriteMarkdown(out)
	} else {
		overview.WriteMarkdown(out)
		writeFolded(out, "All figures", figures(g).WriteMarkdown)
	}
	var growth bytes.Buffer
	for _, s := range g.Series {
		if t := g.growth(s); t != nil {
			fmt.Fprintf(&growth, "#### %s\n\n", escape.Markdown(g.seriesLabel(s)))
			t.WriteMarkdown(&growth)
		}
	}
	if growth.Len() > 0 {
		writeFolded(out, "Growth with size", func(out *bytes.Buffer) { out.Write(growth.Bytes()) })
	}
}

package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/algolab/algolab/internal/perf/units"
)

// JSON returns the whole analysis for programs.
func (r *Report) JSON() ([]byte, error) {
	encoded, err := json.MarshalIndent(r, "", "  ")
	return append(encoded, '\n'), err
}

// Summary returns a line for each workload, for a terminal.
func (r *Report) Summary() []byte {
	var out bytes.Buffer
	for _, g := range r.Groups {
		columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
		fmt.Fprintf(columns, "%s\twinner\trivals: time, and ratio to the winner [95%% interval]\n", g.title)
		for _, w := range g.workloads() {
			first := w.Results[0]
			fmt.Fprintf(columns, "%s\t%s %s", g.label(w.Name), first.Implementation, units.Seconds(first.Seconds.Value))
			var rivals []string
			for _, rival := range w.Results[1:] {
				rivals = append(rivals, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", rival.Implementation, units.Seconds(rival.Seconds.Value), w.standing(rival), interval(rival.Ratio, units.Number))))
			}
			fmt.Fprintf(columns, "\t%s\n", strings.Join(rivals, ";  "))
		}
		columns.Flush()
		out.WriteString("\n")
	}
	return out.Bytes()
}

// markdownSyntax is what could start markup, a link, a mention or an emoji.
var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]|~$!#]|^[-+]|:/|\\bwww\\.")

func escape(text string) string {
	text = markdownSyntax.ReplaceAllStringFunc(text, func(s string) string { return s[:len(s)-1] + `\` + s[len(s)-1:] })
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@&#8203;").Replace(text)
}

func (t *table) writeMarkdown(out *bytes.Buffer) {
	for i, row := range append([][]cell{t.Head}, t.Rows...) {
		for _, c := range row {
			text := escape(c.Text)
			if c.Rank == "best" {
				text = "**" + text + "**"
			}
			fmt.Fprintf(out, "| %s ", strings.TrimSpace(text+" "+c.Detail))
		}
		if out.WriteString("|\n"); i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	out.WriteString("\n")
}

// Markdown returns the report for a pull request: findings and grids, with the rest folded away.
func (r *Report) Markdown() []byte {
	var out bytes.Buffer
	out.WriteString("## Benchmark results\n\n")
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "> **Warning:** %s\n\n", escape(warning))
	}
	for _, g := range r.Groups {
		fmt.Fprintf(&out, "### %s\n\n", escape(g.title))
		for _, finding := range g.Findings {
			fmt.Fprintf(&out, "- %s\n", escape(finding))
		}
		if len(g.Findings) > 0 {
			out.WriteString("\n")
		}
		if grid := g.grid(); grid == nil {
			g.figures().writeMarkdown(&out)
		} else {
			grid.writeMarkdown(&out)
			out.WriteString("<details><summary>All figures</summary>\n\n")
			g.figures().writeMarkdown(&out)
			out.WriteString("</details>\n\n")
		}
		g.writeGrowth(&out)
	}
	out.WriteString("### Machine and method\n\n")
	for _, machine := range r.machines() {
		fmt.Fprintf(&out, "- %s\n", escape(machine))
	}
	fmt.Fprintf(&out, "\n%s\n", method)
	return out.Bytes()
}

func (g *Group) writeGrowth(out *bytes.Buffer) {
	var tables bytes.Buffer
	for _, s := range g.Series {
		if len(s.Growth) > 0 {
			fmt.Fprintf(&tables, "#### %s\n\n", escape(g.label(s.Name)))
			s.growthTable().writeMarkdown(&tables)
		}
	}
	if tables.Len() > 0 {
		fmt.Fprintf(out, "<details><summary>Growth with size</summary>\n\n%s</details>\n\n", &tables)
	}
}

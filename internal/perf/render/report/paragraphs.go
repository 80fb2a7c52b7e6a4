package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/render/table"
)

// writeList writes the items that are not empty as a Markdown list.
func writeList(out *bytes.Buffer, items []string) { writeEscapedList(out, items, escape.Markdown) }

func writeEscapedList(out *bytes.Buffer, items []string, markdown func(string) string) {
	start := out.Len()
	for _, item := range items {
		if item != "" {
			out.WriteString("- " + markdown(item) + "\n")
		}
	}
	if out.Len() > start {
		out.WriteString("\n")
	}
}

// writeFolded writes Markdown that is hidden until its summary is clicked.
func writeFolded(out *bytes.Buffer, summary string, writeBody func(*bytes.Buffer)) {
	fmt.Fprintf(out, "<details><summary>%s</summary>\n\n", escape.HTML(summary))
	writeBody(out)
	out.WriteString("</details>\n\n")
}

func writeTitle(out *bytes.Buffer, title string) {
	if title != "" {
		out.WriteString(escape.Printable(title) + "\n\n")
	}
}

// writeWrapped writes a paragraph for the terminal. Lines after the first are indented.
func writeWrapped(out *bytes.Buffer, paragraph string) {
	const indent = "  "
	column := 0
	for i, word := range strings.Split(escape.Printable(paragraph), " ") {
		width := uniseg.StringWidth(word)
		if i > 0 && column+1+width > table.TerminalWidth {
			out.WriteString("\n" + indent)
			column = len(indent)
		} else if i > 0 {
			out.WriteString(" ")
			column++
		}
		out.WriteString(word)
		column += width
	}
	out.WriteString("\n")
}

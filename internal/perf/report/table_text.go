package report

import (
	"bytes"
	"strings"

	"github.com/rivo/uniseg"
)

// terminalWidth is the most columns that a line takes, where names allow.
const terminalWidth = 100

const columnGap = "  "

func (t *table) columnWidths() []int {
	widths := make([]int, len(t.head))
	for _, row := range t.headAndRows() {
		for column, c := range row {
			// One very long name must not pad every other line to its length.
			widths[column] = max(widths[column], min(textWidth(c), terminalWidth))
		}
	}
	if t.hanging {
		widths[0] = max(0, min(widths[0], terminalWidth-len(columnGap)-lineWidth(widths[1:])))
	}
	return widths
}

func textWidth(c cell) int { return uniseg.StringWidth(Printable(c.String())) }

func lineWidth(widths []int) int {
	total := -len(columnGap)
	for _, width := range widths {
		total += width + len(columnGap)
	}
	return total
}

func (t *table) fitsTerminal() bool { return lineWidth(t.columnWidths()) <= terminalWidth }

func (t *table) writeText(out *bytes.Buffer) {
	widths := t.columnWidths()
	for _, row := range t.headAndRows() {
		var line strings.Builder
		for column, c := range row {
			if t.hanging && column == 0 && textWidth(c) > widths[0] {
				out.WriteString(Printable(c.String()) + "\n")
				c = cell{}
			}
			text, padding := Printable(c.String()), strings.Repeat(" ", max(0, widths[column]-textWidth(c)))
			if t.head[column].left {
				line.WriteString(text + padding + columnGap)
			} else {
				line.WriteString(padding + text + columnGap)
			}
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}

func writeTitle(out *bytes.Buffer, title string) {
	if title != "" {
		out.WriteString(Printable(title) + "\n\n")
	}
}

// writeWrapped writes a paragraph for the terminal. Lines after the first are indented.
func writeWrapped(out *bytes.Buffer, paragraph string) {
	const indent = "  "
	column := 0
	for i, word := range strings.Split(Printable(paragraph), " ") {
		width := uniseg.StringWidth(word)
		if i > 0 && column+1+width > terminalWidth {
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

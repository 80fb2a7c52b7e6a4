package table

import (
	"bytes"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/algolab/algolab/internal/perf/render/escape"
)

// TerminalWidth is the most columns that a line takes, where names allow.
const TerminalWidth = 100

const columnGap = "  "

func (t *Table) columnWidths() []int {
	widths := make([]int, len(t.Head))
	for _, row := range t.headAndRows() {
		for column, c := range row {
			// One very long name must not pad every other line to its length.
			widths[column] = max(widths[column], min(textWidth(c), TerminalWidth))
		}
	}
	if t.Hanging {
		widths[0] = max(0, min(widths[0], TerminalWidth-len(columnGap)-lineWidth(widths[1:])))
	}
	return widths
}

func textWidth(c Cell) int { return uniseg.StringWidth(escape.Printable(c.String())) }

func lineWidth(widths []int) int {
	total := -len(columnGap)
	for _, width := range widths {
		total += width + len(columnGap)
	}
	return total
}

// FitsTerminal reports whether no line is wider than [TerminalWidth].
func (t *Table) FitsTerminal() bool { return lineWidth(t.columnWidths()) <= TerminalWidth }

// WriteText writes the table for a terminal.
func (t *Table) WriteText(out *bytes.Buffer) {
	widths := t.columnWidths()
	for _, row := range t.headAndRows() {
		var line strings.Builder
		for column, c := range row {
			if t.Hanging && column == 0 && textWidth(c) > widths[0] {
				out.WriteString(escape.Printable(c.String()) + "\n")
				c = Cell{}
			}
			text, padding := escape.Printable(c.String()), strings.Repeat(" ", max(0, widths[column]-textWidth(c)))
			if t.Head[column].Left {
				line.WriteString(text + padding + columnGap)
			} else {
				line.WriteString(padding + text + columnGap)
			}
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}

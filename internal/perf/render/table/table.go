// Package table lays a table out once, for the terminal, Markdown and HTML.
package table

import (
	"bytes"
	"html/template"
	"slices"

	"github.com/algolab/algolab/internal/perf/render/escape"
)

// A Table holds plain text, which each format escapes in its own way.
type Table struct {
	Head []Cell
	Rows [][]Cell
	// Hanging gives a first cell a line of its own if it would make the table too wide for the terminal.
	Hanging bool
}

// A Cell is one entry of a table.
type Cell struct {
	Text   string
	Detail string // follows the text, in smaller type; never holds a user's words
	Folded string // in HTML, shown when the text is clicked
	// Keywords are not shown. In HTML, a filter finds the row by them.
	Keywords string
	Tone     Tone
	Marker   template.HTML // in HTML, stands before the text
	Markup   template.HTML // in HTML, stands in place of the text
	Ours     bool          // the text is figures that we wrote, which Markdown need not escape
	Left     bool          // in the head: the column holds words, not figures
}

// A Tone is a cell's emphasis, and its class in the style sheet.
type Tone string

// The tones.
const (
	Best   Tone = "best"
	Behind Tone = "behind"
	Far    Tone = "far"
	Worse  Tone = "worse"
)

// WordColumns returns the heads of columns that align left.
func WordColumns(titles ...string) (head []Cell) {
	for _, title := range titles {
		head = append(head, Cell{Text: title, Left: true})
	}
	return head
}

// FigureColumns returns the heads of columns that align right.
func FigureColumns(titles ...string) (head []Cell) {
	for _, title := range titles {
		head = append(head, Cell{Text: title})
	}
	return head
}

// Add appends a row, which has a cell for each column.
func (t *Table) Add(row ...Cell) { t.Rows = append(t.Rows, row) }

func (t *Table) headAndRows() [][]Cell { return append([][]Cell{t.Head}, t.Rows...) }

// DropEmptyColumns removes each column that no row has anything in, and returns t.
func (t *Table) DropEmptyColumns() *Table {
	for column := len(t.Head) - 1; column >= 0; column-- {
		if !slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[column].String() != "" }) {
			t.DropColumn(column)
		}
	}
	return t
}

// DropColumn removes a column.
func (t *Table) DropColumn(column int) {
	t.Head = slices.Delete(t.Head, column, column+1)
	for i, row := range t.Rows {
		t.Rows[i] = slices.Delete(row, column, column+1)
	}
}

func (c Cell) String() string {
	if c.Text == "" || c.Detail == "" {
		return c.Text + c.Detail
	}
	return c.Text + " " + c.Detail
}

// WriteMarkdown writes the table and an empty line.
func (t *Table) WriteMarkdown(out *bytes.Buffer) {
	writeMarkdownRow(out, t.Head)
	for _, c := range t.Head {
		if c.Left {
			out.WriteString("|---")
		} else {
			out.WriteString("|--:")
		}
	}
	out.WriteString("|\n")
	for _, row := range t.Rows {
		writeMarkdownRow(out, row)
	}
	out.WriteString("\n")
}

func writeMarkdownRow(out *bytes.Buffer, row []Cell) {
	for _, c := range row {
		if !c.Ours {
			c.Text = escape.Markdown(c.Text)
		}
		if c.Text != "" && (c.Tone == Best || c.Tone == Worse) {
			c.Text = "**" + c.Text + "**"
		}
		out.WriteString("| " + c.String() + " ")
	}
	out.WriteString("|\n")
}

// HTML is written without a template, which would take seconds on a large table.
func (t *Table) HTML() template.HTML {
	var out bytes.Buffer
	out.WriteString(`<div class="scroll" tabindex="0"><table><thead><tr>`)
	for _, c := range t.Head {
		c.writeHTML(&out, "th", c.Left)
	}
	out.WriteString("</tr></thead><tbody>\n")
	for _, row := range t.Rows {
		out.WriteString("<tr>")
		for column, c := range row {
			c.writeHTML(&out, "td", t.Head[column].Left)
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("</tbody></table></div>")
	return template.HTML(out.String())
}

func (c Cell) writeHTML(out *bytes.Buffer, element string, left bool) {
	write := func(pieces ...string) {
		for _, piece := range pieces {
			out.WriteString(piece)
		}
	}
	write("<", element)
	switch {
	case left && c.Tone != "":
		write(` class="words `, string(c.Tone), `"`)
	case left:
		write(` class="words"`)
	case c.Tone != "":
		write(` class="`, string(c.Tone), `"`)
	}
	if c.Keywords != "" {
		write(` data-keywords="`, escape.HTML(c.Keywords), `"`)
	}
	write(">")
	write(string(c.Marker))
	switch {
	case c.Markup != "":
		write(string(c.Markup))
	case c.Folded == "":
		write(escape.HTML(c.Text))
	default:
		write("<details><summary>", escape.HTML(c.Text), "</summary>", escape.HTML(c.Folded), "</details>")
	}
	if c.Detail != "" {
		write(" <small>", escape.HTML(c.Detail), "</small>")
	}
	write("</", element, ">")
}

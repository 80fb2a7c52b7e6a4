package report

import (
	"bytes"
	"fmt"
	"html/template"
	"slices"
)

// A table is laid out once, for the terminal, Markdown and HTML. It holds plain
// text, which each of the three escapes in its own way.
type table struct {
	head []cell
	rows [][]cell
	// hanging gives a first cell a line of its own if it would make the table too wide for the terminal.
	hanging bool
}

type cell struct {
	text   string
	detail string // follows the text, in smaller type; never holds a user's words
	folded string // in HTML, shown when the text is clicked
	tone   tone
	marker style // in HTML, drawn before the text
	ours   bool  // the text is figures that we wrote, which Markdown need not escape
	left   bool  // in the head: the column holds words, not figures
}

// A tone is a cell's emphasis, and its class in the style sheet.
type tone string

const (
	toneBest   tone = "best"
	toneBehind tone = "behind"
	toneFar    tone = "far"
	toneWorse  tone = "worse"
)

// wordColumns and figureColumns return the heads of columns that align left and right.
func wordColumns(titles ...string) (head []cell) {
	for _, title := range titles {
		head = append(head, cell{text: title, left: true})
	}
	return head
}

func figureColumns(titles ...string) (head []cell) {
	for _, title := range titles {
		head = append(head, cell{text: title})
	}
	return head
}

func (t *table) add(row ...cell) { t.rows = append(t.rows, row) }

func (t *table) headAndRows() [][]cell { return append([][]cell{t.head}, t.rows...) }

// dropEmptyColumns removes each column that no row has anything in, and returns t.
func (t *table) dropEmptyColumns() *table {
	for column := len(t.head) - 1; column >= 0; column-- {
		if !slices.ContainsFunc(t.rows, func(row []cell) bool { return row[column].String() != "" }) {
			t.dropColumn(column)
		}
	}
	return t
}

func (t *table) dropColumn(column int) {
	t.head = slices.Delete(t.head, column, column+1)
	for i, row := range t.rows {
		t.rows[i] = slices.Delete(row, column, column+1)
	}
}

func (c cell) String() string {
	if c.text == "" || c.detail == "" {
		return c.text + c.detail
	}
	return c.text + " " + c.detail
}

func (t *table) writeMarkdown(out *bytes.Buffer) {
	writeMarkdownRow(out, t.head)
	for _, c := range t.head {
		if c.left {
			out.WriteString("|---")
		} else {
			out.WriteString("|--:")
		}
	}
	out.WriteString("|\n")
	for _, row := range t.rows {
		writeMarkdownRow(out, row)
	}
	out.WriteString("\n")
}

func writeMarkdownRow(out *bytes.Buffer, row []cell) {
	for _, c := range row {
		if !c.ours {
			c.text = escapeMarkdown(c.text)
		}
		if c.text != "" && (c.tone == toneBest || c.tone == toneWorse) {
			c.text = "**" + c.text + "**"
		}
		out.WriteString("| " + c.String() + " ")
	}
	out.WriteString("|\n")
}

// writeList writes the items that are not empty as a Markdown list.
func writeList(out *bytes.Buffer, items []string) {
	start := out.Len()
	for _, item := range items {
		if item != "" {
			out.WriteString("- " + escapeMarkdown(item) + "\n")
		}
	}
	if out.Len() > start {
		out.WriteString("\n")
	}
}

// writeFolded writes Markdown that is hidden until its summary is clicked.
func writeFolded(out *bytes.Buffer, summary string, writeBody func(*bytes.Buffer)) {
	fmt.Fprintf(out, "<details><summary>%s</summary>\n\n", escapeHTML(summary))
	writeBody(out)
	out.WriteString("</details>\n\n")
}

// HTML is written without a template, which would take seconds on a large table.
func (t *table) HTML() template.HTML {
	var out bytes.Buffer
	out.WriteString(`<div class="scroll" tabindex="0"><table><thead><tr>`)
	for _, c := range t.head {
		c.writeHTML(&out, "th", c.left)
	}
	out.WriteString("</tr></thead><tbody>\n")
	for _, row := range t.rows {
		out.WriteString("<tr>")
		for column, c := range row {
			c.writeHTML(&out, "td", t.head[column].left)
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("</tbody></table></div>")
	return template.HTML(out.String())
}

func (c cell) writeHTML(out *bytes.Buffer, element string, left bool) {
	write := func(pieces ...string) {
		for _, piece := range pieces {
			out.WriteString(piece)
		}
	}
	switch {
	case left && c.tone != "":
		write("<", element, ` class="words `, string(c.tone), `">`)
	case left:
		write("<", element, ` class="words">`)
	case c.tone != "":
		write("<", element, ` class="`, string(c.tone), `">`)
	default:
		write("<", element, ">")
	}
	write(string(c.marker.Marker()))
	if c.folded == "" {
		write(escapeHTML(c.text))
	} else {
		write("<details><summary>", escapeHTML(c.text), "</summary>", escapeHTML(c.folded), "</details>")
	}
	if c.detail != "" {
		write(" <small>", escapeHTML(c.detail), "</small>")
	}
	write("</", element, ">")
}

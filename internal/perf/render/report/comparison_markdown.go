package report

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/escape"
)

const (
	// maxMarkdownBytes keeps a comment short enough to be read, however many benchmarks there are.
	maxMarkdownBytes = 9500
	// maxMarkdownText cuts a message that would fill the comment by itself.
	maxMarkdownText = 400
)

// Markdown returns a comment for a pull request: the verdict, then the rows that matter, with the rest folded.
// Where that would be long, the folded lists are cut first, and then the others.
func (c Comparison) Markdown() []byte {
	if whole := c.markdown(math.MaxInt, math.MaxInt); len(whole) <= maxMarkdownBytes {
		return whole
	}
	shown := max(len(c.Rows), len(c.Warnings), len(c.records(results.Chosen)), len(c.Failures), 1)
	folded := shown
	for {
		comment := c.markdown(shown, folded)
		switch {
		case len(comment) <= maxMarkdownBytes || shown == 1:
			return comment
		case folded > 0:
			folded /= 2
		default:
			shown = max(1, shown*3/4)
		}
	}
}

// markdown puts at most so many items in each list.
func (c Comparison) markdown(shown, folded int) []byte {
	var out bytes.Buffer
	outcome, reason := c.Outcome()
	fmt.Fprintf(&out, "**%s:** %s\n\n", outcome, escape.Markdown(shortened(reason)))
	var changed, rest []*verdict.Row
	for _, row := range c.worstFirst() {
		settledNothing := row.Verdict == verdict.Same || row.Verdict == verdict.NotWorse || row.Verdict == verdict.Unsure && !(row.Gated && row.Unjudged)
		if settledNothing {
			rest = append(rest, row)
		} else {
			changed = append(changed, row)
		}
	}
	c.writeMarkdownRows(&out, changed, shown)
	explained := slices.DeleteFunc(c.explained(), func(e explainedChange) bool { return len(e.sentences()) == 0 })
	const rowsPerExplanation = 4 // which take about as much room
	for _, e := range explained[:min(len(explained), 1+shown/rowsPerExplanation)] {
		fmt.Fprintf(&out, "**%s**\n\n", escape.Markdown(shortened(e.Headline)))
		c.writeLinkedList(&out, cut(e.sentences(), shown))
	}
	writeList(&out, slices.Concat(cut(c.failureLines(), shown), cut(c.unreached(), shown), cut(c.warnings(), shown)))
	c.writeLinkedList(&out, slices.Concat(cut(c.uncovered(), 1), c.unaffected()))
	if len(rest) > 0 {
		writeFolded(&out, countVerdicts(rest), func(out *bytes.Buffer) { c.writeMarkdownRows(out, rest, folded) })
	}
	if about := slices.Concat(cut(c.choices(), max(folded, 1)), cut(c.methods(), shown)); len(about) > 0 {
		writeFolded(&out, "What was measured, and how", func(out *bytes.Buffer) { writeList(out, about) })
	}
	writeList(&out, slices.Concat([]string{shortened(c.Title)}, cut(c.Notes, max(shown, 2))))
	if c.Review != nil {
		fmt.Fprintf(&out, "<!-- %s -->\n", c.Review.Marker)
	}
	return out.Bytes()
}

var placeInText = regexp.MustCompile(`(the old )?([^\s(),]+):(\d+)`)

// writeLinkedList links each file:line that belongs to the new side.
func (c Comparison) writeLinkedList(out *bytes.Buffer, items []string) {
	writeEscapedList(out, items, func(item string) string {
		var text strings.Builder
		done := 0
		for _, at := range placeInText.FindAllStringSubmatchIndex(item, -1) {
			isOld, file, line := at[2] >= 0, item[at[4]:at[5]], item[at[6]:at[7]]
			if !isOld && c.Review != nil && c.Review.Link(file) != "" {
				fmt.Fprintf(&text, "%s[%s](%s#L%s)", escape.Markdown(item[done:at[0]]), escape.Markdown(item[at[0]:at[1]]), c.Review.Link(file), line)
				done = at[1]
			}
		}
		return text.String() + escape.Markdown(item[done:])
	})
}

func (c Comparison) writeMarkdownRows(out *bytes.Buffer, rows []*verdict.Row, most int) {
	if kept := rows[:min(len(rows), most)]; len(kept) > 0 {
		t := comparisonTable(kept, c.hasSeveralPackages(), true)
		for _, row := range t.Rows {
			for i := range row {
				row[i].Text = shortened(row[i].Text)
			}
		}
		t.WriteMarkdown(out)
	}
	if len(rows) > most {
		fmt.Fprintf(out, "Only in the full report: %s.\n\n", countVerdicts(rows[most:]))
	}
}

func cut(lines []string, most int) (kept []string) {
	for _, line := range lines[:min(len(lines), most)] {
		kept = append(kept, shortened(line))
	}
	if len(lines) > most {
		kept = append(kept, fmt.Sprintf("and %d more", len(lines)-most))
	}
	return kept
}

func shortened(text string) string {
	if short := fmt.Sprintf("%.*s", maxMarkdownText, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

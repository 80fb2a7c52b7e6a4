package report

import (
	"bytes"
	"fmt"
	"text/tabwriter"

	"github.com/algolab/algolab/internal/perf/units"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// ComparisonText returns a comparison for a terminal.
func ComparisonText(c *verdict.Comparison) []byte {
	var out bytes.Buffer
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "benchmark\tunit\told\tnew\tchange\tverdict")
	for _, row := range c.Rows {
		change := ""
		if row.Change != nil {
			percent := func(x float64) string { return fmt.Sprintf("%+.1f%%", 100*x) }
			change = percent(row.Change.Value) + " " + interval(*row.Change, percent)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", row.Name, row.Unit, optional(row.Old), optional(row.New), change, row.Verdict, row.Note)
	}
	table.Flush()
	outcome, reason := c.Outcome()
	fmt.Fprintf(&out, "%s: %s\n", outcome, reason)
	return out.Bytes()
}

func optional(value *float64) string {
	if value == nil {
		return "-"
	}
	return units.Number(*value)
}

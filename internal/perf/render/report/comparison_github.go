package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/escape"
)

// maxAnnotations of each level is as many as GitHub shows for one step.
const maxAnnotations = 10

// Annotations returns workflow commands, with which GitHub Actions marks the lines that are to blame.
func (c Comparison) Annotations() []byte {
	var out bytes.Buffer
	written := map[string]int{}
	write := func(level, file string, line int, title, message string) {
		if written[level]++; written[level] > maxAnnotations {
			return
		}
		place := ""
		if file != "" {
			place = fmt.Sprintf("file=%s,line=%d,", escapeProperty(file), line)
		}
		fmt.Fprintf(&out, "::%s %stitle=%s::%s\n", level, place, escapeProperty(title), escapeMessage(message))
	}
	for _, e := range c.explained() {
		if e.Rows[0].Verdict != verdict.Worse {
			continue
		}
		level := "warning"
		if slices.ContainsFunc(e.Rows, func(row *verdict.Row) bool { return row.Gated && row.Accepted == "" }) {
			level = "error"
		}
		var guilty verdict.Cause
		if i := slices.IndexFunc(e.Causes, func(cause verdict.Cause) bool { return cause.InRepository }); i >= 0 {
			guilty = e.Causes[i]
		}
		e.unsaid, e.saidFor, e.sharedWith = e.Causes, "", nil // each annotation is read alone
		write(level, guilty.File, guilty.Line, e.Headline, strings.Join(append([]string{e.Headline + "."}, e.sentences()...), " "))
	}
	switch outcome, reason := c.Outcome(); outcome {
	case verdict.NotJudged:
		write("error", "", 0, string(outcome), reason)
	case verdict.Inconclusive:
		write("warning", "", 0, string(outcome), reason)
	}
	// A check that passes is seldom opened, so what it passed over must show from outside.
	for _, warning := range c.warnings() {
		write("warning", "", 0, "lab review", warning)
	}
	for _, f := range c.uncoveredFunctions() {
		write("notice", f.File, f.Line, "No benchmark", f.Name+" changed, and no benchmark runs it.")
	}
	return out.Bytes()
}

// escapeMessage leaves no line break, after which text would be a command of its own.
func escapeMessage(text string) string {
	return strings.ReplaceAll(escape.Printable(shortened(text)), "%", "%25")
}

func escapeProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeMessage(text))
}

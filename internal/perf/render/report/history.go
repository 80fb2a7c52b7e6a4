package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/render/table"
)

// A History presents benchmarks over a run of commits.
type History struct {
	*verdict.History
	// Title says what was measured. It is the text's first line, unless it is empty.
	Title string
}

// shortHash abbreviates a full hash, and leaves a tag or any other name whole.
func shortHash(hash string) string {
	const length = 8
	if len(hash) > length && strings.Trim(hash, "0123456789abcdef") == "" {
		return hash[:length]
	}
	return hash
}

func describeCommit(c verdict.Commit) string {
	return strings.TrimSpace(shortHash(c.Hash) + " " + c.Subject)
}

// place names the commit that made a step, or the range that holds it.
func (h History) place(step *verdict.Step) string {
	suspects := h.Commits[step.From+1 : step.To+1]
	if len(suspects) == 1 {
		return describeCommit(suspects[0])
	}
	text := fmt.Sprintf("%s..%s (%s)", shortHash(h.Commits[step.From].Hash), shortHash(h.Commits[step.To].Hash), counted(len(suspects), "commit"))
	if len(suspects) > maxListed {
		return text
	}
	var described []string
	for _, commit := range suspects {
		described = append(described, describeCommit(commit))
	}
	return text + ": " + strings.Join(described, "; ")
}

func (h History) steps() (steps []*verdict.Step) {
	for _, series := range h.Series {
		steps = append(steps, series.Steps...)
	}
	slices.SortStableFunc(steps, func(a, b *verdict.Step) int { return a.To - b.To })
	return steps
}

func (h History) hasSeveralPackages() bool {
	return slices.ContainsFunc(h.Series, func(t *verdict.Series) bool { return t.Package != h.Series[0].Package })
}

// A culprit is a commit, or a range of them, with the steps that were found there.
type culprit struct {
	Place           string
	Table           *table.Table
	Notes, Commands []string
}

func (h History) culprits() (all []culprit) {
	var places ordered.Map[string, []*verdict.Step]
	for _, step := range h.steps() {
		ordered.Append(&places, h.place(step), step)
	}
	withPackage := h.hasSeveralPackages()
	for _, place := range places.Keys {
		var rows []*verdict.Row
		var notes, commands []string
		for _, step := range places.Get(place) {
			rows = append(rows, step.Row)
			if step.Note != "" {
				notes = append(notes, step.Note)
			}
			if step.Command != "" {
				commands = append(commands, step.Command)
			}
		}
		all = append(all, culprit{place, comparisonTable(rows, withPackage, false), ordered.Distinct(notes), ordered.Distinct(commands)})
	}
	return all
}

// summary says what was found, and how much was looked at.
func (h History) summary() string {
	measured := 0
	for i := range h.Commits {
		if slices.ContainsFunc(h.Series, func(t *verdict.Series) bool { return t.Values[i] != nil }) {
			measured++
		}
	}
	found := "no step found"
	if steps := len(h.steps()); steps > 0 {
		found = counted(steps, "step") + " found"
	}
	return fmt.Sprintf("%s; %d of %s measured", found, measured, counted(len(h.Commits), "commit"))
}

// remarks are the commits that were skipped, and the history's warnings and notes.
func (h History) remarks() (lines []string) {
	for _, commit := range h.Commits {
		if commit.Skipped != "" {
			lines = append(lines, "skipped "+describeCommit(commit)+": "+commit.Skipped)
		}
	}
	return slices.Concat(lines, h.warned().warnings(), h.Notes)
}

// warned lets warnings read as they do in a comparison.
func (h History) warned() Comparison {
	return Comparison{Comparison: &verdict.Comparison{Warnings: h.Warnings}}
}

// Text returns the steps for a terminal, the oldest first.
func (h History) Text() []byte {
	var out bytes.Buffer
	writeTitle(&out, h.Title)
	for _, c := range h.culprits() {
		writeWrapped(&out, c.Place)
		c.Table.WriteText(&out)
		for _, note := range c.Notes {
			writeWrapped(&out, "- "+note)
		}
		for _, command := range c.Commands {
			out.WriteString("to see why: " + escape.Printable(command) + "\n")
		}
		out.WriteString("\n")
	}
	for _, remark := range h.remarks() {
		writeWrapped(&out, "- "+remark)
	}
	out.WriteString(h.summary() + "\n")
	return out.Bytes()
}

// Markdown returns the steps, the oldest first.
func (h History) Markdown() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "**History:** %s\n\n", h.summary())
	for _, c := range h.culprits() {
		fmt.Fprintf(&out, "#### %s\n\n", escape.Markdown(c.Place))
		c.Table.WriteMarkdown(&out)
		writeList(&out, c.Notes)
		for _, command := range c.Commands {
			// Nothing within an indented block can end it.
			fmt.Fprintf(&out, "To see why:\n\n    %s\n\n", escape.Printable(command))
		}
	}
	writeList(&out, append([]string{h.Title}, h.remarks()...))
	return out.Bytes()
}

type jsonStep struct {
	jsonRow
	Commit  string `json:"commit"`
	Subject string `json:"subject,omitempty"`
	// From is the commit that it was compared with. If Range is true that is not its parent, and any after From may be the cause.
	From    string `json:"from"`
	Range   bool   `json:"range,omitempty"`
	Command string `json:"command,omitempty"`
}

func jsonSteps(h *verdict.History) []jsonStep {
	all := []jsonStep{}
	for _, step := range (History{History: h}).steps() {
		commit := h.Commits[step.To]
		j := jsonStep{newJSONRow(step.Row), commit.Hash, commit.Subject, h.Commits[step.From].Hash, step.To > step.From+1, step.Command}
		j.Note = step.Note
		all = append(all, j)
	}
	return all
}

// JSON returns the steps for programs.
func (h History) JSON() ([]byte, error) {
	type jsonSkip struct {
		Commit string `json:"commit"`
		Reason string `json:"reason"`
	}
	document := struct {
		Version  int        `json:"version"`
		Steps    []jsonStep `json:"steps"`
		Skipped  []jsonSkip `json:"skipped,omitempty"`
		Warnings []jsonNote `json:"warnings"`
		Notes    []string   `json:"notes,omitempty"`
	}{Version: jsonVersion, Steps: jsonSteps(h.History), Warnings: h.warned().jsonNotes(h.Warnings), Notes: h.Notes}
	for _, commit := range h.Commits {
		if commit.Skipped != "" {
			document.Skipped = append(document.Skipped, jsonSkip{commit.Hash, commit.Skipped})
		}
	}
	return encodeJSON(document)
}

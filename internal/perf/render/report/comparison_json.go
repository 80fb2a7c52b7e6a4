package report

import (
	"maps"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

type jsonRow struct {
	Package string            `json:"package"`
	Name    string            `json:"name"`
	Config  map[string]string `json:"config,omitempty"`
	Unit    string            `json:"unit"`
	Old     *float64          `json:"old,omitempty"`
	New     *float64          `json:"new,omitempty"`
	Change  *float64          `json:"change,omitempty"`
	Low     *float64          `json:"low,omitempty"`
	High    *float64          `json:"high,omitempty"`
	Verdict verdict.Verdict   `json:"verdict"`
	Gated   bool              `json:"gated"`
	Paired  bool              `json:"paired"`
	// Samples counts the old side's samples, and the new side's.
	Samples [2]int `json:"samples"`
	Note    string `json:"note,omitempty"`
	Method  string `json:"method,omitempty"`
	// Threshold is the row's own, which a policy may set.
	Threshold float64         `json:"threshold"`
	Accepted  string          `json:"accepted,omitempty"`
	Causes    []verdict.Cause `json:"causes,omitempty"`
	Advice    string          `json:"advice,omitempty"`
}

func newJSONRow(row *verdict.Row) jsonRow {
	j := jsonRow{
		Package: row.Package, Name: row.Name, Config: maps.Collect(row.Config.All()), Unit: row.Unit,
		Old: row.Old, New: row.New, Verdict: row.Verdict, Gated: row.Gated, Note: row.Note, Method: row.Method,
		Paired: row.Samples.Paired, Samples: [2]int{len(row.Samples.Base), len(row.Samples.Other)},
		Threshold: row.Threshold, Accepted: row.Accepted, Causes: row.Causes, Advice: row.Advice,
	}
	if row.Change != nil {
		j.Change = &row.Change.Value
		if within := row.Change.Interval; within != nil {
			j.Low, j.High = &within.Low, &within.High
		}
	}
	return j
}

type jsonFailure struct {
	Package string `json:"package,omitempty"`
	Name    string `json:"name,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Reason  string `json:"reason"`
}

func jsonFailures(failures []results.Failure) (all []jsonFailure) {
	for _, f := range failures {
		all = append(all, jsonFailure{f.Package, f.Name, f.File, f.Line, f.Reason})
	}
	return all
}

type jsonNote struct {
	Kind    results.NoteKind `json:"kind,omitempty"`
	Package string           `json:"package,omitempty"`
	Name    string           `json:"name,omitempty"`
	Text    string           `json:"text,omitempty"`
}

func (c Comparison) jsonNotes(notes []results.Note) []jsonNote {
	all, nameOf := []jsonNote{}, c.namer()
	for _, n := range notes {
		j := jsonNote{Package: n.Package, Name: nameOf(n.ID), Text: n.Text}
		if n.Kind.IsWarning() {
			j.Kind = n.Kind
		}
		all = append(all, j)
	}
	return all
}

type jsonReview struct {
	Chosen     []jsonNote `json:"chosen"`
	Unaffected []jsonNote `json:"unaffected"`
	Uncovered  []Function `json:"uncovered"`
}

// JSON returns the rows and the outcome for programs.
func (c Comparison) JSON() ([]byte, error) {
	document := struct {
		Version int `json:"version"`
		// Outcome follows the exit code, so it is "ok" for a pass that is Inconclusive too.
		Outcome      verdict.Outcome `json:"outcome"`
		Inconclusive bool            `json:"inconclusive"`
		Reason       string          `json:"reason"`
		Threshold    float64         `json:"threshold"`
		Rows         []jsonRow       `json:"rows"`
		*jsonReview
		Unmeasured int           `json:"unmeasured,omitempty"`
		Warnings   []jsonNote    `json:"warnings"`
		Failures   []jsonFailure `json:"failures,omitempty"`
		Notes      []string      `json:"notes,omitempty"`
	}{
		Version: jsonVersion, Threshold: c.Gate.Threshold, Rows: []jsonRow{},
		Unmeasured: len(c.Unmeasured), Warnings: c.jsonNotes(c.Warnings), Failures: jsonFailures(c.Failures), Notes: c.Notes,
	}
	document.Outcome, document.Reason = c.Outcome()
	if document.Outcome == verdict.Inconclusive {
		document.Outcome, document.Inconclusive = verdict.Passed, true
	}
	if c.Review != nil {
		document.jsonReview = &jsonReview{c.jsonNotes(c.records(results.Chosen)), c.jsonNotes(c.records(results.Unaffected)), append([]Function{}, c.uncoveredFunctions()...)}
	}
	for _, row := range c.Rows {
		document.Rows = append(document.Rows, newJSONRow(row))
	}
	return encodeJSON(document)
}

package report

import (
	"maps"

	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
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
	// Samples counts those of the old side and the new.
	Samples [2]int `json:"samples"`
	Note    string `json:"note,omitempty"`
	Method  string `json:"method,omitempty"`
}

func newJSONRow(row *verdict.Row) jsonRow {
	j := jsonRow{
		Package: row.Package, Name: row.Name, Config: maps.Collect(row.Config.All()), Unit: row.Unit,
		Old: row.Old, New: row.New, Verdict: row.Verdict, Gated: row.Gated, Note: row.Note, Method: row.Method,
		Paired: row.Samples.Paired, Samples: [2]int{len(row.Samples.Base), len(row.Samples.Other)},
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

// JSON returns the rows and the outcome for programs.
func (c Comparison) JSON() ([]byte, error) {
	document := struct {
		Version   int             `json:"version"`
		Outcome   verdict.Outcome `json:"outcome"`
		Reason    string          `json:"reason"`
		Threshold float64         `json:"threshold"`
		Rows      []jsonRow       `json:"rows"`
		Failures  []jsonFailure   `json:"failures,omitempty"`
		Notes     []string        `json:"notes,omitempty"`
	}{Version: jsonVersion, Threshold: c.Gate.Threshold, Rows: []jsonRow{}, Failures: jsonFailures(c.Failures), Notes: c.Notes}
	document.Outcome, document.Reason = c.Outcome()
	for _, row := range c.Rows {
		document.Rows = append(document.Rows, newJSONRow(row))
	}
	return encodeJSON(document)
}

package history

import (
	"fmt"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

func TestValuesAgreeWithTheConfirmedSteps(t *testing.T) {
	series := func(unit string, values ...float64) *verdict.Series {
		series := &verdict.Series{Name: "X", Unit: unit}
		for _, value := range values {
			series.Values = append(series.Values, &verdict.Estimate{Value: value})
		}
		return series
	}
	row := func(unit string, old, fresh float64) *verdict.Row {
		return &verdict.Row{Unit: unit, Old: &old, New: &fresh}
	}
	times, rates, allocs := series("ns/op", 43, 43, 137, 137, 90), series("MB/s", 9, 9, 3, 3, 3), series("allocs/op", 0, 0, 2, 2, 2)
	times.Steps = []*verdict.Step{
		{Row: row("ns/op", 200, 100), From: 3, To: 4},
		{Row: row("ns/op", 30, 180), From: 1, To: 2, Ungated: []*verdict.Row{row("MB/s", 12, 2)}},
	}
	allocs.Steps = []*verdict.Step{{Row: row("allocs/op", 0, 2), From: 1, To: 2, Ungated: times.Steps[1].Ungated}}
	fitValuesToSteps(&verdict.History{Series: []*verdict.Series{times, rates, allocs}})
	for series, want := range map[*verdict.Series]string{times: "[30 30 180 180 90]", rates: "[12 12 2 2 2]", allocs: "[0 0 2 2 2]"} {
		var values []float64
		for _, e := range series.Values {
			values = append(values, e.Value)
		}
		if got := fmt.Sprintf("%.4g", values); got != want {
			t.Errorf("%s: got %s, want %s", series.Unit, got, want)
		}
	}
}

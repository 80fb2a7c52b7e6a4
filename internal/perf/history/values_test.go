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

func TestAStepAndItsChartHaveOneSetOfFigures(t *testing.T) {
	rough := func(value float64) *verdict.Estimate {
		return &verdict.Estimate{Value: value, Interval: &verdict.Interval{Low: value - 1, High: value + 1}}
	}
	step := func(from int, old, fresh float64) *verdict.Step {
		change := fresh/old - 1
		return &verdict.Step{From: from, To: from + 1, Row: &verdict.Row{Unit: "ns/op", Old: &old, New: &fresh,
			Change: &verdict.Estimate{Value: change, Interval: &verdict.Interval{Low: change - 0.1, High: change + 0.1}}}}
	}
	series := &verdict.Series{Unit: "ns/op", Values: []*verdict.Estimate{rough(90), rough(210), rough(99)}, Steps: []*verdict.Step{step(0, 100, 200), step(1, 300, 150)}}
	fitValuesToSteps(&verdict.History{Series: []*verdict.Series{series}})
	got := fmt.Sprintf("%v %.4g %.4g %.4g→%.4g", series.Values[0].Interval, *series.Values[1].Interval, *series.Values[2].Interval, *series.Steps[1].Old, *series.Steps[1].New)
	if want := "<nil> {190 210} {80 120} 200→100"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

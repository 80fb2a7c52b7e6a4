package main

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/report"
	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// gateFlags returns the flags that say what counts as a regression.
func gateFlags(defaultUnits ...string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "threshold", Value: "5%", Usage: "ignore changes of up to `PERCENT`"},
		&cli.StringFlag{Name: "units", Value: strings.Join(defaultUnits, ","), Usage: "the `LIST` of units that can fail the gate, or all"},
	}
}

func parseGate(c *cli.Command) (verdict.Gate, error) {
	threshold, err := parseThreshold(c.String("threshold"))
	if err != nil {
		return verdict.Gate{}, err
	}
	units := splitList(c.String("units"))
	switch {
	case len(units) == 0:
		return verdict.Gate{}, command.Usagef("-units takes a list such as ns/op,allocs/op, or all")
	case slices.Contains(units, "all"):
		units = nil
	}
	// benchstat's spellings of go test's units.
	for i, unit := range units {
		switch unit {
		case "sec/op":
			units[i] = results.Time
		case "B/s":
			units[i] = results.Throughput
		}
	}
	return verdict.Gate{Threshold: threshold, Units: units}, nil
}

func splitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// parseThreshold takes 5% or 5. It refuses 0.05, which could be a fraction or a percentage.
func parseThreshold(text string) (float64, error) {
	number, marked := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if err != nil || !(percent >= 0) || math.IsInf(percent, 0) || !marked && 0 < percent && percent < 1 {
		return 0, command.Usagef("-threshold takes a percentage such as 5%%, not %q", text)
	}
	return percent / 100, nil
}

// gateError returns nil for a comparison that passed, and else an error with its exit code.
func gateError(c *verdict.Comparison) error {
	outcome, reason := c.Outcome()
	switch outcome {
	case verdict.Passed:
		return nil
	case verdict.Regressed:
		return command.WithCode(command.Failure, errors.New("regression: "+report.Printable(reason)))
	}
	return command.WithCode(command.CannotJudge, errors.New(report.Printable(reason)))
}

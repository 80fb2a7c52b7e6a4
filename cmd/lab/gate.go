package main

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/escape"
)

// gateFlags returns the flags that say what counts as a regression.
func gateFlags(defaultUnits ...string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "threshold", Value: "5%", Usage: "ignore changes of up to `PERCENT`"},
		&cli.StringFlag{Name: "units", Value: strings.Join(defaultUnits, ","), Usage: "the `LIST` of units that can fail the gate, or all; naming stmts/op counts statements"},
	}
}

// usualUnits are gated where the lab measures both sides itself.
var usualUnits = []string{results.Time, results.Bytes, results.Allocs}

func parseGate(c *cli.Command) (verdict.Gate, error) {
	threshold, err := policy.ParseThreshold(c.String("threshold"))
	if err != nil {
		return verdict.Gate{}, command.Usagef("-threshold %w", err)
	}
	units := policy.ParseUnits([]string{c.String("units")})
	if units != nil && len(units) == 0 {
		return verdict.Gate{}, command.Usagef("-units takes a list such as ns/op,allocs/op, or all")
	}
	return verdict.Gate{Threshold: threshold, Units: units}, nil
}

func splitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// gateError returns nil for a comparison that passed, and else an error with its exit code.
func gateError(outcome verdict.Outcome, reason string) error {
	switch outcome {
	case verdict.Passed, verdict.Inconclusive:
		return nil
	case verdict.Regressed:
		return command.WithCode(command.Failure, errors.New("regression: "+escape.Printable(reason)))
	}
	return command.WithCode(command.CannotJudge, errors.New(escape.Printable(reason)))
}

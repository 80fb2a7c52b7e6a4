package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/gate"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name: "compare", Usage: "fail if new results are significantly slower than old ones", ArgsUsage: "OLD NEW",
		Description: "Example: lab compare -threshold 10% old.txt new.txt",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "threshold", Value: "5%", Usage: "ignore slowdowns of up to `PERCENT`"}},
		Action:      compare,
	}
}

// parseThreshold takes 5% or 5. It refuses 0.05, which could be a fraction or a percentage.
func parseThreshold(text string) (float64, error) {
	number, marked := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if err != nil || !(percent >= 0) || math.IsInf(percent, 0) || !marked && 0 < percent && percent < 1 {
		return 0, command.Usagef("-threshold takes a percentage such as 5%%, not %q", text)
	}
	return percent / 100, nil
}

func compare(_ context.Context, c *cli.Command) error {
	files, err := cmdline.Arguments(c, 2, 2)
	if err != nil {
		return err
	}
	threshold, err := parseThreshold(c.String("threshold"))
	if err != nil {
		return err
	}
	before, err := readResults(files[:1])
	if err != nil {
		return err
	}
	after, err := readResults(files[1:])
	if err != nil {
		return err
	}
	comparison, cannotJudge := gate.Compare(before, after, threshold)
	warn(comparison.Warnings)
	if err := cmp.Or(comparison.Write(os.Stdout), cannotJudge); err != nil {
		return err
	}
	if slower := comparison.Slowdowns(); slower > 0 {
		return command.WithCode(command.Failure, fmt.Errorf("regression: %d of %d benchmarks slowed by more than %.4g%%", slower, len(comparison.Rows), 100*threshold))
	}
	_, err = fmt.Printf("ok: none of %d benchmarks slowed significantly by more than %.4g%%\n", len(comparison.Rows), 100*threshold)
	return err
}

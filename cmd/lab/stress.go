package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/contest"
)

const (
	// shrinkTime is how long after a failure a new attempt to shrink it may start.
	shrinkTime = 5 * time.Second
	// shownInput is the length of the longest input that is printed as well as saved.
	shownInput = 1000
)

func stressCommand() *cli.Command {
	return &cli.Command{
		Name: "stress", Usage: "look for a small input on which a solution fails", ArgsUsage: "PROBLEM",
		Description: "Example: lab stress jelly -exec 'python3 mine.py'",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "exec", Usage: "test `COMMAND`, which reads standard input", DefaultText: "every built-in implementation"},
			&cli.BoolFlag{Name: "strict", Usage: "also require the judge's exact spacing in the answer", HideDefault: true},
			&cli.IntFlag{Name: "max-n", Usage: "try sizes up to `N`", DefaultText: "the contest's largest"},
			&cli.DurationFlag{Name: "timeout", Value: 5 * time.Second, Usage: "allow `D` for each input"},
			&cli.DurationFlag{Name: "time", Value: 10 * time.Second, Usage: "search for `D`"},
			&cli.StringFlag{Name: "input", Usage: "try only `FILE`"},
			seedFlag(), outFlag(),
		},
		Action: runStress,
	}
}

func runStress(ctx context.Context, c *cli.Command) error {
	p, _, err := problemAndFiles(c, 0)
	if err != nil {
		return err
	}
	if c.Duration("timeout") <= 0 || c.Duration("time") <= 0 {
		return command.Usagef("-time and -timeout must be positive")
	}
	largest := p.Sizes.Contest
	if c.IsSet("max-n") {
		if largest = c.Int("max-n"); largest < p.Sizes.Min || largest > p.Sizes.Max {
			return command.Usagef("-max-n must be from %d to %d", p.Sizes.Min, p.Sizes.Max)
		}
	}
	test := contest.Test{Problem: p, Solvers: contest.BuiltIn(p), Strict: c.Bool("strict"), Timeout: c.Duration("timeout")}
	if c.IsSet("exec") {
		external, err := contest.Parse(c.String("exec"))
		if err != nil {
			return err
		}
		scratch, err := os.MkdirTemp("", "algolab-stress")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		test.Solvers = []contest.Solver{contest.External(c.String("exec"), external, filepath.Join(scratch, "input"))}
	}
	if c.IsSet("out") {
		if _, err := outdir.Prepare(c.String("out"), ""); err != nil {
			return err
		}
	}
	ctx = cmdline.Interruptible(ctx)
	failure, err := search(ctx, c, test, largest)
	if failure == nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "found a failure at N=%d; shrinking it\n", failure.Cases[0].Size())
	return reportFailure(c, test, test.Shrink(ctx, failure, time.Now().Add(shrinkTime)))
}

func search(ctx context.Context, c *cli.Command, test contest.Test, largest int) (failure *contest.Failure, err error) {
	if c.IsSet("input") {
		cases, err := readCases(test.Problem, c.String("input"))
		if err != nil {
			return nil, err
		}
		if len(cases) == 0 {
			return nil, fmt.Errorf("%s has no cases to try", c.String("input"))
		}
		if failure, err = test.Try(ctx, "", cases); failure == nil && err == nil {
			_, err = fmt.Println("ok: no failure on", c.String("input"))
		}
		return failure, err
	}
	files, reached, deadline := 0, 0, time.Now().Add(c.Duration("time"))
	for shape, cases := range contest.Files(test.Problem, largest, c.Uint64("seed")) {
		if failure, err = test.Try(ctx, shape, cases); failure != nil || err != nil {
			return failure, err
		}
		if files, reached = files+1, max(reached, cases[0].Size()); time.Now().After(deadline) {
			break
		}
	}
	_, err = fmt.Printf("ok: no failure on %d files, with N up to %d\n", files, reached)
	return nil, err
}

func reportFailure(c *cli.Command, test contest.Test, failure *contest.Failure) error {
	text := test.Problem.Format(failure.Cases)
	fmt.Printf("%s: %v\n", failure.Solver.Name, failure.Reason)
	if len(text) <= shownInput {
		fmt.Printf("input:\n%s", text)
	}
	// Named by its contents, a failure never takes the place of another.
	file := fmt.Sprintf("%s-%.4x.in", test.Problem.Name, sha256.Sum256(text))
	dir, err := outdir.Prepare(c.String("out"), "stress")
	if err == nil {
		err = dir.Write(file, text)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return command.WithCode(command.Failure, fmt.Errorf("the failing input could not be saved: %w", err))
	}
	repeat := append(invocation(), "stress", test.Problem.Name, "-input", dir.Path(file))
	for _, flag := range []string{"exec", "timeout", "out"} {
		if c.IsSet(flag) {
			repeat = append(repeat, "-"+flag, fmt.Sprint(c.Value(flag)))
		}
	}
	if test.Strict {
		repeat = append(repeat, "-strict")
	}
	fmt.Printf("saved: %s\nrepeat: %s\n", dir.Path(file), shellquote.Join(repeat...))
	return command.WithCode(command.Failure, fmt.Errorf("%s failed", failure.Solver.Name))
}

// invocation is how to start this command again. What go run built will be gone.
func invocation() []string {
	if strings.Contains(os.Args[0], "go-build") {
		return []string{"go", "run", "./cmd/lab"}
	}
	return []string{os.Args[0]}
}

package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/docker/go-units"
	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/contest"
	"github.com/algolab/algolab/internal/process"
)

// builtInFlag makes lab a solver, so that a built-in implementation can be limited and measured like any program.
const builtInFlag = "be-implementation"

func stressCommand() *cli.Command {
	return &cli.Command{
		Name: "stress", Usage: "look for a small input on which a solution fails", ArgsUsage: "PROBLEM",
		Description: "The statements give no limits of time or memory, so the defaults are lab's own.\n\nExample: lab stress jelly -exec mine.cpp",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "exec", Usage: "test `COMMAND`, or a source file in C, C++, Go, Rust, Java or Python", DefaultText: "every built-in implementation"},
			&cli.BoolFlag{Name: "strict", Usage: "also require the judge's exact spacing in the answer", HideDefault: true},
			&cli.BoolFlag{Name: "sanitize", Usage: "build a C or C++ source with the address and undefined-behaviour sanitizers", HideDefault: true},
			&cli.StringFlag{Name: "shape", Usage: "try only the shape `S`", DefaultText: "every shape"},
			&cli.IntFlag{Name: "min-n", Usage: "try sizes from `N`", DefaultText: "the smallest"},
			&cli.IntFlag{Name: "max-n", Usage: "try sizes up to `N`", DefaultText: "the contest's largest"},
			&cli.DurationFlag{Name: "timeout", Value: 5 * time.Second, Usage: "allow `D` of CPU time for each input"},
			&cli.StringFlag{Name: "memory", Value: "1GiB", Usage: "allow `SIZE` of memory"},
			&cli.StringFlag{Name: "stack", Usage: "give the program a stack of `SIZE`", DefaultText: "1GiB, or the most that the system allows"},
			&cli.DurationFlag{Name: "time", Value: 10 * time.Second, Usage: "search for `D`; the extreme inputs always run"},
			&cli.StringFlag{Name: "input", Usage: "try only the file or folder at `PATH`"},
			&cli.StringFlag{Name: builtInFlag, Hidden: true},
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
	if c.IsSet(builtInFlag) {
		return beImplementation(p, c.String(builtInFlag))
	}
	test := &contest.Test{Problem: p, Strict: c.Bool("strict"), Note: command.ReadOptions("lab", "").Note}
	if test.Limits, err = stressLimits(c); err != nil {
		return err
	}
	files, err := stressFiles(c, test)
	if err != nil {
		return err
	}
	if c.IsSet("out") {
		if _, err := outdir.Prepare(c.String("out"), ""); err != nil {
			return err
		}
	}
	ctx = cmdline.Interruptible(ctx)
	scratch, removeScratch, err := process.Scratch("stress")
	if err != nil {
		return err
	}
	defer removeScratch()
	test.Scratch = scratch
	if test.Solvers, err = stressSolvers(ctx, c, test); err != nil {
		return err
	}
	if test.Stopwatch, err = process.StartStopwatch(ctx); err != nil {
		return err
	}
	defer test.Stopwatch.Close()

	failure, covered, err := test.Run(ctx, files)
	if err != nil {
		return err
	}
	if failure != nil {
		return reportStressFailure(ctx, c, test, failure)
	}
	if _, err := fmt.Print(covered.Summary(c.String("input"))); err != nil || c.String("out") == "" {
		return err
	}
	return covered.Save(outdir.Dir(c.String("out")), os.Stdout)
}

func beImplementation(p *problem.Problem, name string) error {
	implementation, err := p.Implementation(name)
	if err != nil {
		return err
	}
	return p.Run(os.Stdout, os.Stdin, implementation, problem.ReadOptions{})
}

func stressLimits(c *cli.Command) (limits process.Limits, err error) {
	const leastMemory, leastStack = 1 << 20, 256 << 10
	limits = process.Limits{CPU: c.Duration("timeout"), Stack: process.DefaultStack()}
	// The clock only has to end a program that hangs, and must leave room for a busy machine.
	limits.Time = 5*limits.CPU + 2*time.Second
	if limits.CPU <= 0 || c.Duration("time") <= 0 {
		return limits, command.Usagef("-time and -timeout must be positive")
	}
	limits.Memory, err = sizeFlag(c, "memory", leastMemory)
	if err != nil || !c.IsSet("stack") {
		return limits, err
	}
	limits.Stack, err = sizeFlag(c, "stack", leastStack)
	largest := process.LargestStack()
	switch {
	case err != nil:
		return limits, err
	case largest == 0:
		return limits, command.Usagef("-stack cannot be set on this system")
	case limits.Stack > largest:
		return limits, command.Usagef("-stack can be at most %s on this system", process.FormatBytes(largest))
	}
	return limits, nil
}

// sizeFlag takes MB to mean MiB, as judges do.
func sizeFlag(c *cli.Command, flag string, least int64) (int64, error) {
	size, err := units.RAMInBytes(c.String(flag))
	if err != nil || size < least {
		return 0, command.Usagef("-%s takes a size with its unit, such as 256MiB, of at least %s; not %q", flag, process.FormatBytes(least), c.String(flag))
	}
	return size, nil
}

func stressFiles(c *cli.Command, test *contest.Test) (iter.Seq[contest.File], error) {
	search, err := stressSearch(c, test.Problem)
	if err != nil || !c.IsSet("input") {
		return search.Files(), err
	}
	if c.IsSet("shape") {
		return nil, command.Usagef("-shape is for generated inputs, and cannot go with -input")
	}
	files, err := contest.UsersFiles(test.Problem, c.String("input"), test.Note)
	return slices.Values(files), err
}

func stressSearch(c *cli.Command, p *problem.Problem) (contest.Search, error) {
	sizes := p.Sizes
	bounds := map[string]int{"min-n": sizes.Min, "max-n": sizes.Contest}
	for _, flag := range []string{"min-n", "max-n"} {
		if c.IsSet(flag) {
			bounds[flag] = c.Int(flag)
		}
		if bounds[flag] < sizes.Min || bounds[flag] > sizes.Max {
			return contest.Search{}, command.Usagef("-%s must be from %d to %d", flag, sizes.Min, sizes.Max)
		}
	}
	roundDown := func(n int) int { return n - (n-sizes.Min)%sizes.Step }
	search := contest.Search{
		Problem: p, Shape: c.String("shape"), Seed: c.Uint64("seed"), Time: c.Duration("time"),
		Smallest: roundDown(bounds["min-n"] + sizes.Step - 1), Largest: roundDown(bounds["max-n"]),
	}
	if search.Smallest > search.Largest && !c.IsSet("input") {
		return search, command.Usagef("%s has no size from -min-n %d to -max-n %d", p.Name, bounds["min-n"], bounds["max-n"])
	}
	if !c.IsSet("shape") {
		return search, nil
	}
	_, err := problem.Find("shape", search.Shape, p.Shapes, func(s problem.Shape[problem.Input]) string { return s.Name })
	return search, err
}

func stressSolvers(ctx context.Context, c *cli.Command, test *contest.Test) ([]contest.Solver, error) {
	if c.IsSet("exec") {
		solver, err := contest.NewSolver(ctx, c.String("exec"), test.Scratch, test.Limits, c.Bool("sanitize"), os.Stderr)
		return []contest.Solver{solver}, err
	}
	if c.Bool("sanitize") {
		return nil, command.Usagef("-sanitize needs a C or C++ source file, as in -exec mine.cpp")
	}
	self, err := os.Executable()
	var solvers []contest.Solver
	for _, implementation := range test.Problem.Implementations {
		program := process.Program{self, "stress", test.Problem.Name, "-" + builtInFlag, implementation.Name}
		solvers = append(solvers, contest.Solver{Name: implementation.Name, Program: program, BuiltIn: &implementation})
	}
	return solvers, err
}

func reportStressFailure(ctx context.Context, c *cli.Command, test *contest.Test, failure *contest.Failure) error {
	next := "shrinking it"
	if failure.Unsolved {
		next = "lab itself is too slow on this input to shrink it"
	}
	fmt.Fprintf(os.Stderr, "found a failure at N=%d (%s); %s\n", contest.LargestSize(failure.Cases), failure.FoundIn, next)
	failure = test.Shrink(ctx, failure, c.Int("min-n"))
	failure.Print(os.Stdout)
	var inputPath string
	dir, err := outdir.Prepare(c.String("out"), "stress")
	if err == nil {
		inputPath, err = test.Save(ctx, failure, dir, os.Stdout)
	}
	if err != nil {
		return command.WithCode(command.Failure, fmt.Errorf("the failing input could not be saved: %w", err))
	}
	repeat := append(invocation(), "stress", test.Problem.Name, "-input", inputPath)
	for _, flag := range []string{"exec", "min-n", "timeout", "memory", "stack", "out"} {
		if c.IsSet(flag) {
			repeat = append(repeat, "-"+flag, fmt.Sprint(c.Value(flag)))
		}
	}
	for _, flag := range []string{"strict", "sanitize"} {
		if c.Bool(flag) {
			repeat = append(repeat, "-"+flag)
		}
	}
	fmt.Println("repeat:", shellquote.Join(repeat...))
	return command.WithCode(command.Failure, fmt.Errorf("%s failed", failure.Solver.Name))
}

// invocation is how to start this command again. What go run built will be gone.
func invocation() []string {
	if strings.Contains(os.Args[0], "go-build") {
		return []string{"go", "run", "./cmd/lab"}
	}
	return []string{os.Args[0]}
}

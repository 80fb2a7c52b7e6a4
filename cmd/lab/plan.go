package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/contest"
	"github.com/algolab/algolab/internal/lineup"
	"github.com/algolab/algolab/internal/process"
)

// planContests turns lab bench's arguments into contests.
func planContests(ctx context.Context, c *cli.Command, scratch string) ([]*lineup.Contest, error) {
	wanted, err := lineup.NewFilter(c.String("filter"), c.Uint64("seed"))
	if err != nil {
		return nil, command.Usagef("-filter: %w", err)
	}
	contests, err := chooseWorkloads(c)
	if err != nil {
		return nil, err
	}
	guests, err := prepareGuests(ctx, c.StringSlice("exec"), contests[0].Workload.Rivals(), scratch)
	if err != nil {
		return nil, err
	}
	var solve string
	if len(guests) > 0 {
		if solve, err = findSolve(ctx, scratch); err != nil {
			return nil, err
		}
	}
	for _, contest := range contests {
		for _, rival := range contest.Workload.Rivals() {
			switch {
			case !wanted(contest.FullName(rival.Name)):
			case rival.Skip != "":
				fmt.Fprintf(os.Stderr, "skipped %s: %s\n", contest.Name(rival.Name), rival.Skip)
			case solve != "":
				contest.Rivals = append(contest.Rivals, lineup.Rival{Name: rival.Name, Program: process.Program{solve, contest.Problem, "-impl", rival.Name}})
			default:
				contest.Rivals = append(contest.Rivals, lineup.Rival{Name: rival.Name})
			}
		}
		for _, guest := range guests {
			if wanted(contest.FullName(guest.Name)) {
				contest.Rivals = append(contest.Rivals, guest)
			}
		}
	}
	example := contests[0].Name(contests[0].Workload.Rivals()[0].Name)
	contests = slices.DeleteFunc(contests, func(contest *lineup.Contest) bool { return len(contest.Rivals) == 0 })
	if len(contests) == 0 {
		return nil, command.Usagef("no case that can run matches -filter %q in the %s suite; names look like %s", c.String("filter"), c.String("suite"), example)
	}
	return contests, nil
}

// chooseWorkloads returns at least one contest, with no rivals yet.
func chooseWorkloads(c *cli.Command) (contests []*lineup.Contest, err error) {
	names := c.Args().Slice()
	if (c.IsSet("exec") || c.IsSet("input")) && len(names) != 1 {
		return nil, command.Usagef("-exec and -input take exactly one PROBLEM")
	}
	if len(names) == 0 {
		names = bench.Subjects()
	}
	for i, name := range names {
		workloads, err := bench.Workloads(name, c.String("suite"))
		if err != nil {
			return nil, err
		}
		phases, err := choosePhases(c, name)
		switch {
		case err != nil:
			return nil, err
		case c.IsSet("input"):
			return contestsOnFile(c.String("input"), name, phases)
		case slices.Index(names, name) < i:
			continue
		}
		for _, w := range workloads {
			if c.IsSet("exec") && w.Phase == bench.Solve {
				w.Phase = bench.Process
			}
			if slices.Contains(phases, w.Phase) {
				contests = append(contests, &lineup.Contest{Workload: w, Load: func() (*bench.Inputs, error) { return w.Load(c.Uint64("seed")) }})
			}
		}
	}
	return contests, nil
}

func choosePhases(c *cli.Command, name string) ([]bench.Phase, error) {
	subject, err := bench.FindSubject(name)
	switch {
	case err != nil:
		return nil, err
	case !c.IsSet("exec"):
		return subject.Phases, nil
	case subject.Problem == nil:
		return nil, command.Usagef("-exec needs a problem to solve, and %s is none", name)
	}
	return []bench.Phase{bench.Process}, nil
}

func contestsOnFile(path, subject string, phases []bench.Phase) (contests []*lineup.Contest, err error) {
	text, name, err := command.ReadFile(path)
	if err != nil {
		return nil, err
	}
	options := command.ReadOptions("lab", name)
	for _, phase := range phases {
		inputs, err := bench.LoadText(subject, phase, text, options)
		if err != nil {
			return nil, err
		}
		contests = append(contests, &lineup.Contest{Workload: inputs.Workload, Load: func() (*bench.Inputs, error) { return inputs, nil }})
		options.Note = nil // once is enough
	}
	return contests, nil
}

var notInName = regexp.MustCompile(`\W`)

// prepareGuests builds the programs that -exec enters.
func prepareGuests(ctx context.Context, entries []string, builtIn []bench.Rival, scratch string) (guests []lineup.Rival, err error) {
	taken := map[string]bool{}
	for _, rival := range builtIn {
		taken[rival.Name] = true
	}
	for _, entry := range entries {
		name, text, found := strings.Cut(entry, "=")
		if !found && filepath.Ext(entry) != "" {
			name, text = notInName.ReplaceAllString(filepath.Base(entry), "_"), entry
		} else if !found || name == "" || notInName.MatchString(name) {
			return nil, command.Usagef("-exec takes a file such as mine.cpp, or NAME=COMMAND where NAME is letters, digits and _, not %q", entry)
		}
		if taken[name] {
			return nil, command.Usagef("-exec: the name %s is taken", name)
		}
		taken[name] = true
		program, err := contest.Prepare(ctx, text, scratch, process.Limits{Stack: process.DefaultStack()}, os.Stderr)
		if err != nil {
			return nil, err
		}
		guests = append(guests, lineup.Rival{Name: name, Program: program})
	}
	return guests, nil
}

// findSolve returns the solve command beside this one, or builds it from the checkout.
func findSolve(ctx context.Context, scratch string) (string, error) {
	file := "solve"
	if runtime.GOOS == "windows" {
		file += ".exe"
	}
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), file)); err == nil {
			return beside, nil
		}
	}
	built := filepath.Join(scratch, file)
	build := process.Command(ctx, "go", "build", "-o", built, path.Join(path.Dir(bench.Package), "cmd/solve"))
	if output, err := build.CombinedOutput(); err != nil {
		return "", errors.Join(errors.New("-exec needs solve: install it beside lab, or run lab in the checkout"), fmt.Errorf("go build: %w: %s", err, output))
	}
	return built, nil
}

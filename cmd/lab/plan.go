package main

import (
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
	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchproc"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/contest"
	"github.com/algolab/algolab/internal/process"
	"github.com/algolab/algolab/internal/rounds"
)

// plan turns lab bench's arguments into heats.
func plan(c *cli.Command, scratch string) ([]*rounds.Heat, error) {
	filter, err := benchproc.NewFilter(c.String("filter"))
	if err != nil {
		return nil, command.Usagef("-filter: %w", err)
	}
	heats, err := chooseHeats(c)
	if err != nil {
		return nil, err
	}
	guests, err := parseGuests(c.StringSlice("exec"), heats[0].Workload.Rivals())
	if err != nil {
		return nil, err
	}
	var solve string
	if len(guests) > 0 {
		if solve, err = findSolve(scratch); err != nil {
			return nil, err
		}
	}
	for _, heat := range heats {
		wanted := func(name string) bool {
			match, _ := filter.Match(&benchfmt.Result{Name: benchfmt.Name(heat.Name(name)), Values: []benchfmt.Value{{Unit: "sec/op", OrigUnit: "ns/op"}}})
			return match.Any()
		}
		for _, rival := range heat.Workload.Rivals() {
			switch {
			case !wanted(rival.Name):
			case rival.Skip != "":
				fmt.Fprintf(os.Stderr, "skipped %s: %s\n", heat.Name(rival.Name), rival.Skip)
			case solve != "":
				heat.Rivals = append(heat.Rivals, rounds.Rival{Name: rival.Name, Program: process.Program{solve, heat.Problem, "-impl", rival.Name}})
			default:
				heat.Rivals = append(heat.Rivals, rounds.Rival{Name: rival.Name})
			}
		}
		heat.Rivals = append(heat.Rivals, slices.DeleteFunc(slices.Clone(guests), func(guest rounds.Rival) bool { return !wanted(guest.Name) })...)
	}
	example := heats[0].Name(heats[0].Workload.Rivals()[0].Name)
	if heats = slices.DeleteFunc(heats, func(heat *rounds.Heat) bool { return len(heat.Rivals) == 0 }); len(heats) == 0 {
		return nil, command.Usagef("no case that can run matches -filter %q in the %s suite; names look like %s", c.String("filter"), c.String("suite"), example)
	}
	return heats, nil
}

// chooseHeats returns at least one heat, with no rivals yet.
func chooseHeats(c *cli.Command) (heats []*rounds.Heat, err error) {
	subjects, processes := c.Args().Slice(), c.IsSet("exec")
	switch {
	case (processes || c.IsSet("input")) && len(subjects) != 1:
		return nil, command.Usagef("-exec and -input take exactly one PROBLEM")
	case processes && subjects[0] == bench.Scan:
		return nil, command.Usagef("-exec needs a problem to solve, and scan is none")
	case len(subjects) == 0:
		subjects = bench.Subjects()
	}
	for i, subject := range subjects {
		workloads, err := bench.Workloads(subject, c.String("suite"))
		if err != nil {
			return nil, err
		}
		if c.IsSet("input") {
			return heatsOnFile(c, subject)
		}
		for _, w := range workloads {
			if processes && w.Phase == bench.Total || slices.Index(subjects, subject) < i {
				continue
			} else if processes {
				w.Phase = bench.Process
			}
			heats = append(heats, &rounds.Heat{Workload: w, Load: func() (*bench.Inputs, error) { return w.Load(c.Uint64("seed")) }})
		}
	}
	return heats, nil
}

func heatsOnFile(c *cli.Command, subject string) (heats []*rounds.Heat, err error) {
	text, name, err := command.ReadFile(c.String("input"))
	if err != nil {
		return nil, err
	}
	phases, options := []bench.Phase{bench.Solve, bench.Total}, command.ReadOptions("lab", name)
	if c.IsSet("exec") {
		phases = []bench.Phase{bench.Process}
	} else if subject == bench.Scan {
		phases = phases[:1]
	}
	for _, phase := range phases {
		inputs, err := bench.LoadText(subject, phase, text, options)
		if err != nil {
			return nil, err
		}
		heats, options.Note = append(heats, &rounds.Heat{Workload: inputs.Workload, Load: func() (*bench.Inputs, error) { return inputs, nil }}), nil
	}
	return heats, nil
}

var guestName = regexp.MustCompile(`^\w+$`)

func parseGuests(entries []string, builtIn []bench.Rival) (guests []rounds.Rival, err error) {
	for _, entry := range entries {
		name, line, found := strings.Cut(entry, "=")
		if !found || !guestName.MatchString(name) {
			return nil, command.Usagef("-exec takes NAME=COMMAND, where NAME is letters, digits and _, not %q", entry)
		}
		if slices.ContainsFunc(builtIn, func(r bench.Rival) bool { return r.Name == name }) || slices.ContainsFunc(guests, func(r rounds.Rival) bool { return r.Name == name }) {
			return nil, command.Usagef("-exec: the name %s is taken", name)
		}
		guest := rounds.Rival{Name: name}
		if guest.Program, err = contest.Parse(line); err != nil {
			return nil, err
		}
		guests = append(guests, guest)
	}
	return guests, nil
}

// findSolve returns the solve command beside this one, or builds it from the checkout.
func findSolve(scratch string) (string, error) {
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
	if output, err := exec.Command("go", "build", "-o", built, path.Join(path.Dir(bench.Package), "cmd/solve")).CombinedOutput(); err != nil {
		return "", errors.Join(errors.New("-exec needs solve: install it beside lab, or run lab in the checkout"), fmt.Errorf("go build: %w: %s", err, output))
	}
	return built, nil
}

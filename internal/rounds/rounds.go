// Package rounds times rivals in interleaved rounds, after checking their answers.
package rounds

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/process"
)

// A Heat is a workload and the rivals entered for it.
type Heat struct {
	bench.Workload
	// Load is called anew for each round, so that the heap holds one workload's
	// inputs at a time, as under go test.
	Load   func() (*bench.Inputs, error)
	Rivals []Rival
}

// A Rival is a built-in implementation, or a program if it has one.
type Rival struct {
	Name    string
	Program process.Program
}

// A Race is the plan and the state of a run.
type Race struct {
	Heats     []*Heat
	Rounds    int
	Benchtime time.Duration
	// Results receives a line of Go benchmark format for each sample, as it is taken.
	Results  io.Writer
	Progress *Progress
	// Scratch is a folder for the programs' input files.
	Scratch string

	// Wrong lists the rivals that gave a wrong answer or crashed. They were withdrawn.
	Wrong []Disqualification

	steps map[string]float64 // by benchmark name; they are exact, so counted once
}

// A Disqualification is a rival's first failure.
type Disqualification struct {
	Problem, Rival string
	Reason         error
}

// Covers reports whether a line of results is one of the rival's.
func (d Disqualification) Covers(line string) bool {
	name, _, _ := strings.Cut(line, "\t")
	name, _, _ = strings.Cut(name, "-")
	return strings.HasPrefix(strings.ToLower(name), "benchmark"+d.Problem+"/") && strings.HasSuffix(name, "/impl="+d.Rival)
}

// failure marks an error as the rival's fault.
type failure struct{ error }

// Run checks every rival on every heat, and then times the rounds.
func (r *Race) Run(ctx context.Context) error {
	for round := 0; round <= r.Rounds; round++ {
		for _, heat := range r.Heats {
			if err := r.runHeat(ctx, heat, round); err != nil {
				return err
			}
		}
	}
	return nil
}

// runHeat runs one round of a heat. Round 0 only checks.
func (r *Race) runHeat(ctx context.Context, heat *Heat, round int) error {
	if len(heat.Rivals) == 0 {
		return nil
	}
	inputs, err := heat.Load()
	if err != nil {
		return err
	}
	files, err := r.writeFiles(inputs)
	if err != nil {
		return err
	}
	first := max(round-1, 0) % len(heat.Rivals)
	for _, rival := range slices.Concat(heat.Rivals[first:], heat.Rivals[:first]) {
		name := heat.Name(rival.Name)
		r.Progress.next(round)
		var s sample
		duration := r.Benchtime * time.Duration(min(round, 1))
		if rival.Program != nil {
			s, err = timeProgram(ctx, rival.Program, inputs, files, duration)
		} else {
			s, err = r.timeBuiltIn(ctx, rival.Name, inputs, round)
		}
		blame, failed := errors.AsType[failure](err)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, process.ErrTimeout):
			r.Progress.Printf("skipped %s: %v", name, err)
			heat.withdraw(rival.Name)
		case failed:
			r.disqualify(heat.Problem, rival.Name, fmt.Errorf("%s: %w", name, blame.error))
		case err != nil:
			return err
		case round > 0:
			if _, err := io.WriteString(r.Results, s.line(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *Heat) withdraw(name string) {
	h.Rivals = slices.DeleteFunc(h.Rivals, func(rival Rival) bool { return rival.Name == name })
}

func (r *Race) disqualify(problem, name string, reason error) {
	r.Wrong = append(r.Wrong, Disqualification{problem, name, reason})
	for _, heat := range r.Heats {
		if heat.Problem == problem {
			heat.withdraw(name)
		}
	}
}

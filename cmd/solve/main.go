// Solve reads a problem's input in the judge's format and writes the answer.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/cli/command"
)

const (
	synopsis = "solve PROBLEM [-impl NAME] [-strict] [-explain FORMAT[:ARG]] [FILE]"
	help     = `solve reads a contest problem's input and writes the answer.

Usage: %s
       solve PROBLEM -list

PROBLEM is one of %s. Without FILE, standard input is read.

Example: solve jelly -impl cover grid.txt

`
)

func main() { os.Exit(command.ExitCode("solve", run(os.Args[1:]), command.Failure)) }

// A request is the command line. The standard flag package reads it, because
// merely linking the other commands' parser adds 0.2 ms to a 3 ms run.
type request struct {
	implementation, explain string
	list, strict, version   bool
	arguments               []string
}

func parse(args []string) (r request, err error) {
	flags := flag.NewFlagSet("solve", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&r.implementation, "impl", "", "use the implementation `NAME` (default: the fastest)")
	flags.StringVar(&r.explain, "explain", "", "show the solution in `FORMAT[:ARG]`, such as dot, text or svg:5")
	flags.BoolVar(&r.list, "list", false, "list the implementations, the baseline first and the default last")
	flags.BoolVar(&r.strict, "strict", false, "enforce the contest's limits and exact format")
	flags.BoolVar(&r.version, "version", false, "print the version")
	// Parse stops at an argument, but flags may follow one.
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		r.arguments = append(r.arguments, flags.Arg(0))
	}
	if errors.Is(err, flag.ErrHelp) {
		fmt.Printf(help, synopsis, problemNames())
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
	}
	return r, err
}

func problemNames() string {
	var names []string
	for _, p := range algos.Problems() {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}

func run(args []string) error {
	r, err := parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return nil
	case err != nil:
		return command.Usagef("%w; see solve -h", err)
	case r.version:
		_, err := fmt.Println("solve", command.Version())
		return err
	case len(r.arguments) < 1 || len(r.arguments) > 2:
		return command.Usagef("usage: %s, where PROBLEM is one of %s", synopsis, problemNames())
	}
	p, err := algos.Find(r.arguments[0])
	if err != nil {
		return err
	}
	if r.list {
		return list(p)
	}
	return r.solve(p, append(r.arguments, "-")[1])
}

func (r request) solve(p *problem.Problem, path string) error {
	implementation, err := p.Implementation(cmp.Or(r.implementation, p.Default().Name))
	if err != nil {
		return err
	}
	var explain func(problem.Input) error
	if r.explain != "" {
		if explain, err = explainer(p, r.explain); err != nil {
			return err
		}
	}
	text, name, err := command.Open(path)
	if err != nil {
		return err
	}
	options := command.ReadOptions("solve", name)
	options.Strict = r.strict
	if explain != nil {
		return p.Read(text, options, explain)
	}
	return p.Run(os.Stdout, text, withShortLivedHeap(withProgress(implementation), text), options)
}

func list(p *problem.Problem) error {
	for _, implementation := range p.Implementations {
		if _, err := fmt.Println(implementation.Name); err != nil {
			return err
		}
	}
	return nil
}

// explainer parses FORMAT[:ARG].
func explainer(p *problem.Problem, request string) (func(problem.Input) error, error) {
	name, argument, hasArgument := strings.Cut(request, ":")
	explanation, err := problem.Find("explanation", name, p.Explanations, func(e problem.Explanation[problem.Input]) string { return e.Name })
	if err != nil {
		return nil, err
	}
	number, err := strconv.Atoi(argument)
	switch {
	case explanation.Argument == "" && hasArgument:
		return nil, command.Usagef("-explain %s takes no argument", name)
	case explanation.Argument != "" && err != nil:
		return nil, command.Usagef("-explain %s needs a whole number: %[1]s:%s", name, explanation.Argument)
	}
	return func(input problem.Input) error { return explanation.Write(os.Stdout, input, number) }, nil
}

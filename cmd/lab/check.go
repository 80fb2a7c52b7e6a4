package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/plaintext"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "accept any right answer, or name the first thing wrong", ArgsUsage: "PROBLEM INPUT OUTPUT",
		Description: "Example: ./mine < in.txt | lab check labels in.txt -",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "strict", Usage: "also require the judge's exact spacing in the answer", HideDefault: true}},
		Action:      check,
	}
}

func check(_ context.Context, c *cli.Command) error {
	p, files, err := problemAndFiles(c, 2)
	if err != nil {
		return err
	}
	if files[0] == "-" && files[1] == "-" {
		return command.Usagef("only one of INPUT and OUTPUT can be standard input")
	}
	cases, err := readCases(p, files[0])
	if err != nil {
		return err
	}
	file, name, err := command.Open(files[1])
	if err != nil {
		return err
	}
	defer file.Close()
	output := plaintext.NewReader(file)
	if c.Bool("strict") {
		output = file // the judge's format is ASCII
	}
	err = p.CheckOutputFrom(cases, output, c.Bool("strict"))
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	} else if err != nil {
		return command.WithCode(command.Failure, fmt.Errorf("wrong answer: %s: %w", name, err))
	}
	_, err = fmt.Println("ok")
	return err
}

// readCases reads with all tolerance: in lab, -strict is about the answer.
func readCases(p *problem.Problem, path string) ([]problem.Input, error) {
	file, name, err := command.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return p.ReadValid(file, command.ReadOptions("lab", name))
}

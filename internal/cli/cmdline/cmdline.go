// Package cmdline runs the commands that are built on urfave/cli.
package cmdline

import (
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/cli/command"
)

// Run runs a command on the process's arguments and returns its exit code, which
// is otherwise for an error that carries none.
func Run(ctx context.Context, root *cli.Command, otherwise int) int {
	root.Flags = append(root.Flags, &cli.BoolFlag{Name: "version", Usage: "print the version", HideDefault: true})
	root.ExitErrHandler = func(context.Context, *cli.Command, error) {}
	adopt(root)
	err := root.Run(ctx, os.Args)
	if _, fromParser := err.(cli.ExitCoder); fromParser {
		err = command.WithCode(command.BadUsage, err)
	}
	return command.ExitCode(root.Name, err, otherwise)
}

func adopt(c *cli.Command) {
	c.HideHelpCommand, c.DisableSliceFlagSeparator = true, true
	c.OnUsageError = func(_ context.Context, c *cli.Command, err error, _ bool) error {
		return command.Usagef("%w; see %s -h", err, c.FullName())
	}
	action := c.Action
	c.Action = func(ctx context.Context, c *cli.Command) error {
		if c.Bool("version") {
			_, err := fmt.Println(c.Root().Name, command.Version())
			return err
		}
		return action(ctx, c)
	}
	for _, sub := range c.Commands {
		adopt(sub)
	}
}

// Arguments returns the command's arguments, padded to most with empty strings.
func Arguments(c *cli.Command, least, most int) ([]string, error) {
	args := c.Args().Slice()
	if len(args) < least || len(args) > most {
		return nil, command.Usagef("usage: %s %s; see %[1]s -h", c.FullName(), c.ArgsUsage)
	}
	return append(args, make([]string, most-len(args))...), nil
}

// Choice returns the value of a flag that must be one of the known ones.
func Choice(c *cli.Command, flag string, known ...string) (string, error) {
	return problem.Find(flag, c.String(flag), known, func(name string) string { return name })
}

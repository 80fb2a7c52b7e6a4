// Lab generates inputs, checks and stresses solutions, and compares their speed.
package main

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/process"
)

func main() {
	process.ServeStopwatch()
	os.Exit(cmdline.Run(context.Background(), &cli.Command{
		Name:        "lab",
		Usage:       "compare the speed of Go code, and check, stress and race solutions of contest problems",
		Description: "Examples:\n  lab diff ./...\n  lab review\n  lab bench jelly",
		Commands: []*cli.Command{
			listCommand(), genCommand(), checkCommand(), stressCommand(), benchCommand(), worstCommand(),
			diffCommand(), reviewCommand(), historyCommand(), compareCommand(), reportCommand(),
		},
		Action: unknownCommand,
	}, command.CannotJudge))
}

func unknownCommand(_ context.Context, c *cli.Command) error {
	_, err := problem.Find("command", c.Args().First(), c.Commands, func(sub *cli.Command) string { return sub.Name })
	return command.Usagef("%w; see lab -h", err)
}

func seedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Value: 1, Usage: "make inputs from the seed `K`"}
}

func outFlag() cli.Flag {
	return &cli.StringFlag{Name: "out", Usage: "write to `DIR`", DefaultText: "a new folder under results/local"}
}

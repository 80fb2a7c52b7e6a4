package contest

import (
	"errors"
	"fmt"
	"os/exec"

	"github.com/kballard/go-shellquote"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/process"
)

// Parse splits a command into words as a shell would, and finds its executable.
func Parse(command string) (process.Program, error) {
	words, err := shellquote.Split(command)
	if err == nil && len(words) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: the command %q: %w", problem.ErrArgument, command, err)
	}
	words[0], err = exec.LookPath(words[0])
	return words, err
}
